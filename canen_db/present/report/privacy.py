"""Keeping authors, and if asked tweets, out of a report."""

import re
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from canen_db.base.errors import CanenError
from canen_db.present.report.authors import Authors
from canen_db.present.report.redaction import Redactor
from canen_db.store.database import Connection
from canen_db.store.rows import column, records
from canen_db.store.sql_files import query
from canen_db.text import patterns

HIDDEN = "…"
# As on Twitter, Bluesky, Mastodon and Reddit. It takes in the end of an e-mail address too.
_MENTION = r"([@＠]|\bu/)\w+(?:[-.@]\w+)*"
# A shorter handle inside a region's or a filter's name is more likely an ordinary word.
_SHORTEST_IN_A_NAME = 8
# A region with fewer authors may be an account, as when each account's file is loaded as a region.
_FEWEST_AUTHORS = 3


@dataclass(frozen=True)
class Privacy:
    anonymous: bool = False
    authors: bool = False

    def __post_init__(self) -> None:
        if self.anonymous and self.authors:
            raise CanenError("Give either --anonymous or --authors, not both.")

    def notice(self, has_tweets: bool) -> str:
        if self.authors:
            return "This page hides nothing about authors."
        if self.anonymous:
            return "This page has no tweets and no authors. The values in filters' SQL are hidden."
        hidden = "Authors' ids, mentions, links, and values in SQL that could name one are hidden."
        if has_tweets:
            return f"This page quotes tweets, which a search can trace to their authors. {hidden}"
        return hidden


class Anonymiser:
    """Applies a choice of privacy to the rows that are read through one connection."""

    def __init__(self, con: Connection, privacy: Privacy) -> None:
        self._con, self._privacy = con, privacy
        self._authors = Authors(con)
        self._redactor = Redactor(self._authors, hides_all_values=privacy.anonymous)
        # The ids of the discoveries that are left out, because their groups may be authors.
        self.withheld = [] if privacy.authors else column(con, query("present/groups_of_authors"))
        # What the report calls each region and filter that is named after an author.
        self.new_names = {} if privacy.authors else self._names_to_replace()

    def applied(self, exhibit: str, rows: pl.DataFrame) -> pl.DataFrame:
        if self._privacy.authors:
            return rows
        if exhibit == "examples" and self._privacy.anonymous:
            rows = rows.clear()
        if "discovery_id" in rows.columns:
            rows = self._with_neutral_groups(
                rows.remove(pl.col("discovery_id").is_in(self.withheld))
            )
        for name in {"source", "group_by"} & set(rows.columns):
            redacted = {sql: self._redacted(sql) for sql in rows[name].unique(maintain_order=True)}
            rows = rows.with_columns(pl.col(name).replace(redacted))
        return self.renamed(rows.drop("user_id", strict=False)).with_columns(
            _without_mentions(pl.col(pl.String)),
            pl.col(pl.List(pl.String)).list.eval(_without_mentions(pl.element())),
        )

    def renamed(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Apply `renamed_text` to every text of some rows."""
        if not self.new_names:
            return rows
        return rows.with_columns(
            pl.col(pl.String).map_elements(self.renamed_text, pl.String),
            pl.col(pl.List(pl.String)).list.eval(
                pl.element().map_elements(self.renamed_text, pl.String)
            ),
        )

    def renamed_text(self, text: str) -> str:
        """Replace the names of regions and filters that are named after an author."""
        if not self.new_names:
            return text
        return self._old_names.sub(lambda found: self.new_names[found[0]], text)

    @cached_property
    def _old_names(self) -> re.Pattern[str]:
        longest_first = sorted(self.new_names, key=len, reverse=True)
        return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

    @cached_property
    def _compositions(self) -> list[str]:
        """The filters such as `a then cap(5)`, which only compose others and are not SQL."""
        return column(self._con, "select source from filter_definitions where kind = 'expression'")

    def _redacted(self, source: str) -> str:
        return source if source in self._compositions else self._redactor.redacted(source)

    def _names_to_replace(self) -> dict[str, str]:
        named_in, anonymous = self._authors.named_in, self._privacy.anonymous

        def holds_a_long_handle(name: str) -> bool:
            """The whole name does not count, since there may be an account called Montreal."""
            handles = named_in(name) - {name.lower()} if anonymous else set()
            return any(len(handle) >= _SHORTEST_IN_A_NAME for handle in handles)

        sizes = self._con.sql("select region, n_users from corpus_by_region").fetchall()
        regions = [
            name
            for name, n_users in sizes
            if (n_users < _FEWEST_AUTHORS and named_in(name)) or holds_a_long_handle(name)
        ]
        own = "select name, source from filter_definitions where not is_built_in order by name"
        filters = [
            name
            for name, sql in self._con.sql(own).fetchall()
            if (anonymous and named_in(name) & named_in(sql)) or holds_a_long_handle(name)
        ]
        return _numbered("region ", regions) | _numbered("filter_", filters)

    def _with_neutral_groups(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Number the groups of each discovery whose labels could name an author."""
        runs = "from internal.stamped_discoveries where group_by != 'region' and discovery_id in ?"
        for run in records(self._con, runs, [rows["discovery_id"].unique().to_list()]):
            if not self._may_name_authors(run["group_by"], run["group_names"]):
                continue
            labels = _numbered("group ", run["group_names"])
            others = ", ".join(new for old, new in labels.items() if old != run["focus"])
            labels.setdefault(run["controls"], others)
            is_own = pl.col("discovery_id") == run["discovery_id"]
            rows = rows.with_columns(
                pl.when(is_own).then(pl.col(name).replace(labels)).otherwise(name).alias(name)
                for name in {"focus", "controls", "group_name"} & set(rows.columns)
            )
        return rows

    def _may_name_authors(self, group_by: str, labels: list[str]) -> bool:
        """A label that the user gave to some authors may be a nickname, which no check can find."""
        if set(labels) <= {"true", "false"}:
            return False
        if self._redactor.singles_out_people(group_by):
            return True
        return any(map(self._authors.named_in, labels))


def _numbered(prefix: str, names: list[str]) -> dict[str, str]:
    return {name: f"{prefix}{number}" for number, name in enumerate(names, 1)}


def _without_mentions(text: pl.Expr) -> pl.Expr:
    """A link often leads to an author's own page. Under some profiles, a word may be either."""
    return text.str.replace_all(patterns.LINK, "[link]").str.replace_all(
        _MENTION, f"${{1}}{HIDDEN}"
    )
