"""`canen filter`."""

from typing import Annotated

from typer import Argument

from canen_db.base.console import Console
from canen_db.cli import output
from canen_db.cli.common import Db, Name, Replace, Seed, open_corpus, subcommands

app = subcommands("Add, list, show and drop filters.")


@app.command()
def add(
    db: Db,
    name: Name,
    sql_or_file: Annotated[
        str,
        Argument(
            metavar="SQL_OR_FILE", help="A SELECT, a condition, an expression or a .sql file."
        ),
    ],
    replace: Replace = False,
) -> None:
    """Save a filter, as the view filters.NAME.

    Example: canen filter add tweets.duckdb daytime 'hour(created_at) BETWEEN 12 AND 23'
    """
    open_corpus(db).add_filter(name, sql_or_file, replace=replace)


@app.command("list")
def list_filters(db: Db) -> None:
    """List the filters, including those that take arguments, such as cap(n).

    Example: canen filter list tweets.duckdb
    """
    output.show_frame(open_corpus(db).list_filters())


@app.command()
def show(db: Db, expression: Annotated[str, Argument(metavar="EXPR")], seed: Seed = 0) -> None:
    """Show what a filter expression keeps, its cut-offs and its SQL.

    Example: canen filter show tweets.duckdb 'length_q75 then cap(250)'
    """
    from canen_db.present.filters import describe_filter

    output.show(describe_filter(open_corpus(db).show_filter(expression, seed=seed)))


@app.command()
def drop(db: Db, name: Name) -> None:
    """Remove a filter that no other filter uses.

    Example: canen filter drop tweets.duckdb daytime
    """
    open_corpus(db).drop_filter(name)
    Console().note(f"Dropped the filter '{name}'. Its models are kept, but are now stale.")
