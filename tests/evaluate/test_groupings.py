"""Change is scored between the groups of any grouping, and never across groupings."""

from itertools import combinations

import pytest
from polars.testing import assert_frame_equal

from canen_db import CanenError
from tests.making import QUICK, one
from tests.oracles import change as oracle

# The regions under other names, in the same alphabetical order.
PARTY = "'party ' || region"
# Two groups, with the names that are special only for regions.
PARITY = "case when year(created_at) % 2 = 0 then 'all' else 'unknown' end"


def test_a_grouping_that_renames_the_regions_gives_their_distances_and_scores(rated):
    rated.train(**QUICK)
    parties = rated.train(group_by=PARTY, **QUICK)
    rated.evaluate()

    vectors = {m.model_id: dict(zip(m.wv.index_to_key, m.wv.vectors, strict=True)) for m in parties}
    distances = "select word, distance from change_distances where (model_a, model_b) = (?, ?)"
    for a, b in combinations(sorted(vectors), 2):
        stored = dict(rated.sql(distances, [a, b]).rows())
        assert stored == pytest.approx(oracle.distances(vectors[a], vectors[b]), abs=1e-9)
    # Three pairs of regions, three pairs of parties, and no region against a party.
    assert one(rated, "select count(distinct (model_a, model_b)) from change_distances") == 6

    scores = (
        "select replace(columns('^(focus|controls|metric)$'), 'party ', ''), accuracy, p_value "
        "from change_scores where group_by = ? and is_current order by all"
    )
    by_region, by_party = (rated.sql(scores, [group_by]) for group_by in ("region", PARTY))
    assert len(by_region) == 3 * 15
    assert_frame_equal(by_party, by_region)


def test_a_grouping_or_a_focus_limits_what_is_scored_and_explained(rated, capsys):
    rated.train(regions="East", **QUICK)
    rated.train(group_by=PARITY, **QUICK)
    scored = "select distinct group_name from similarity_scores join models using (model_id)"

    rated.evaluate(group_by=PARITY)
    assert sorted(rated.sql(scored).rows()) == [("all",), ("unknown",)]
    foci = rated.sql("select distinct focus, controls from change_scores order by all").rows()
    assert foci == [("all", "unknown"), ("unknown", "all")]
    rated.evaluate(focus="all")
    assert "No change scores" not in capsys.readouterr().err

    with pytest.raises(CanenError, match="no current model of a group named 'East'"):
        rated.evaluate(focus="East", group_by=PARITY)
    with pytest.raises(CanenError, match="no current model grouped by"):
        rated.evaluate(group_by=PARTY)


def test_a_filter_with_one_group_is_explained_in_terms_of_groups(rated, capsys):
    rated.add_filter("eastern", "region = 'East'")
    rated.train("eastern", group_by=PARTY, **QUICK)
    assert rated.evaluate().change.is_empty()
    message = "which has current models only for party East. Change needs models of one group"
    assert message in capsys.readouterr().err
