"""Dropping models, and giving their room back."""

from collections.abc import Sequence

import polars as pl

from canen_db.base.errors import CanenError
from canen_db.base.wording import counted, in_bytes
from canen_db.jobs.pending_models import PendingModels
from canen_db.models import runs, staleness
from canen_db.models.vectors import read_models
from canen_db.store import compaction, queries
from canen_db.store.database import Connection, Database
from canen_db.store.rows import column
from canen_db.store.sql_files import query


def drop(db: Database, model_ids: Sequence[int], where: str | None, dry_run: bool) -> pl.DataFrame:
    """Drop the models with these ids, or those that meet a condition, and return them."""
    if bool(model_ids) == (where is not None):
        raise CanenError(
            "Name the models either by id, or by a condition such as --where \"engine = 'fast'\". "
            "`canen model list` shows them."
        )
    if where is not None:
        with queries.run(db, f"select model_id from models where (\n{where}\n)") as found:
            model_ids = [row[0] for row in found.fetchall()]
        if not model_ids:
            raise CanenError("No model meets that condition. `canen model list` shows them.")
    read_models(db, model_ids)  # Refuses an id that is not a model's.
    with db.read() if dry_run else db.write() as con:
        dropped = _listing(con, model_ids)
        if not dry_run:
            _delete(con, model_ids)
    db.console.note(
        f"Would drop {counted(len(dropped), 'model')}."
        if dry_run
        else f"Dropped {counted(len(dropped), 'model')}. `canen prune` gives the disk space back."
    )
    return dropped


def prune(db: Database, dry_run: bool) -> pl.DataFrame:
    """Drop the models that asking again could not make current, compact, and return them."""
    size = db.path.stat().st_size
    # One lock for judging and for acting, so that no tweet or filter changes in between.
    with db.read() if dry_run else db.write() as con:
        stale = column(con, "select model_id from internal.stamped_runs where not is_current")
        review = staleness.review(db, con, stale)
        dropped = _listing(con, review.outdated)
        kept = _listing(con, [one.model_id for one in review.unchanged])
        old = column(
            con, "select discovery_id from internal.stamped_discoveries where not is_current"
        )
        if not dry_run:
            con.execute("delete from internal.discovery_runs where discovery_id in ?", [old])
            con.execute(query("compare/delete_orphans"))
            staleness.restamp(con, review.unchanged)
            _delete(con, review.outdated)
            con.execute(query("jobs/delete_stale_scores"))
            wanted = set(column(con, "select content from internal.runs"))
            with PendingModels(db) as shelf:
                shelf.tidy(unwanted=shelf.contents() - (wanted - runs.answered_contents(con)))
    db.console.note(
        f"{'Would drop' if dry_run else 'Dropped'} {counted(len(dropped), 'stale model')}"
        + (f", but not {len(kept):,} whose tweets are the same." if len(kept) else ".")
    )
    if old:
        db.console.note(f"Stale discoveries {'would go' if dry_run else 'went'} too: {len(old):,}.")
    if not dry_run:
        with db.console.bar("Compacting"):
            compaction.compact(db)
        db.console.note(
            f"{db.path.name} took {in_bytes(size)}, and takes {in_bytes(db.path.stat().st_size)}."
        )
    return dropped


def _listing(con: Connection, model_ids: Sequence[int]) -> pl.DataFrame:
    chosen = f"from ({query('models/model_list')}) where model_id in ? order by model_id"
    listing: pl.DataFrame = con.sql(chosen, params=[model_ids]).pl()
    return listing


def _delete(con: Connection, model_ids: Sequence[int]) -> None:
    con.execute("delete from internal.runs where model_id in ?", [model_ids])
    con.execute(query("models/delete_orphans"))
