"""From what the user asks for to a request for each model."""

from collections.abc import Sequence
from dataclasses import replace

from canen_db.errors import CanenError, counted, unknown
from canen_db.filters.selection import resolve_all
from canen_db.regions import POOLED, UNKNOWN
from canen_db.reporter import Reporter
from canen_db.store.database import Connection, Database
from canen_db.text.profiles import Profile
from canen_db.train.engines import check_engine
from canen_db.train.params import Params, check_number
from canen_db.train.runs import Request

MOST_REQUESTS = 20_000


def requests(
    db: Database,
    selections: Sequence[tuple[str, Profile]],
    regions: Sequence[str],
    engine: str,
    params: Params,
    seeds: Sequence[int],
    controls: bool = False,
) -> list[Request]:
    """Return a request for each selection, seed and region, and then those for their controls.

    Mistakes show here, before the work.
    """
    check_engine(engine, params)
    if not selections:
        raise CanenError("No filter was named. To train on everything, give all_tweets.")
    if not seeds:
        raise CanenError("No seed was named. The usual one is 0.")
    seeds = [check_number("seed", seed, 0, 2**31 - 1) for seed in seeds]
    asked = [(text, profile, seed) for text, profile in selections for seed in seeds]
    with db.read() as con:
        chosen = _choose_regions(con, regions, db.reporter)
        if (total := len(asked) * len(chosen) * (2 if controls else 1)) > MOST_REQUESTS:
            raise CanenError(
                f"That is {total:,} models, and the most at once is {MOST_REQUESTS:,}. "
                "Ask for fewer selections, regions or seeds."
            )
        resolved = resolve_all(con, [(text, seed) for text, _, seed in asked], db.reporter)
    every = (
        Request(selection, region, profile, engine, params, seed)
        for selection, (_, profile, seed) in zip(resolved, asked, strict=True)
        for region in chosen
    )
    distinct = list({request.key: request for request in every}.values())
    return distinct + _controls_of(distinct, db.reporter) if controls else distinct


def _controls_of(requests: list[Request], reporter: Reporter) -> list[Request]:
    filtered = [request for request in requests if request.name != "all_tweets"]
    if not filtered:
        reporter.warn("all_tweets has no control, as no sample of its size differs. Name a filter.")
    return [replace(request, is_control=True) for request in filtered]


def _choose_regions(con: Connection, asked: Sequence[str], reporter: Reporter) -> list[str]:
    """Return the regions asked for, or else every named one, or else `unknown`."""
    sizes = dict(
        con.sql("select region, count(*) from tweets group by all order by all").fetchall()
    )
    if not sizes:
        raise CanenError("The database has no tweets. Load some with `canen ingest`.")
    for region in asked:
        if region not in (*sizes, POOLED):
            raise unknown("region", region, [*sizes, POOLED])
    if asked:
        return list(dict.fromkeys(asked))
    named = [region for region in sizes if region != UNKNOWN]
    if named and UNKNOWN in sizes:
        reporter.warn(
            f"Leaving out {counted(sizes[UNKNOWN], 'tweet')} with no region. "
            f"To train on them, give --region {UNKNOWN} or --region {POOLED}."
        )
    return named or [UNKNOWN]
