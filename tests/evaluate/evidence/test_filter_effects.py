"""Effects and verdicts from trained models."""

import random
import shutil
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import spearmanr

from canen_db import Corpus
from tests.making import QUICK, REGIONS, Loader, canen, one, write
from tests.oracles import change as oracle
from tests.speakers import TOPICS, WORDS

CLASSES = {word: number % 2 for number, word in enumerate(WORDS[::2])}
OPTIONS = QUICK | {"epochs": 4}
FILTERS = ["intact", "scrambled", "also_intact", "sample(0.95)", "nothing", "all_tweets"]


@pytest.fixture(scope="module")
def judged_file(blank, tmp_path_factory):
    """Half of the tweets keep to a topic, and half are any words. Pairs of one topic rate 1."""
    folder, rng = tmp_path_factory.mktemp("effects"), random.Random(0)
    corpus = Corpus(shutil.copy(blank, folder / "effects.duckdb"), quiet=True)
    rows = range(900)
    Loader(corpus)(
        text=[" ".join(rng.choices(WORDS if n % 2 else rng.choice(TOPICS), k=6)) for n in rows],
        lang=["xx" if n % 2 else "en" for n in rows],
        region=[REGIONS[n % 3] for n in rows],
    )
    pairs = [(a, b, int(a[:2] == b[:2])) for a, b in combinations(WORDS, 2)]
    lines = [f"{a} {b} {same}\n" for a, b, same in pairs if same or rng.random() < 0.2]
    corpus.add_testset("pairs", write(folder, "pairs", "".join(lines)), kind="similarity")
    classes = "".join(f"{word} {label}\n" for word, label in CLASSES.items())
    corpus.add_testset("words", write(folder, "words", classes), kind="change")
    for name, lang in {
        "intact": "en",
        "also_intact": "en",
        "scrambled": "xx",
        "nothing": "",
    }.items():
        corpus.add_filter(name, f"lang = '{lang}'")
    corpus.train(FILTERS, seeds=3, controls=True, **OPTIONS)
    corpus.evaluate()
    return corpus.path


@pytest.fixture
def judged(judged_file, tmp_path):
    return Corpus(shutil.copy(judged_file, tmp_path / "judged.duckdb"), quiet=True)


def effect(corpus, filter, region=None, task="similarity", view="filter_effects"):
    asked = f"from {view} where filter = ? and region is not distinct from ? and task = ?"
    (row,) = corpus.sql(asked, [filter, region, task]).to_dicts()
    return row


def vectors(corpus, filter, region):
    ids = corpus.sql("from models where (filter, region) = (?, ?) order by seed", [filter, region])
    return [corpus.model(model_id).wv for model_id in ids["model_id"]]


def test_the_intact_half_helps_and_the_scrambled_half_hurts(judged):
    for region in (None, *REGIONS):
        assert effect(judged, "intact", region)["verdict"] == "helps"
        assert effect(judged, "scrambled", region)["verdict"] == "hurts"
    # Two filters of the same tweets are one test.
    assert effect(judged, "intact")["n_compared"] == 2
    assert effect(judged, "intact", "East")["n_compared"] == 6
    assert effect(judged, "also_intact")["low"] == effect(judged, "intact")["low"]


def test_an_effect_is_the_gap_in_scipys_spearman_on_the_pairs_that_it_names(judged):
    gaps = []
    for region in REGIONS:
        row = effect(judged, "scrambled", region)
        pairs = judged.sql("from compared_items where items_id = ?", [row["items_id"]])
        own, controls = (
            np.mean(
                [
                    spearmanr(
                        list(map(wv.similarity, pairs["word"], pairs["other_word"])), pairs["gold"]
                    )[0]
                    for wv in vectors(judged, name, region)
                ]
            )
            for name in ("scrambled", "control(scrambled)")
        )
        found = (row["score"], row["control_score"], row["effect"])
        assert found == pytest.approx((own, controls, own - controls), abs=1e-4)
        # The built-in sets, of which the models know no pair, take no part.
        assert (row["testsets"], row["n_items"]) == ("pairs", len(pairs))
        gaps.append(own - controls)
    assert effect(judged, "scrambled")["effect"] == pytest.approx(np.mean(gaps), abs=1e-4)


