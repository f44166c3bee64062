"""What the results of real commands say."""

import re

from tests.labelling import add_labelled, labelled
from tests.making import QUICK, canen, write


def test_the_classification_summary_tells_a_real_gap_from_none(topics):
    add_labelled(topics, labelled(300), classifier="liblinear")
    topics.add_filter("dull", "regexp_matches(text, 'rain|snow|fog')")
    topics.train(["all_tweets", "cap_1000", "dull"], region="East", **QUICK | {"epochs": 30})
    evaluation = topics.evaluate()
    assert "better than 1 of the other 2, but not than 'cap_1000'" in evaluation.summary
    text = str(evaluation)
    assert text.startswith("What the evidence shows")
    table = text.partition("Classification: accuracy on topics")[2]
    accuracy = dict(evaluation.classification.filter(filter="dull")["pooling", "accuracy"].rows())
    row = ["dull", *(f"{accuracy[pooling]:.3f}" for pooling in ("max", "min", "concat", "mean"))]
    assert row in [line.split()[:5] for line in table.splitlines()]


def test_a_summary_names_options_for_the_command_and_arguments_for_python(studied, capsys):
    assert canen("evaluate", studied.path) == 0
    assert "train with --seeds 3 --controls." in " ".join(capsys.readouterr().out.split())
    assert "train with seeds=3 controls=True." in studied.evaluate().summary


def test_a_study_shows_the_pooled_region_separately_and_names_its_measures(rated, tmp_path):
    grades = write(tmp_path, "grades", "rain 0.1\npear 0.7\nharp 0.4\nfog 0.9")
    rated.add_testset("grades", grades, kind="change")
    study = write(tmp_path, "pooled.toml", 'selections = ["all_tweets", "length_q50"]')
    results = rated.run(study, regions=["all", "East", "West"], as_typed=True, **QUICK)
    pooled = results.scores.filter(metric="spearman", filter="all_tweets", region="all")
    score, n_tokens = pooled.select("score", "n_tokens").row(0)
    text = str(results)
    # Every model knows every pair, so common_score equals the score.
    row = ["all_tweets", f"{score:.3f}", f"{score:.3f}", "0.000", str(n_tokens)]
    assert row in map(str.split, text.splitlines())
    for part in ("Spearman of avg on grades", "accuracy of avg on words", "words as typed"):
        assert part in text


def test_groups_that_are_not_regions_are_called_groups_and_shown_separately(studied):
    late = "year(created_at) > 2016"
    model, _ = studied.train(group_by=late, **QUICK)
    both, only = str(studied.evaluate()), str(studied.evaluate(group_by=late))
    assert both.count("Word similarity, from one seed") == 2
    assert f"Word similarity, from one seed, with groups by {model.group_by}" in only
    assert re.search(r"^filter +group +spearman", only, re.MULTILINE)
    assert not re.search("region|East", only)
