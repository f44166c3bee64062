"""Two groupings in one database never mix, even where their groups have the same names."""

import shutil

import pytest

from canen_db import Corpus
from tests.making import QUICK, write

# These groups have the names of a region and of the two special regions.
BY_ID = "['East', 'all', 'unknown'][cast(tweet_id as integer) // 3 % 3 + 1]"
STUDY = 'selections = ["all_tweets", "sample(0.5)"]\ncontrols = true\nseeds = 2'


def rows_by_view(corpus, group_by):
    """Return the rows of one grouping in each view of models or their scores."""
    views = corpus.sql(
        "select table_name from information_schema.columns where table_schema = 'main' "
        "and column_name = 'cohort_id' order by 1"
    )
    frames = {v: corpus.sql(f"from {v} where group_by = ?", [group_by]) for v in views.to_series()}
    return {
        view: sorted(
            repr([round(cell, 9) if isinstance(cell, float) else cell for cell in row])
            for row in frame.rows()
        )
        for view, frame in frames.items()
    }


@pytest.fixture(scope="module")
def both(rated_file, tmp_path_factory):
    """A corpus with both groupings, and its rows from when it had only regions."""
    folder = tmp_path_factory.mktemp("groupings")
    corpus = Corpus(shutil.copy(rated_file, folder / "both.duckdb"), quiet=True)
    study = write(folder, "s.toml", STUDY)
    corpus.run(study, regions=["East", "West"], **QUICK)
    regions_alone = rows_by_view(corpus, "region")
    corpus.run(study, group_by=BY_ID, **QUICK)
    (group_by,) = corpus.sql("select group_by from studies where group_by != 'region'").row()
    return corpus, group_by, regions_alone


def test_another_grouping_changes_no_result_of_the_regions(both):
    corpus, _, regions_alone = both
    assert rows_by_view(corpus, "region") == regions_alone
    for view in ("similarity_by_tier", "filter_effects", "change_evidence", "study_scores"):
        assert regions_alone[view]


def test_groups_named_all_or_unknown_are_compared_like_any_other(both):
    corpus, group_by, _ = both

    def distinct(columns, view, condition="true"):
        query = f"select distinct {columns} from {view} where group_by = ? and {condition}"
        return set(corpus.sql(query, [group_by]).rows())

    names = "East, all, unknown"
    assert distinct("regions", "similarity_by_filter") == {(names,)}
    assert distinct("regions", "filter_effects", "group_name is null") == {(names,)}
    assert distinct("controls", "change_by_filter", "focus = 'all'") == {("East, unknown",)}
    assert distinct("n_points", "size_correlations", "points = 'models'") == {(2 * 3,)}
    for view in ("models", "similarity_by_region", "filter_effects", "study_scores"):
        assert distinct("region", view) == {(None,)}
    scores = corpus.sql(
        "select score from study_scores where group_by = ? and position = 1 "
        "and metric = 'spearman' order by group_name",
        [group_by],
    )["score"]
    assert scores[3] == pytest.approx(scores[:3].mean())


def test_a_selection_with_its_own_parameters_has_each_change_score_once(rated, tmp_path):
    study = write(
        tmp_path, "s.toml", 'selections = [{filters = "all_tweets", parameters = {window = 2}}]'
    )
    results = rated.run(study, **QUICK)
    assert set(results.scores["has_own_params"]) == {True}
    scores = rated.sql("select focus, metric from change_scores")
    assert len(scores) == scores.n_unique() > 0


def test_two_pairs_with_the_same_label_keep_their_own_scores(rated, tmp_path):
    group_by = "['a', 'a vs b', 'b vs c', 'c'][cast(tweet_id as integer) // 3 % 4 + 1]"
    rated.run(write(tmp_path, "s.toml", 'selections = ["all_tweets"]'), group_by=group_by, **QUICK)
    label = "where metric = 'a vs b vs c'"
    found = rated.sql(f"select pair, score from study_scores {label} and group_name = 'a'")
    stored = rated.sql(f"select pair, accuracy from internal.change_scores {label} and focus = 'a'")
    assert sorted(found["pair"].to_list()) == [["a", "b vs c"], ["a vs b", "c"]]
    assert sorted(found.rows()) == sorted(stored.rows())