def test_an_effect_on_change_is_the_gap_in_the_accuracy_of_diff(judged):
    def accuracies(filter):
        for seed in zip(*(vectors(judged, filter, region) for region in REGIONS), strict=True):
            east, north, west = (dict(zip(wv.index_to_key, wv.vectors, strict=True)) for wv in seed)
            en, ew, nw = (oracle.distances(*two) for two in combinations((east, north, west), 2))
            yield oracle.accuracy({w: (en[w] + ew[w]) / 2 - nw[w] for w in CLASSES}, CLASSES)

    gap = np.mean([*accuracies("intact")]) - np.mean([*accuracies("control(intact)")])
    rows = [effect(judged, "intact", focus, "change") for focus in (*REGIONS, None)]
    assert rows[0]["effect"] == pytest.approx(gap)
    assert rows[-1]["effect"] == pytest.approx(np.mean([row["effect"] for row in rows[:-1]]))
    # The classes are arbitrary.
    assert {row["verdict"] for row in rows} == {"no evidence"}
    assert all(row["detectable"] > row["high"] - row["effect"] > 0 for row in rows)


@pytest.mark.parametrize("task", ["similarity", "change"])
def test_a_filter_that_cannot_be_judged_has_a_reason_and_no_figures(judged, task):
    for filter, reason in (("sample(0.95)", "too close"), ("nothing", "selection is empty")):
        for region in (None, "East"):
            row = effect(judged, filter, region, task)
            assert (row["effect"], row["verdict"], reason in row["reason"]) == (None, None, True)
    assert one(judged, "select count(*) from filter_effects where filter = 'all_tweets'") == 0


def test_a_study_is_judged_on_its_own_filters_regions_and_seeds(judged, tmp_path):
    study = write(tmp_path, "narrow.toml", 'selections = "intact"\ncontrols = true\nseeds = 2')
    before = judged.sql("from filter_effects")
    results = judged.run(study, regions=["East", "West"], focus="West", **OPTIONS)
    row = effect(judged, "intact", view="study_effects")
    assert (row["n_compared"], row["n_seeds"], row["regions"]) == (1, 2, "East, West")
    assert results.effects.filter(task="change")["regions"].to_list() == ["West", "West"]
    assert set(results.change_evidence["controls"]) == {"East"}
    assert judged.sql("from filter_effects").equals(before)
    assert judged.run(study, controls=False, **OPTIONS).effects.is_empty()
    judged.run(study, **OPTIONS)
    judged.drop_study("narrow")
    assert judged.sql("from study_effects").is_empty()


def test_one_seed_gives_an_effect_and_no_verdict(judged, tmp_path):
    study = write(tmp_path, "once.toml", 'selections = "intact"\ncontrols = true')
    results = judged.run(study, **OPTIONS)
    assert results.effects["effect"].null_count() == 0
    assert results.effects.select("low", "high", "verdict").count().row(0) == (0, 0, 0)
    assert set(results.effects["reason"]) == {"one seed shows no spread"}


def test_pooled_tweets_have_an_overall_effect_only_where_no_named_region_has(judged):
    named = effect(judged, "intact")
    judged.train("intact", region="all", seeds=2, controls=True, **OPTIONS)
    judged.evaluate()
    assert effect(judged, "intact")["effect"] == named["effect"]
    judged.drop_model(where="region != 'all'")
    judged.evaluate()
    assert effect(judged, "intact")["effect"] == effect(judged, "intact", "all")["effect"]


def test_evidence_goes_when_what_it_rests_on_changes(judged, tmp_path):
    def shown(task):
        return set(
            judged.sql("from filter_effects where task = ? and effect is not null", [task])[
                "filter"
            ]
        )

    judged.add_filter("also_intact", "lang = 'xx'", replace=True)
    judged.drop_model(where="control_of = 'scrambled' and seed = 2 and region = 'East'")
    assert shown("change") == shown("similarity") == set()
    judged.evaluate()
    assert [effect(judged, "scrambled", r)["n_seeds"] for r in ("East", "West", None)] == [2, 3, 2]
    assert effect(judged, "scrambled", task="change")["n_seeds"] == 2
    judged.add_testset(
        "pairs", write(tmp_path, "p", "a b 1\nb c 2\nc d 3"), kind="similarity", replace=True
    )
    assert (shown("similarity"), shown("change")) == (set(), {"intact", "scrambled"})
    assert one(judged, "select count(*) from similarity_by_tier") == 0
    Loader(judged)(text=["one more"])
    assert judged.sql("from filter_effects").is_empty()


EVIDENCE = {
    "filter_effects": "filter, region, task, effect, low, high, p_value, p_adjusted, n_compared",
    "change_evidence": "filter, focus, metric, score, low, high, p_value",
    "similarity_by_tier": "filter, region, tier, spearman, n_pairs",
    "similarity_by_region where n_common is not null": "filter, region, common_spearman, n_common",
}


