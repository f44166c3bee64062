"""From what the user asks for to the tweets of each model."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from canen_db.errors import CanenError, counted, unknown
from canen_db.filters.selection import explained, resolve
from canen_db.regions import POOLED, UNKNOWN
from canen_db.reporter import Reporter
from canen_db.store.database import Connection, Database, value
from canen_db.text import tokens
from canen_db.text.profiles import Profile
from canen_db.train.engines import check_engine
from canen_db.train.params import Params, check_number
from canen_db.train.runs import Prepared, Request
from canen_db.train.spool import SpoolWriter


def requests(
    db: Database,
    filters: Sequence[str],
    regions: Sequence[str],
    profile: Profile,
    engine: str,
    params: Params,
    seed: int,
) -> list[Request]:
    """Return a request for each filter in each region. Any mistake shows here, before the work."""
    check_engine(engine, params)
    if not filters:
        raise CanenError("No filter was named. To train on everything, give all_tweets.")
    seed = check_number("seed", seed, 0, 2**31 - 1)
    with db.read() as con:
        chosen = _choose_regions(con, regions, db.reporter)
        selections = [resolve(con, text, seed, db.reporter) for text in filters]
    distinct = {selection.name: selection for selection in selections}.values()
    return [
        Request(one, region, profile, engine, params, seed) for one in distinct for region in chosen
    ]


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


def prepare(db: Database, requests: Sequence[Request], folder: Path) -> list[Prepared]:
    """Spool each region and profile once, and mark in it the tweets of each request."""

    def spool_of(request: Request) -> tuple[str, str]:
        return request.profile.name, request.region

    for profile in {request.profile for request in requests}:
        tokens.update(db, profile)
    prepared: list[Prepared] = []
    with db.reporter.bar("Selecting tweets", len(requests)) as advance:
        for number, (_, group) in enumerate(groupby(sorted(requests, key=spool_of), spool_of)):
            sharing = list(group)
            prepared += _prepare_spool(db, sharing, folder / f"spool-{number}")
            advance(len(sharing))
    order = {request.key: i for i, request in enumerate(requests)}
    return sorted(prepared, key=lambda one: order[one.request.key])


def _prepare_spool(db: Database, requests: list[Request], folder: Path) -> list[Prepared]:
    profile, region = requests[0].profile, requests[0].region
    while True:
        with db.read() as con:
            # Checked under the same lock as the reading, since tweets may arrive at any time.
            if not tokens.n_waiting(con, profile):
                corpus_stamp = value(con, "select stamp from internal.corpus")
                writer = SpoolWriter(con, folder, tokens.profile_id(con, profile), region)
                prepared = []
                for request in requests:
                    with explained(request.selection):
                        subset = writer.subset(request.selection.sql)
                    prepared.append(Prepared(request, subset, corpus_stamp))
                return prepared
        tokens.update(db, profile)
