"""A filter expression applied to the corpus as it stands: whether it can be, and what it keeps."""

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

_NEEDED = {"user_id": "author", "created_at": "date", "lang": "language"}


@dataclass(frozen=True)
class FilterSummary(Displayable):
    filter: str
    sql: str
    # The source of each general form that the SQL calls.
    forms: list[str]
    # The cut-offs of each step that has any.
    cutoffs: dict[str, pl.DataFrame]
    # The users, tweets and share kept, for each region and for all together.
    kept: pl.DataFrame


def resolve(con: Connection, text: str, seed: int, console: Console) -> Selection:
    """Compose an expression for a use that is about tweets alone."""
    if expressions.parse_mix(text).has_general:
        raise CanenError(f"General text is only for training. Leave it out of '{text}' here.")
    return resolve_all(con, [(text, seed)], console)[0]


def resolve_all(
    con: Connection, asked: Iterable[tuple[str, int]], console: Console
) -> list[Selection]:
    """Compose expressions with seeds, refusing any that needs authors or dates where none are."""
    known = definitions.stored(con)
    selections = [compose_mix(text, known, seed) for text, seed in asked]
    distinct = {selection.name: selection for selection in selections}
    for field in _NEEDED:
        needing = [
            name
            for name, selection in distinct.items()
            if any(field in definition.needs for definition in selection.definitions)
        ]
        if needing:
            _check_field(con, field, needing, console)
    used = {one.name: one for selection in selections for one in selection.definitions}
    check.check_usable(con, used.values())
    for name, field in ((one.name, field) for one in used.values() for field in one.trusts):
        if n_lacking := value(con, f"select count(*) - count({field}) from tweets"):
            console.warn(
                f"'{name}' cannot judge {counted(n_lacking, 'tweet')} with no {_NEEDED[field]}, "
                f"and keeps {'it' if n_lacking == 1 else 'them'}."
            )
    if "first_years" in used or "last_years" in used:
        _warn_of_stray_years(con, console)
    if any("noise" in selection.inputs for selection in selections):
        check_chat_model(con, console)
    for selection in distinct.values():
        with explained(selection):
            con.sql(selection.sql)  # Binds the query without running it.
    return selections


def check_chat_model(con: Connection, console: Console) -> None:
    if not value(con, "select count(*) from chat_topics"):
        console.warn(
            "There is no chit-chat model, so the other noise rules work alone and most chat is "
            "kept. To train one: canen noise learn DB MESSAGES"
        )


def _warn_of_stray_years(con: Connection, console: Console) -> None:
    if strays := con.sql(query("filters/stray_years")).fetchall():
        years = listed((f"{year} ({counted(n, 'tweet')})" for year, n in strays), 8)
        console.warn(
            f"The corpus's first and last years are found without these stray years: {years}. "
            "To set the range yourself, use years(FIRST, LAST)."
        )


def _check_field(con: Connection, field: str, needing: list[str], console: Console) -> None:
    total, having = value(con, f"select (count(*), count({field})) from tweets")
    who = f"'{needing[0]}'" + (f", like {len(needing) - 1} more," if needing[1:] else "")
    if total and not having:
        raise CanenError(
            f"{who} needs each tweet's {_NEEDED[field]}, and no tweet has one. Drop their "
            f"sources, and ingest them again with --map {field}=COLUMN. If the files have none, "
            "use other filters: in a study, `canen study show` prints a file to edit."
        )
    if having < total:
        console.warn(
            f"{who} cannot judge {counted(total - having, 'tweet')} with no "
            f"{_NEEDED[field]}, and leaves {'it' if total - having == 1 else 'them'} out."
        )


@contextmanager
def explained(selection: Selection) -> Iterator[None]:
    """Turn an error from running a selection into a message."""
    try:
        yield
    except (duckdb.ProgrammingError, duckdb.DataError) as error:
        raise CanenError(f"'{selection.name}' does not run: {first_line(error)}") from error


def summarise(con: Connection, selection: Selection) -> FilterSummary:
    with explained(selection):
        con.execute(f"create temp view selection as {selection.sql}")
        kept = con.sql(query("filters/kept_by_region")).pl()
        cutoffs = {
            title: con.sql(f"{sql} order by all limit 100").pl()
            for title, sql in selection.cutoffs.items()
        }
    forms = [form.source for form in selection.definitions if form.kind == "form"]
    return FilterSummary(selection.name, selection.sql, forms, cutoffs, kept)
