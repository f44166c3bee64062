"""Telling the user what a load did."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from canen_db.base.console import Console
from canen_db.base.regions import UNKNOWN
from canen_db.base.wording import counted, listed
from canen_db.ingest import filling
from canen_db.ingest.batches import Batches
from canen_db.ingest.reading import Reading
from canen_db.ingest.sources import Source
from canen_db.store.database import Database
from canen_db.store.rows import value
from canen_db.store.sql_files import query

# Past these, the rest is left to `canen source list` and `rejects`.
_MOST_FILES = 100
_MOST_CAUTIONS = 20

_OFTEN_NEEDED = {"user_id": "author", "created_at": "date"}

_FIRST_REJECTS = """
    select source_id, min((position, reason)) from rejects where source_id >= ? group by source_id
"""


def report(
    db: Database,
    sources: Sequence[Source],
    batches: Batches,
    left_out: Sequence[str],
    cautions: Iterable[tuple[int, str]],
) -> None:
    lines = []
    shown = None
    for source, reading in zip(sources[:_MOST_FILES], batches.readings, strict=False):
        lines.append(f"{source.path}: {_account([source])}")
        if (described := _described(reading)) != shown:
            lines.append(f"  {(shown := described)}")
    if len(sources) > _MOST_FILES:
        lines.append(f"... and {len(sources) - _MOST_FILES:,} more, in `canen source list`.")
    if len(sources) > 1:
        lines.append(f"All {len(sources):,} files: {_account(sources)}")
    if unended := [one.name for one in batches.readings if one.extent.open_position]:
        lines.append(
            f"{listed(unended, 5)}: no line break ends the last row. If the file was cut off "
            "there, ingesting the whole one puts that row right."
        )
    db.console.note("\n".join(lines))

    paths = {source.source_id: source.path for source in sources}
    said = [(paths[source_id], caution) for source_id, caution in cautions]
    warn(db.console, batches, left_out, said)
    if rejecting := [source for source in sources if source.n_rejected]:
        _warn_of_rejects(db, rejecting)
    if not any(source.n_stored + source.n_duplicate for source in sources):
        db.console.warn("No tweet was stored: every record was skipped or rejected.")


def report_known_tweets(db: Database, sources: Sequence[Source], gained: Mapping[str, int]) -> None:
    """Say what the load did about tweets that were stored already, in their region or another."""
    first_id = sources[0].source_id
    with db.read() as con:
        overlaps = con.execute(query("ingest/overlaps"), [first_id]).fetchall()
        has_duplicates = any(source.n_duplicate for source in sources)
        n_disagreeing = has_duplicates and value(con, query("ingest/n_disagreeing"), [first_id])
    if gained:
        db.console.note(filling.described(gained))
    if n_disagreeing:
        db.console.note(
            f"In {counted(n_disagreeing, 'duplicate')}, some value differs from the stored "
            "tweet's, which is kept. To take the new values, drop the earlier source."
        )
    if overlaps:
        shared = (f"{n:,} in {regions}" for regions, n in overlaps)
        db.console.warn(
            f"Regions overlap. Some tweets are stored under more than one: {listed(shared, 5)}. "
            "Each counts in every such region, and once when regions are pooled. Shared tweets "
            "make regions look more alike than they are."
        )


def report_general(db: Database, sources: Sequence[Source]) -> None:
    lines = [f"{one.path}: {one.format}: {_account([one])}" for one in sources[:_MOST_FILES]]
    if len(sources) > 1:
        lines.append(f"All {len(sources):,} files: {_account(sources)}")
    db.console.note("\n".join(lines))
    if cut := [one.path for one in sources if one.is_cut_off]:
        db.console.warn(f"{listed(cut, 5)}: cut off. What comes before the cut is kept.")
    if rejecting := [source for source in sources if source.n_rejected]:
        _warn_of_rejects(db, rejecting)


def warn(
    console: Console,
    batches: Batches,
    left_out: Sequence[str],
    said: Iterable[tuple[str, str]] = (),
) -> None:
    """Give each caution once, with the files that it is about. A cut-off file is always named."""
    files = defaultdict(list)
    readings: list[Reading] = sorted(batches.readings, key=lambda one: not one.is_cut_off)
    for name, caution in [*((one.name, c) for one in readings for c in one.cautions()), *said]:
        files[caution].append(name)
    for caution, names in list(files.items())[:_MOST_CAUTIONS]:
        console.warn(f"{listed(names, 5)}: {caution}")
    if len(files) > _MOST_CAUTIONS:
        console.warn(f"... and {len(files) - _MOST_CAUTIONS:,} more such remarks.")
    if batches.empty:
        console.warn(f"Left out, having no records: {listed(batches.empty, 10)}.")
    if left_out:
        console.warn(f"Left out, not being named like files of tweets: {listed(left_out, 10)}.")


def _account(sources: Sequence[Source]) -> str:
    def total(name: str) -> int:
        return sum(getattr(source, name) for source in sources)

    n_retweets, n_others = total("n_retweets"), total("n_skipped") - total("n_retweets")
    why = [counted(n_retweets, "retweet")] * bool(n_retweets)
    why += [f"{n_others:,} not {'a post' if n_others == 1 else 'posts'}"] * bool(n_others)
    skipped = f"{total('n_skipped'):,} skipped" + f" ({', '.join(why)})" * bool(why)
    return (
        f"read {total('n_read'):,} = {total('n_stored'):,} stored + {total('n_duplicate'):,} "
        f"duplicate + {skipped} + {total('n_rejected'):,} rejected"
    )


def _described(reading: Reading) -> str:
    """A format's paths are many and always the same, so only a table's columns are spelled out."""
    if (layout := reading.layout).is_open:
        return layout.name
    pairs = (f"{field}={'|'.join(names)}" for field, names in layout.mapping.items())
    lacks = [what for field, what in _OFTEN_NEEDED.items() if field not in layout.mapping]
    said = f"{layout.name}: {', '.join(pairs)}"
    said += f"; no column for the {' or '.join(lacks)}" * bool(lacks)
    if layout.extra and not reading.region and "region" not in layout.mapping:
        said += (
            f"\n  The region is '{UNKNOWN}'. If another column has it ({listed(layout.extra, 8)}), "
            "drop this load and give --map region=COLUMN"
        )
    return said


def _warn_of_rejects(db: Database, sources: Sequence[Source]) -> None:
    with db.read() as con:
        firsts = dict(con.execute(_FIRST_REJECTS, [sources[0].source_id]).fetchall())
    for source in sources[:_MOST_CAUTIONS]:
        position, reason = firsts[source.source_id]
        db.console.warn(
            f"{source.path}: rejected {counted(source.n_rejected, 'record')}, the first at "
            f"position {position} because {reason}. "
            f"See: FROM rejects WHERE source_id = {source.source_id}"
        )
    if len(sources) > _MOST_CAUTIONS:
        db.console.warn(f"{len(sources) - _MOST_CAUTIONS:,} more files have rejects.")
