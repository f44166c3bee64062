"""What splits a selection into groups: the region, or an SQL expression of the user's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import duckdb
from sqlglot import exp
from sqlglot.errors import SqlglotError

from canen_db.base.console import Console
from canen_db.base.errors import CanenError, first_line, unknown
from canen_db.base.regions import POOLED, UNKNOWN
from canen_db.base.wording import counted
from canen_db.filters import check
from canen_db.filters.compose import Selection
from canen_db.filters.definitions import Definition, parse_sql
from canen_db.store.database import Connection
from canen_db.store.rows import column, value
from canen_db.store.sql_files import literal, query

BY_REGION = "region"
MOST_GROUPS = 64


@dataclass(frozen=True)
class Grouping:
    selection: Selection
    # Only these regions' tweets, or all if there are none.
    regions: Sequence[str]
    group_by: str
    # Whether tweets with no author are left out.
    is_signed: bool = False
    # Whether a group may hold several copies of a tweet, from several regions. Only one counts.
    has_copies: bool = False

    @property
    def noun(self) -> str:
        return "region" if self.group_by == BY_REGION else "group"

    @property
    def sql(self) -> str:
        """A query for the tweets that are in some group, each with its `group_name`."""
        chosen = f"region in ({', '.join(map(literal, self.regions))})"
        unnamed = f"region != {literal(UNKNOWN)}" if self.group_by == BY_REGION else "true"
        every_copy = (
            f"from (select *, cast((\n{self.group_by}\n) as varchar) as group_name "
            f"from (\n{self.selection.sql}\n) as tweets where {chosen if self.regions else unnamed}"
            f") where group_name is not null{' and user_id is not null' * self.is_signed}"
        )
        if not self.has_copies:
            return every_copy
        return f"with every_copy as ({every_copy}) from (\n{query('compare/one_copy_a_group')})"

    def define(self, con: Connection) -> None:
        """Make that query the view `grouped`, for this connection."""
        con.execute(f"create or replace temp view grouped as {self.sql}")

    def or_unnamed(self, con: Connection) -> "Grouping":
        """Return the same, or the tweets with no region where there are no others."""
        if self.names(con) or self.group_by != BY_REGION or self.regions:
            return self
        return replace(self, regions=[UNKNOWN])

    def signed(self, con: Connection, console: Console | None) -> "Grouping":
        """Leave out the tweets with no author, unless a group has no others."""
        counts = f"select count(user_id), count(*) from ({self.sql}) group by group_name"
        sizes = con.sql(counts).fetchall()
        if not all(n_signed for n_signed, _ in sizes):
            return self
        if console and (n_unsigned := sum(n - n_signed for n_signed, n in sizes)):
            console.warn(f"Leaving out {counted(n_unsigned, 'tweet')} with no author.")
        return replace(self, is_signed=True)

    def n_left_out(self, con: Connection) -> int:
        """Return how many of the selected tweets, in the chosen regions, are in no group."""
        grouped = replace(self, has_copies=False)
        every = replace(grouped, group_by="true")
        gap = f"select (select count(*) from ({every.sql})) - count(*) from ({grouped.sql})"
        return int(value(con, gap))

    def names(self, con: Connection) -> list[str]:
        try:
            distinct = f"select distinct group_name from ({self.sql}) limit {MOST_GROUPS + 1}"
            names = sorted(column(con, distinct))
        except (duckdb.ProgrammingError, duckdb.DataError) as error:
            cause = check.wrong_column(con, error, {}) or first_line(error)
            raise CanenError(f"The groups could not be formed. {cause}") from error
        if len(names) > MOST_GROUPS:
            raise CanenError(
                f"That makes over {MOST_GROUPS} {self.noun}s, which is the most. Name some with "
                "--region, or merge some with --group-by and a CASE."
            )
        return names


def spelled(group_by: str) -> str:
    return BY_REGION if group_by.strip().lower() == BY_REGION else group_by.strip()


def checked(
    con: Connection, selection: Selection, regions: Sequence[str], group_by: str | None
) -> Grouping:
    if (group_by := spelled(group_by or BY_REGION)) != BY_REGION:
        _check_expression(con, group_by)
    known = column(con, "select distinct region from tweets")
    if not known:
        raise CanenError("The database has no tweets. Load some with `canen ingest`.")
    for region in regions:
        if region not in (*known, POOLED):
            raise unknown("region", region, known)
    has_copies = group_by != BY_REGION and bool(
        value(con, "select count(*) from internal.later_copies")
    )
    chosen = () if POOLED in regions else sorted(set(regions))
    return Grouping(selection, chosen, group_by, has_copies=has_copies)


def _check_expression(con: Connection, group_by: str) -> None:
    example = "--group-by \"CASE WHEN year(created_at) < 2020 THEN 'before' ELSE 'after' END\""
    try:
        tree = parse_sql(group_by)
    except SqlglotError:
        tree = None
    is_one = tree is not None and not isinstance(tree, exp.Query | exp.Block | exp.Alias)
    if tree is None or not is_one or tree.find(exp.Table, exp.Explode, exp.Unnest):
        raise CanenError(f"The group must be one SQL expression of a tweet's columns: {example}")
    try:
        check.check(con, Definition("group", "condition", f"({group_by}\n) is null"), {})
    except CanenError as error:
        raise CanenError(f"A group's expression keeps to the rules of filters. {error}") from error
