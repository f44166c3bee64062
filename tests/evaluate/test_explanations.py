"""An evaluation says what it could not compute, and where it departs from a paper."""

import random
from itertools import combinations

import pytest

from tests.making import QUICK, TOPICS, write


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ({"seed": 1}, "East (seed: 0), West (seed: 1)"),
        ({"profile": "raw"}, "East (profile: canen), West (profile: raw)"),
        ({"epochs": 1}, "West (parameters: vector_size=8, sample=0.0, epochs=1)"),
    ],
)
def test_models_that_differ_in_more_than_their_region_are_told_how(rated, capsys, option, cause):
    rated.train(regions="East", **QUICK)
    rated.train(regions="West", **QUICK | option)
    assert rated.evaluate().change.is_empty()
    assert cause in capsys.readouterr().err


def test_pooled_models_are_explained_though_a_discovery_has_scores(rated, capsys):
    rated.train(region="all", **QUICK)
    rated.discover("East", **QUICK)
    assert rated.evaluate().change.is_empty()
    assert "Every current model is of 'all'" in capsys.readouterr().err
    assert "Train without <code>--region</code>" in rated.report().read_text("utf-8")


def test_the_thesis_says_when_it_averages_other_sets_than_the_paper(topics, tmp_path, capsys):
    options = {"filters": "all_tweets", "regions": "East", **QUICK}
    said = "averages the similarity sets simlex999, wordsim353, but its paper averages men, "
    assert said in topics.run("thesis", **options).summary
    assert said in capsys.readouterr().err
    assert said in topics.report().read_text("utf-8")

    rng, names = random.Random(0), ["men", "wordsim353_rel", "wordsim353_sim"]
    for name, words in zip(names, TOPICS, strict=True):
        pairs = "".join(f"{a} {b} {rng.random()}\n" for a, b in combinations(words, 2))
        topics.add_testset(name, write(tmp_path, name, pairs), kind="similarity")
    assert "its paper" in topics.run("thesis", **options).summary
    assert (
        "its paper" not in topics.run("thesis", testsets=[*names, "simlex999"], **options).summary
    )
