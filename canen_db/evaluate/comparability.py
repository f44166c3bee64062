"""Saying why some models have no change scores: only models that differ in region are compared."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from canen_db.base.regions import POOLED, UNKNOWN
from canen_db.base.wording import counted, listed
from canen_db.store.database import Connection
from canen_db.store.rows import records, value
from canen_db.store.sql_files import query

TOO_FEW_REGIONS = "Semantic change needs models of two named regions or more."
_MOST_EXPLAINED = 8
# What two models must share besides their filter, and what a message calls it.
_SHARED = {"profile": "profile", "engine": "engine", "settings": "parameters", "seed": "seed"}


def obstacles(con: Connection, focus: str | None = None) -> list[str]:
    """Return a message for each filter with models that cannot be scored on the change sets."""
    if not value(con, "select count(*) from internal.testsets where kind = 'change'"):
        return []
    cohorts = records(con, query("evaluate/regions_trained_alike"))
    if not cohorts:
        return _without_named_regions(con)
    messages = []
    for filter, own in groupby(cohorts, itemgetter("filter")):
        if message := _obstacle(filter, list(own), focus):
            messages.append(message)
    if len(messages) > _MOST_EXPLAINED:
        rest = counted(len(messages) - _MOST_EXPLAINED, "more filter")
        return [*messages[:_MOST_EXPLAINED], f"Change scores are missing for {rest} too."]
    return messages


def _without_named_regions(con: Connection) -> list[str]:
    if not value(con, "select count(*) from models where is_current"):
        return []
    return [
        f"{TOO_FEW_REGIONS} Every current model is of '{POOLED}' or '{UNKNOWN}' or is imported, "
        "and those are compared with nothing. Train without --region to get one for each region."
    ]


def _obstacle(filter: str, cohorts: list[dict[str, Any]], focus: str | None) -> str | None:
    """Each cohort is the filter's models that were trained in one way, with their regions."""
    alone = [
        cohort
        for cohort in cohorts
        if len(cohort["regions"]) < 2 or focus not in (None, *cohort["regions"])
    ]
    if not alone:
        return None
    regions = sorted({region for cohort in cohorts for region in cohort["regions"]})
    if len(regions) < 2 or focus not in (None, *regions):
        return (
            f"No change scores for '{filter}', which has current models only for "
            f"{listed(regions)}. They need {focus or 'one region'} and another."
        )
    differing = [name for name in _SHARED if len({cohort[name] for cohort in cohorts}) > 1]

    def described(cohort: dict[str, Any]) -> str:
        how = "; ".join(f"{_SHARED[name]}: {cohort[name]}" for name in differing)
        return f"{' and '.join(cohort['regions'])} ({how})"

    return (
        f"No change scores for '{filter}' in {listed(map(described, alone), 6)}. Models are "
        "compared only if they differ in nothing but their region. Train every region"
        f"{f', {focus} too,' if focus else ''} with the same options."
    )
