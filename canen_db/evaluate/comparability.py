"""Explaining why models have no change scores: they must differ in nothing but their group."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from canen_db.base.regions import BY_REGION, POOLED, UNKNOWN, group_noun
from canen_db.base.wording import counted, listed
from canen_db.store.database import Connection
from canen_db.store.rows import records, value
from canen_db.store.sql_files import query

TOO_FEW_GROUPS = "Semantic change needs models of two or more groups, such as named regions."
_NO_NAMED_REGIONS = (
    f"{TOO_FEW_GROUPS} Every current model is of '{POOLED}' or '{UNKNOWN}' or is imported, and "
    "such models are never compared. Train without --region to get a model for each region."
)
_MAX_MESSAGES = 8
# The columns on which compared models must agree, and what a message calls them.
_SHARED = {"profile": "profile", "engine": "engine", "settings": "parameters", "seed": "seed"}


def obstacles(con: Connection, focus: str | None = None, group_by: str | None = None) -> list[str]:
    """Return a message for each filter and grouping that has models without change scores."""
    if not value(con, "select count(*) from internal.testsets where kind = 'change'"):
        return []
    rows = records(con, query("evaluate/groups_by_recipe"), [group_by])
    if not rows:
        has_models = value(con, "select count(*) from models where is_current")
        return [_NO_NAMED_REGIONS] if has_models and group_by in (None, BY_REGION) else []
    # A focus selects the groupings that have such a group, if there are any.
    groupings = {row["group_by"] for row in rows if focus in row["groups"]}
    rows = [row for row in rows if row["group_by"] in groupings] or rows
    by_filter = groupby(rows, itemgetter("filter", "group_by"))
    messages = [text for _, recipes in by_filter if (text := _obstacle(list(recipes), focus))]
    if len(messages) > _MAX_MESSAGES:
        rest = counted(len(messages) - _MAX_MESSAGES, "more filter")
        return [*messages[:_MAX_MESSAGES], f"Change scores are missing for {rest} too."]
    return messages


def _obstacle(rows: list[dict[str, Any]], focus: str | None) -> str | None:
    """Each row is a recipe and a seed, with the groups in which one filter has such a model."""

    def can_compare(groups: list[str]) -> bool:
        return len(groups) > 1 and focus in (None, *groups)

    def described(row: dict[str, Any]) -> str:
        differing = [name for name in _SHARED if any(other[name] != row[name] for other in rows)]
        options = "; ".join(f"{_SHARED[name]}: {row[name]}" for name in differing)
        return f"{' and '.join(row['groups'])} ({options})"

    unscored = [row for row in rows if not can_compare(row["groups"])]
    if not unscored:
        return None
    filter, group_by = rows[0]["filter"], rows[0]["group_by"]
    noun, grouping = group_noun(group_by), "" if group_by == BY_REGION else f" by {group_by}"
    groups = sorted({group for row in rows for group in row["groups"]})
    if not can_compare(groups):
        return (
            f"No change scores for '{filter}'{grouping}, which has current models only for "
            f"{listed(groups)}. Change needs models of {focus or f'one {noun}'} and another {noun}."
        )
    including = f", including {focus}," if focus else ""
    return (
        f"No change scores for '{filter}'{grouping} in {listed(map(described, unscored), 6)}. "
        f"Models are compared only if they differ in nothing but their {noun}. "
        f"Train every {noun}{including} with the same options."
    )
