"""Showing what the noise rules mark, and editing their thresholds and word lists."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from canen_db.base.displayable import Displayable
from canen_db.base.errors import CanenError, unknown
from canen_db.base.wording import counted, listed
from canen_db.files import sniffing
from canen_db.files.file_reader import FileReader
from canen_db.filters.noise.rules import NEVER, shipped_lists
from canen_db.filters.selection import check_chat_model
from canen_db.store.database import Database
from canen_db.store.rows import column, records
from canen_db.store.sql_files import query

_MOST_ENTRIES = 100_000
_COMMENT = re.compile(r"\s*(?:#(?!\w)|;|//)")
_HEADER = re.compile(r"(?i)(?:word|entry|entrie|term|keyword|phrase)s?")
_UNREAD = """
    select entry from unnest(?::varchar[]) as given (entry)
    where contains(entry, '*') or trim(noise_line(entry)) = ''
"""
_STALE = "Models of without_noise are stale until they are asked for again."

Threshold = float | str | None


@dataclass(frozen=True)
class NoiseSummary(Displayable):
    # A row for each rule, with its thresholds and the number of tweets at each level.
    rules: pl.DataFrame
    n_noise: int
    n_tweets: int


def summarise(db: Database) -> NoiseSummary:
    with db.console.bar("Judging"), db.read() as con:
        rules = con.sql(query("filters/noise_by_rule")).pl()
        check_chat_model(con, db.console)
    return NoiseSummary(
        rules.drop("n_noise", "n_tweets"), *rules.select("n_noise", "n_tweets").row(0)
    )


def set_thresholds(db: Database, rule: str, suspicious: Threshold, noisy: Threshold) -> None:
    """A threshold that is None stays as it is."""
    given = {"suspicious": suspicious, "noisy": noisy}
    changes = {level: _threshold(one) for level, one in given.items() if one is not None}
    if not changes:
        raise CanenError(f"Give --suspicious or --noisy, as a number or as {NEVER}.")
    with db.write() as con:
        rules = {row["rule"]: row for row in records(con, "from noise_rules")}
        if rule not in rules:
            raise unknown("noise rule", rule, rules)
        levels = [changes.get(level, rules[rule][level]) for level in given]
        con.execute("delete from noise_thresholds where rule = ?", [rule])
        con.execute("insert into noise_thresholds values (?, ?, ?)", [rule, *levels])
    said = (
        f"{NEVER} {level}" if one is None else f"{level} from {one:g}"
        for level, one in zip(given, levels, strict=True)
    )
    db.console.note(f"The rule '{rule}' is {' and '.join(said)}. {_STALE}")


def _threshold(given: float | str) -> float | None:
    if str(given).lower() == NEVER:
        return None
    try:
        if 0 < (number := float(given)) < math.inf:
            return number
    except ValueError:
        pass
    raise CanenError(
        f"A threshold is a number over 0, such as 2 or 0.5, or {NEVER}, not {given!r}."
    )


def edit_list(
    db: Database, name: str, add: Sequence[str], remove: Sequence[str], file: FileReader | None
) -> list[str]:
    """Change a word list, and return its entries."""
    if name not in (names := shipped_lists()):
        raise unknown("word list", name, names)
    new = _spelled([*add, *(_entries(file) if file else [])])
    gone = _spelled(remove)
    entries = "select distinct lower(entry) from noise_words where lower(list) = ? order by 1"
    with db.write() if new or gone else db.read() as con:
        before = column(con, entries, [name])
        if not (new or gone):
            return before
        if missing := gone - set(before):
            raise unknown(f"entry of the list '{name}' named", min(missing), before)
        if unread := column(con, _UNREAD, [sorted(new)]):
            db.console.warn(f"Left out, as the rules read only whole words: {listed(unread, 10)}")
        after = sorted((set(before) | new) - gone - set(unread))
        con.execute("delete from noise_words where lower(list) = ?", [name])
        con.execute("insert into noise_words select ?, unnest(?::varchar[])", [name, after])
    db.console.note(f"The list '{name}' had {len(before):,} and has {len(after):,}. {_STALE}")
    return after


def _spelled(entries: Sequence[str]) -> set[str]:
    return {" ".join(entry.lower().replace("’", "'").split()) for entry in entries} - {""}


def _entries(file: FileReader) -> list[str]:
    if sniffing.container(file)[0] != "separated":
        raise CanenError(f"{file} is not a word list. Save it as plain text, an entry a line.")
    entries: list[str] = []
    for number, line in enumerate(file.lines(), 1):
        if number > _MOST_ENTRIES:
            raise CanenError(f"{file} has over {counted(_MOST_ENTRIES, 'line')}, the limit.")
        entry = line.strip(',;"\t \r\n')
        if not entry or _COMMENT.match(line) or (not entries and _HEADER.fullmatch(entry)):
            continue
        if set(entry) & set(",;|\t"):
            raise CanenError(f"Line {number} of {file} has several cells. Give one entry a line.")
        entries.append(entry)
    return entries
