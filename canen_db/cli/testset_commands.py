"""`canen testset`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from canen_db.base.console import Console
from canen_db.cli import output
from canen_db.cli.common import Db, Encoding, Name, Replace, given_options, open_corpus, subcommands

app = subcommands("Add, list, fetch and drop test sets.")


@app.command()
def add(
    ctx: Context,
    db: Db,
    name: Name,
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="For classification, there can be one file per split."),
    ],
    kind: Annotated[
        str, Option(metavar="similarity|change|classification", help="The task that it tests.")
    ],
    synthetic: Annotated[
        bool, Option("--synthetic", help="Artificial data, never averaged with real sets.")
    ] = False,
    replace: Replace = False,
    encoding: Encoding = "utf-8",
    dev: Annotated[list[Path] | None, Option(help="Labelled texts to tune on. Repeatable.")] = None,
    test: Annotated[
        list[Path] | None, Option(help="Labelled texts to test on. Repeatable.")
    ] = None,
    map: Annotated[
        list[str] | None,
        Option(metavar="FIELD=COLUMN", help="The column of the text, label or split. Repeatable."),
    ] = None,
    label: Annotated[list[str] | None, Option(help="A label to keep. Repeatable.")] = None,
    hide_labels: Annotated[
        bool, Option("--hide-labels", help="Remove the labels' names from the texts.")
    ] = False,
    classifier: Annotated[
        str | None,
        Option(metavar="liblinear|smo", help="[default: liblinear for two labels, or else smo]"),
    ] = None,
) -> None:
    """Store a test set.

    Example: canen testset add tweets.duckdb quebec words.txt --kind change
    """
    open_corpus(db, create=True).add_testset(name, files, **given_options(ctx))


@app.command("list")
def list_testsets(db: Db) -> None:
    """List the test sets.

    Example: canen testset list tweets.duckdb
    """
    output.show_frame(open_corpus(db).list_testsets())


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
    Console().note(f"Dropped the test set '{name}'. Its scores are kept, but are now stale.")