def evidence(corpus):
    return {
        (view, *(round(cell, 9) if isinstance(cell, float) else cell for cell in row))
        for view, columns in EVIDENCE.items()
        for row in corpus.sql(f"select {columns} from {view}").rows()
    }


@pytest.mark.parametrize(
    "change",
    [
        lambda corpus: corpus.drop_model(where="'scrambled' in (filter, control_of)"),
        lambda corpus: corpus.drop_model(where="filter = 'scrambled' and region = 'East'"),
        lambda corpus: corpus.add_filter("scrambled", "lang != 'en'", replace=True),
        lambda corpus: corpus.drop_filter("scrambled"),
    ],
    ids=["drop models", "drop a region", "replace a filter", "drop a filter"],
)
def test_no_evidence_is_shown_that_the_next_evaluation_would_change(judged, change):
    before = evidence(judged)
    change(judged)
    meanwhile = evidence(judged)
    judged.evaluate()
    after = evidence(judged)
    assert after - before, "the change has no bearing on the evidence"
    assert meanwhile <= after


def test_the_command_and_the_report_say_that_evidence_is_hidden(judged, capsys):
    assert canen("model", "drop", judged.path, "--where", "filter = 'scrambled'") == 0
    assert "hidden until `canen evaluate`" in capsys.readouterr().err
    page = judged.report().read_text("utf-8")
    assert "computes them again" in page
    assert 'class="verdicts"' not in page


def test_evidence_stays_through_changes_to_what_it_does_not_rest_on(judged):
    before = evidence(judged)
    judged.train("intact", **OPTIONS | {"epochs": 1})
    judged.evaluate()
    judged.drop_model(where="settings like '%epochs=1'")
    judged.train("length_q50", **OPTIONS)
    judged.add_filter("intact", "lang = 'fr'", replace=True)
    judged.add_filter("intact", "lang = 'en'", replace=True)
    assert evidence(judged) == before


def test_evaluating_again_does_not_write(judged):
    before = judged.path.stat().st_mtime_ns
    judged.evaluate()
    assert judged.path.stat().st_mtime_ns == before


def test_regions_without_controls_or_seeds_are_named_and_do_not_void_the_rest(judged):
    judged.drop_model(where="control_of = 'scrambled' and region = 'East'")
    judged.drop_model(where="filter = 'scrambled' and region = 'North' and seed > 0")
    judged.evaluate()
    overall = effect(judged, "scrambled")
    assert (overall["regions"], overall["verdict"]) == ("West", "hurts")
    assert effect(judged, "scrambled", task="change")["reason"] == "a region has no control"


def test_an_effect_shows_when_a_filter_knows_fewer_pairs_than_its_controls(judged):
    judged.add_filter("narrow", "lang = 'en' and text >= 'lu'")
    judged.train("narrow", seeds=2, controls=True, **OPTIONS | {"min_count": 2})
    judged.evaluate()
    row = effect(judged, "narrow")
    assert row["missing_pct"] > 30 > row["control_missing_pct"]


def test_the_verdicts_for_one_focus_do_not_depend_on_which_others_were_scored(judged, tmp_path):
    study = write(tmp_path, "s.toml", 'selections = ["intact", "scrambled"]\ncontrols = true')
    judged.run(study, seeds=3, focus="East", **OPTIONS)
    alone = effect(judged, "intact", "East", "change", "study_effects")
    study_columns = {"study": "s", "study_id": 1, "cohort_id": "study 1"}
    assert alone == effect(judged, "intact", "East", "change") | study_columns


def test_a_study_of_fewer_test_sets_leaves_the_common_pairs_of_other_models(judged, tmp_path):
    asked = "select n_common, common_spearman from similarity_by_filter where filter = 'intact'"
    before = judged.sql(asked).row(0)
    study = write(tmp_path, "s.toml", 'selections = "sample(0.8)"\ntestsets = "simlex999"')
    judged.run(study, **OPTIONS)
    assert judged.sql(asked).row(0) == pytest.approx(before)
    assert before[0] > 0


def test_a_reason_is_hidden_when_its_runs_go_stale_and_the_verdicts_stay(judged):
    before = judged.sql("from filter_effects")
    assert "nothing" in before["filter"]
    judged.add_filter("nothing", "lang = 'fr'", replace=True)
    assert judged.sql("from filter_effects").equals(before.remove(filter="nothing"))
