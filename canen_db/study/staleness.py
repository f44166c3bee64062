"""Telling the stale runs that asking again would make current from those that it would not."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from canen_db.errors import CanenError
from canen_db.filters import definitions
from canen_db.filters.compose import compose_mix
from canen_db.store.database import Connection, Database
from canen_db.text.profiles import get_profile
from canen_db.train import controls
from canen_db.train.params import Params
from canen_db.train.roster import Documents, Roster
from canen_db.train.runs import Request
from canen_db.train.spooling import digest_of


@dataclass(frozen=True)
class Stale:
    model_id: int
    request: Request
    content: str
    sql: str


def still_askable(con: Connection, stale: list[dict[str, Any]]) -> Iterator[Stale]:
    known = definitions.stored(con)
    for row in stale:
        try:
            selection = compose_mix(row["control_of"] or row["filter"], known, row["seed"])
        except CanenError:  # Its filter has been dropped.
            continue
        params = Params.checked(row["params"])
        how = (get_profile(row["profile"]), row["engine"], params, row["seed"])
        request = Request(selection, row["region"], *how, is_control=bool(row["control_of"]))
        sql = row["selection_sql"] if request.is_control else selection.sql
        yield Stale(row["model_id"], request, row["content"], sql)


def unchanged(db: Database, con: Connection, stale: list[Stale]) -> Iterator[Stale]:
    """One new tweet makes every model stale, though most may still have the right tweets."""
    documents = Documents(con) if any(one.request.selection.has_general for one in stale) else None
    with db.reporter.bar("Checking stale models", len(stale)) as advance:
        for region, group in groupby(stale, lambda one: one.request.region):
            roster = Roster(con, region)
            for one in group:
                if _content_now(roster, documents, one) == one.content:
                    yield one
                advance(1)


def _content_now(roster: Roster, documents: Documents | None, stale: Stale) -> str | None:
    request = stale.request
    choice = roster.choose(request.selection)
    if request.is_control:
        control = controls.draw_again(roster, choice, request.seed, stale.sql)
        choice = control or controls.too_close(roster, choice)
    has_general = request.selection.reads_general(bool(choice.kept.any()))
    return request.content(digest_of(choice, documents if has_general else None))
