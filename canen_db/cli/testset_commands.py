"""`canen testset`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from canen_db.cli import tables
from canen_db.cli.common import Db, Encoding, Replace, group, open_corpus
from canen_db.reporter import Reporter

app = group("Add, list, fetch and drop test sets.")

Name = Annotated[str, Argument(metavar="NAME")]


@app.command()
def add(
    db: Db,
    name: Name,
    file: Annotated[Path, Argument(metavar="FILE")],
    kind: Annotated[str, Option(metavar="similarity|change", help="The task that it tests.")],
    synthetic: Annotated[
        bool, Option("--synthetic", help="It is made up: never average it with real sets.")
    ] = False,
    replace: Replace = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Store a test set.

    Example: canen testset add tweets.duckdb quebec words.txt --kind change
    """
    open_corpus(db, create=True).add_testset(
        name, file, kind=kind, synthetic=synthetic, replace=replace, encoding=encoding
    )


@app.command("list")
def list_testsets(db: Db) -> None:
    """List the test sets.

    Example: canen testset list tweets.duckdb
    """
    tables.print_frame(open_corpus(db).list_testsets())


@app.command()
def fetch(db: Db) -> None:
    """Download MEN and the two halves of WordSim-353.

    Example: canen testset fetch tweets.duckdb
    """
    open_corpus(db, create=True).fetch_testsets()


@app.command()
def drop(db: Db, name: Name) -> None:
    """Remove a test set.

    Example: canen testset drop tweets.duckdb quebec
    """
    open_corpus(db).drop_testset(name)
    Reporter().note(f"Dropped the test set '{name}'. Any scores on it stay stored, as stale.")
