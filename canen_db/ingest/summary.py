"""Telling the user what a load did."""

from collections.abc import Sequence

from canen_db.errors import counted
from canen_db.ingest.source import Source, first_reject
from canen_db.store.database import Database


def report(db: Database, sources: Sequence[Source]) -> None:
    shown = None
    for source in sources:
        db.reporter.note(
            f"{source.path}: read {source.n_read:,} = {source.n_stored:,} stored + "
            f"{source.n_duplicate:,} duplicate + {source.n_skipped:,} skipped (retweets) + "
            f"{source.n_rejected:,} rejected"
        )
        if source.mapping != shown:
            shown = source.mapping
            pairs = ", ".join(f"{field}={column}" for field, column in shown.items())
            db.reporter.note(f"  columns: {pairs}")
        if source.n_rejected:
            with db.read() as con:
                position, reason = first_reject(con, source)
            db.reporter.warn(
                f"  Rejected {counted(source.n_rejected, 'record')}, the first at position "
                f"{position}: {reason}. See: FROM rejects WHERE source_id = {source.source_id}"
            )
