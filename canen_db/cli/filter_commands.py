"""`canen filter`."""

from typing import Annotated

from typer import Argument

from canen_db.base.console import Console, printable
from canen_db.cli import tables
from canen_db.cli.common import Db, Replace, Seed, group, open_corpus

app = group("Add, list, show and drop filters.")

Name = Annotated[str, Argument(metavar="NAME")]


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
    """List the filters and the general forms.

    Example: canen filter list tweets.duckdb
    """
    tables.print_frame(open_corpus(db).list_filters())


@app.command()
def show(db: Db, expression: Annotated[str, Argument(metavar="EXPR")], seed: Seed = 0) -> None:
    """Show an expression's SQL, its cut-offs, and what it keeps.

    Example: canen filter show tweets.duckdb 'length_q75 then cap(250)'
    """
    summary = open_corpus(db).show_filter(expression, seed=seed)
    for statement in (*summary.forms, summary.sql):
        print(printable(statement.replace("\r\n", "\n").expandtabs(4)), end=";\n\n")
    for title, cutoffs in summary.cutoffs.items():
        tables.print_frame(cutoffs, f"Cut-offs of {title}")
    tables.print_frame(summary.kept, f"Kept by {summary.filter}")


@app.command()
def drop(db: Db, name: Name) -> None:
    """Remove a filter that no other uses.

    Example: canen filter drop tweets.duckdb daytime
    """
    open_corpus(db).drop_filter(name)
    Console().note(f"Dropped the filter '{name}'. Any models of it stay stored, as stale.")
