"""Checking that a filter expression can be applied to the corpus, and summarising what it keeps."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import duckdb
import polars as pl

from canen_db.base.console import Console
from canen_db.base.displayable import Displayable
from canen_db.base.errors import CanenError, first_line
from canen_db.base.wording import counted, listed
from canen_db.filters import check, definitions, expressions
from canen_db.filters.compose import Selection, compose_mix
from canen_db.store.database import Connection
from canen_db.store.rows import value
from canen_db.store.sql_files import query

# The columns that a filter may declare that it needs, and what messages call them.
_COLUMN_NOUNS = {"user_id": "author", "created_at": "date", "lang": "language"}


@dataclass(frozen=True)
class FilterSummary(Displayable):
    filter: str
    sql: str
    # The source of each parameterised filter that the SQL calls.
    forms: list[str]
    # The cut-offs of each step that has any.
    cutoffs: dict[str, pl.DataFrame]
    # The users, tweets and share kept, for each region and for all together.
    kept: pl.DataFrame


def resolve(con: Connection, text: str, seed: int, console: Console) -> Selection:
    """Compile and check an expression that must not include the general text."""
    if expressions.parse_mix(text).has_general:
        raise CanenError(f"General text is only for training. Leave it out of '{text}' here.")
    return resolve_all(con, [(text, seed)], console)[0]


def resolve_all(
    con: Connection, texts_and_seeds: Iterable[tuple[str, int]], console: Console
) -> list[Selection]:
    """Compile each expression with its seed, and check it against the corpus, warning only once."""
    known = definitions.stored(con)
    selections = [compose_mix(text, known, seed) for text, seed in texts_and_seeds]
    distinct = {selection.name: selection for selection in selections}
    for column in _COLUMN_NOUNS:
        names = [
            name
            for name, selection in distinct.items()
            if any(column in filter.declared("Needs") for filter in selection.definitions)
        ]
        if names:
            _check_required_column(con, column, names, console)
    used = {filter.name: filter for selection in selections for filter in selection.definitions}
    check.check_usable(con, used.values())
    for name, filter in used.items():
        for column in filter.declared("Trusts"):
            if n_null := value(con, f"select count(*) - count({column}) from tweets"):
                console.warn(
                    f"'{name}' cannot judge {counted(n_null, 'tweet')} with no "
                    f"{_COLUMN_NOUNS[column]}, and keeps {'it' if n_null == 1 else 'them'}."
                )
    if "first_years" in used or "last_years" in used:
        _warn_about_stray_years(con, console)
    if any("noise" in selection.inputs for selection in selections):
        check_chat_model(con, console)
    for selection in distinct.values():
        with explain_errors(selection):
            con.sql(selection.sql)  # Binds the query without running it.
    return selections


def check_chat_model(con: Connection, console: Console) -> None:
    if not value(con, "select count(*) from chat_topics"):
        console.warn(
            "There is no chit-chat model, so only the other noise rules apply and most chat is "
            "kept. Train the model with `canen noise learn`."
        )


def _warn_about_stray_years(con: Connection, console: Console) -> None:
    if strays := con.sql(query("filters/stray_years")).fetchall():
        years = listed((f"{year} ({counted(n, 'tweet')})" for year, n in strays), 8)
        console.warn(
            f"first_years and last_years ignore these stray years: {years}. "
            "To set the range yourself, use years(FIRST, LAST)."
        )


def _check_required_column(
    con: Connection, column: str, selection_names: list[str], console: Console
) -> None:
    n_tweets, n_null = value(con, f"select (count(*), count(*) - count({column})) from tweets")
    first, *others = selection_names
    subject = f"'{first}' (and {len(others)} more)" if others else f"'{first}'"
    if n_tweets and n_null == n_tweets:
        raise CanenError(
            f"{subject} needs each tweet's {_COLUMN_NOUNS[column]}, and no tweet has one. Drop the "
            f"sources and ingest them again with --map {column}=COLUMN. If the files have no such "
            "column, use other filters. For a study, `canen study show` prints a file to edit."
        )
    if n_null:
        console.warn(
            f"{subject} cannot judge {counted(n_null, 'tweet')} with no "
            f"{_COLUMN_NOUNS[column]}, and leaves {'it' if n_null == 1 else 'them'} out."
        )


@contextmanager
def explain_errors(selection: Selection) -> Iterator[None]:
    """Turn a DuckDB error from running the selection's SQL into a CanenError."""
    try:
        yield
    except (duckdb.ProgrammingError, duckdb.DataError) as error:
        raise CanenError(f"'{selection.name}' does not run: {first_line(error)}") from error


def summarise(con: Connection, selection: Selection) -> FilterSummary:
    with explain_errors(selection):
        con.execute(f"create temp view selection as {selection.sql}")
        kept = con.sql(query("filters/kept_by_region")).pl()
        cutoffs = {
            title: con.sql(f"{sql} order by all limit 100").pl()
            for title, sql in selection.cutoff_queries().items()
        }
    forms = [form.source for form in selection.definitions if form.kind == "form"]
    return FilterSummary(selection.name, selection.sql, forms, cutoffs, kept)
