"""The sentences that summarise effects and change scores, from rows made by hand."""

import polars as pl
import pytest

from canen_db.evaluate.evidence.filter_effects import ONE_SEED
from canen_db.present import evidence

COHORT = {
    **{"filter": "a", "cohort_id": 1, "group_by": "region", "is_synthetic": False},
    **{"profile": "canen", "engine": "fast", "settings": "defaults"},
}
SCORE = COHORT | {"region": "East", "n_tokens": 2_000_000, "can_have_control": True}
EFFECT = COHORT | {
    **{"task": "similarity", "testsets": "pairs", "regions": "East, West"},
    **{"region": None, "group_name": None, "verdict": "no evidence", "reason": None},
    **{"effect": 0.01, "low": -0.01, "high": 0.03, "detectable": 0.04, "detectable_limit": 0.02},
    **{"missing_pct": 10.0, "control_missing_pct": 10.0},
}
CHANGE = COHORT | {
    **{"testset": "words", "focus": "East", "model_ids": [1, 2, 3], "metric": "diff"},
    **{"p_value": 0.5, "low": 0.6, "high": 0.8, "frequency_baseline": 0.5, "n_words": 80},
}
UNJUDGED = {"verdict": None, "reason": ONE_SEED}


def frame(defaults, rows):
    schema = pl.DataFrame([defaults]).cast({pl.Null: pl.String}).schema
    return pl.DataFrame([defaults | row for row in rows], schema)


def summary(effects=(), change=(), scores=(), focus=None):
    frames = frame(EFFECT, effects), frame(CHANGE, change)
    return "\n".join(evidence.summarise(*frames, focus, frame(SCORE, scores)))


def in_region(name, **columns):
    return {"region": name, "group_name": name, **columns}


def test_verdicts_come_with_their_intervals_and_the_detectable_effect():
    effects = [
        {"filter": "good", "verdict": "helps", "effect": 0.05, "low": 0.02, "high": 0.08},
        {"filter": "bad", "verdict": "hurts", "effect": -0.2, "low": -0.3, "high": -0.1},
        {"filter": "near", "low": 0.001, "detectable": 0.03},
        {"filter": "flat"},
        {"filter": "once", **UNJUDGED},
    ]
    assert summary(effects) == (
        "For word similarity, 4 filters could be compared with random samples of the same size. "
        "Helps: good (+0.050, 95% CI +0.020 to +0.080). "
        "Hurts: bad (-0.200, 95% CI -0.300 to -0.100). "
        "There is no evidence of an effect of near or flat. For near, the 95% interval excludes "
        "zero, but the effect is not significant after Holm's correction for multiple comparisons. "
        "The smallest effect that could be detected with 80% power is 0.030 to 0.040, depending on "
        "the filter. More seeds could lower the detectable effect to about 0.020; a lower limit "
        "needs more test pairs or more tweets. "
        f"No verdict on once: {ONE_SEED}. To get a verdict, train with --seeds 3 --controls."
    )


@pytest.mark.parametrize(
    ("effects", "sentence"),
    [
        ([{"filter": name} for name in "abc"], "no evidence of an effect of any filter."),
        ([{"detectable": 1.4}], "An effect of any size could have been missed."),
        ([UNJUDGED], "no filter has an overall verdict."),
        ([{"missing_pct": 40.0}], "a lacks 40% and its controls 10%."),
        ([{"regions": "West"}, in_region("East", **UNJUDGED)], "only some regions: a (West)."),
        ([{}, in_region("East", verdict="helps")], "In individual regions: a helps in East."),
        ([{}, in_region("all", verdict="hurts")], "a hurts in the pooled tweets."),
    ],
)
def test_what_qualifies_a_verdict_is_said(effects, sentence):
    assert sentence in summary(effects)
    assert sentence not in summary([{}, in_region("East"), in_region("all", **UNJUDGED)])


def test_the_verdict_on_change_is_that_of_the_focus():
    change = {"task": "change", "testsets": "words"}
    effects = [change, change | in_region("East", verdict="hurts")]
    assert "Hurts: a" in summary(effects, focus="East")
    assert "Hurts: a" not in summary(effects)


def test_other_groupings_are_named_and_judged_separately():
    party = {"group_by": "party", "cohort_id": 2}
    first, second = summary(
        [{}, party, party | {"group_name": "all", "verdict": "helps"}]
    ).splitlines()
    assert first.startswith("For word similarity (by region), 1 filter")
    assert second.startswith("For word similarity (by party), 1 filter")
    assert second.endswith("In individual groups: a helps in all.")


def test_filters_without_controls_are_named_with_their_parameters():
    scores = [{}, {"filter": "all_tweets", "can_have_control": False}]
    first, second = summary([{}], scores=[*scores, {"cohort_id": 2, "settings": "epochs=1"}]).split(
        "\n"
    )
    assert first.startswith("For word similarity (defaults),")
    assert second.startswith("No random sample of the same size was scored for a (epochs=1).")


def test_change_scores_are_counted_after_holms_correction():
    # Holm's method multiplies the three p-values by 3, 2 and 1: 0.03, 0.06 and 0.5.
    change = [{"p_value": 0.01}, {"filter": "b", "p_value": 0.03}, {"filter": "c"}]
    text = summary(change=[*change, {"metric": "avg", "p_value": 0.001}])
    assert "diff ranks the test words better than chance in 1 of 3 selections, with East" in text
    assert "frequency alone scores below" in text
    assert "With 80 test words, a score's margin of error is about 0.10;" in text
    assert "may add nothing" in summary(change=[{"p_value": 0.01, "frequency_baseline": 0.6}])


def test_two_groups_are_one_test_whichever_is_the_focus():
    pair = [{"focus": party, "model_ids": [4, 5], "metric": "avg"} for party in "DR"]
    assert "in 0 of 1 selection," in summary(change=pair)


def test_models_of_under_a_million_tokens_get_a_warning():
    whole = {"can_have_control": False, "n_tokens": 999_999}
    text = summary(scores=[whole, whole | {"region": "West", "n_tokens": 10}])
    assert "trained on 999,999 tokens" in text
    assert "pool the regions" in text
    assert summary(scores=[whole | {"n_tokens": 1_000_000}]) == ""
