"""Telling the stale runs that asking again would make current from those that it would not."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from canen_db.base.errors import CanenError
from canen_db.filters import check, definitions
from canen_db.filters.compose import compose_mix
from canen_db.models import runs
from canen_db.models.recipes import Recipe
from canen_db.models.runs import Request, Seen
from canen_db.models.stamps import InputStamps
from canen_db.spool import controls
from canen_db.spool.tweet_index import Documents, TweetIndex
from canen_db.spool.writer import digest_of
from canen_db.store.database import Connection, Database
from canen_db.store.rows import records


@dataclass(frozen=True)
class Stale:
    model_id: int
    request: Request
    content: str
    sql: str


@dataclass(frozen=True)
class Review:
    """A run is in neither list if this version cannot tell which tweets it would select."""

    # The runs that would select the same text today.
    unchanged: list[Stale]
    # The ids of those whose text has changed, whose filter is gone, or that are superseded.
    outdated: list[int]


def review(db: Database, con: Connection, model_ids: Collection[int]) -> Review:
    """Select the tweets of stale runs again. One new tweet makes all stale, but changes few."""
    known, candidates, outdated = definitions.stored(con), [], []
    stale = "from internal.stamped_runs where model_id in ? order by region"
    is_usable = cache(lambda name: check.is_usable(con, known[name]))
    for row in records(con, stale, [list(model_ids)]):
        try:
            selection = compose_mix(row["control_of"] or row["filter"], known, row["seed"])
        except CanenError:  # Its filter has been dropped.
            outdated.append(row["model_id"])
            continue
        if row["is_superseded"]:
            outdated.append(row["model_id"])
            continue
        recipe = Recipe.from_row(row)
        if recipe and all(is_usable(one.name) for one in selection.definitions):
            is_control = bool(row["control_of"])
            request = Request(selection, row["region"], recipe, row["seed"], is_control)
            sql = row["selection_sql"] if is_control else selection.sql
            candidates.append(Stale(row["model_id"], request, row["content"], sql))
    unchanged = list(_unchanged(db, con, candidates))
    changed = {one.model_id for one in candidates} - {one.model_id for one in unchanged}
    return Review(unchanged, sorted([*outdated, *changed]))


def restamp(con: Connection, unchanged: Sequence[Stale]) -> None:
    """Make these runs current again."""
    stamps = InputStamps(con)
    for one in unchanged:
        seen = Seen(one.sql, stamps.of(one.request.selection))
        runs.stamp_anew(con, one.request, one.content, seen)


def _unchanged(db: Database, con: Connection, stale: list[Stale]) -> Iterator[Stale]:
    documents = Documents(con) if any(one.request.selection.has_general for one in stale) else None
    with db.console.bar("Checking stale models", len(stale)) as advance:
        for region, group in groupby(stale, lambda one: one.request.region):
            tweet_index = TweetIndex(con, region)
            for one in group:
                if _content_now(tweet_index, documents, one) == one.content:
                    yield one
                advance(1)


def _content_now(tweet_index: TweetIndex, documents: Documents | None, stale: Stale) -> str | None:
    request = stale.request
    choice = tweet_index.choose(request.selection)
    if request.is_control:
        control = controls.draw_again(tweet_index, choice, request.seed, stale.sql)
        choice = control or controls.too_close(tweet_index, choice)
    has_general = request.selection.reads_general(bool(choice.kept.any()))
    return request.content(digest_of(choice, documents if has_general else None))
