"""`canen model` and `canen prune`."""

from typing import Annotated

from typer import Argument, Option

from canen_db.cli import output
from canen_db.cli.common import Db, open_corpus, subcommands

app = subcommands("List and drop models.")

DryRun = Annotated[bool, Option("--dry-run", help="Only show what would be deleted.")]


@app.command("list")
def list_models(db: Db) -> None:
    """List the models, including stale models.

    Example: canen model list tweets.duckdb
    """
    output.show_models(open_corpus(db).list_models())


@app.command()
def drop(
    db: Db,
    model_ids: Annotated[list[int] | None, Argument(metavar="[ID]...")] = None,
    where: Annotated[
        str | None, Option(metavar="SQL", help="A condition on `models`, in place of ids.")
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Delete models, with their vectors and scores.

    Example: canen model drop tweets.duckdb --where "engine = 'fast'" --dry-run
    """
    output.show_models(open_corpus(db).drop_model(*model_ids or (), where=where, dry_run=dry_run))


def prune(db: Db, dry_run: DryRun = False) -> None:
    """Delete the stale models whose tweets have changed, and shrink the file.

    Example: canen prune tweets.duckdb --dry-run
    """
    if len(dropped := open_corpus(db).prune(dry_run=dry_run)):
        output.show_models(dropped.drop("is_current"))
