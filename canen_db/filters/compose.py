"""Turning a filter expression into one SQL query.

The query is a chain of CTEs, a step for each filter. A step judges the tweets of its input, which
it sees under the name `tweets`: that is all there is to `then`. A user's SQL is pasted in as it was
written, never regenerated, so that it means here what it means to DuckDB.
"""

from dataclasses import dataclass, replace
from textwrap import indent

import sqlglot
from sqlglot import exp

from canen_db.filters import expressions
from canen_db.filters.definitions import (
    Definition,
    Definitions,
    bind,
    closure,
    is_cte,
    parse_sql,
    resolve,
)
from canen_db.filters.expressions import GENERAL, Both, Call, Expression, Named, Then
from canen_db.store.database import Connection
from canen_db.store.rows import column


@dataclass(frozen=True)
class Selection:
    # The expression, spelled in the standard way.
    name: str
    sql: str
    # Every definition that it uses.
    definitions: list[Definition]
    # A query for the cut-offs of each step that has a CTE of that name.
    cutoffs: dict[str, str]
    # For `a & b & c`, each of the three, and for `a + general`, a. Otherwise none.
    sides: list["Selection"]
    # Whether a model of it reads the general text, and whether it reads any tweets.
    has_general: bool = False
    has_tweets: bool = True

    @property
    def can_have_control(self) -> bool:
        """A sample of the size of no tweets, or of all, is no other selection."""
        return self.has_tweets and self.name.partition(" + ")[0] != "all_tweets"

    @property
    def inputs(self) -> list[str]:
        """What it depends on besides the tweets and its definitions."""
        read = {name for definition in self.definitions for name in definition.reads}
        return [*read, *[GENERAL] * self.has_general]

    @property
    def is_random(self) -> bool:
        """Whether another seed could select other tweets."""
        return any("_seed" in definition.source.lower() for definition in self.definitions)

    def reads_general(self, keeps_a_tweet: bool) -> bool:
        """If `a` is empty then so is `a + general`, or it would be `general` by another name."""
        return self.has_general and (keeps_a_tweet or not self.has_tweets)

    def stamps(self, con: Connection) -> list[str]:
        """Return its stamps. Take them under the same lock as its tweets."""
        stamps = [definition.stamp for definition in self.definitions]
        if self.inputs:
            of_inputs = "select stamp from internal.input_stamps where input in ?"
            stamps += column(con, of_inputs, [self.inputs])
        return sorted(stamps)


def compose_mix(text: str, definitions: Definitions, seed: int = 0) -> Selection:
    """Compose what a model is to be trained on, which may have the general text in it."""
    mix = expressions.parse_mix(text)
    if mix.tweets is None:
        none = "select * from main.tweets where false"
        return Selection(str(mix), none, [], {}, [], has_general=True, has_tweets=False)
    tweets = compose(str(mix.tweets), definitions, seed)
    if not mix.has_general:
        return tweets
    return replace(tweets, name=str(mix), sides=tweets.sides or [tweets], has_general=True)


def compose(text: str, definitions: Definitions, seed: int = 0) -> Selection:
    expression = expressions.parse(text)
    used = closure(expressions.leaves(expression), definitions)
    chain = _Chain(definitions, seed)
    last = chain.add(expression, "tweets")
    sides = expressions.sides(expression) if isinstance(expression, Both) else []
    return Selection(
        str(expression),
        chain.query(f"select * from {last}"),
        used,
        chain.cutoffs,
        [compose(str(side), definitions, seed) for side in sides],
    )


class _Chain:
    def __init__(self, definitions: Definitions, seed: int) -> None:
        self._definitions = definitions
        # Without `not materialized`, DuckDB would copy the corpus wherever a CTE is read twice.
        self._ctes = [
            "tweets as not materialized (select * from main.tweets)",
            f"current_seed as (select {seed:d} as run_seed)",
        ]
        self._steps: dict[tuple[Expression, str], str] = {}
        self._titles: dict[str, str] = {}
        self.cutoffs: dict[str, str] = {}

    def query(self, select: str) -> str:
        return "with\n" + ",\n".join(self._ctes) + "\n" + select

    def add(self, expression: Expression, source: str) -> str:
        """Add the steps that judge an expression on `source`, and return the last one's name."""
        if (expression, source) not in self._steps:
            step = self._steps[expression, source] = self._add(expression, source)
            self._titles.setdefault(step, self._title(expression, source))
        return self._steps[expression, source]

    def _title(self, expression: Expression, source: str) -> str:
        return (
            f"{self._titles[source]} then {expression}"
            if source in self._titles
            else str(expression)
        )

    def _add(self, expression: Expression, source: str) -> str:
        if isinstance(expression, Then):
            return self.add(expression.right, self.add(expression.left, source))
        if isinstance(expression, Both):
            left, right = self.add(expression.left, source), self.add(expression.right, source)
            return self._step(_among(left, right))
        definition = resolve(expression, self._definitions)
        if definition.kind == "expression":
            return self.add(expressions.parse(definition.source), source)

        steps = {use: self.add(use, source) for use in definition.uses() if isinstance(use, Named)}
        calls = [use for use in definition.uses() if isinstance(use, Call)]
        for use in dict.fromkeys([expression, *calls]):
            self._note_cutoffs(use, source, steps)
        if isinstance(expression, Call):
            return self._step(_on(source, f"select * from main.{expression}"))
        select = _redirect(definition.query, steps)
        if definition.kind == "query" and not definition.is_built_in:
            # A join may repeat a tweet or add columns. Only which tweets came back counts.
            select = _among("tweets", f"(\n{select}\n)")
        return self._step(_on(source, select), verbatim=not definition.is_built_in)

    def _step(self, select: str, verbatim: bool = False) -> str:
        # Indenting a user's SQL would change any string in it that spans lines.
        body = select if verbatim else indent(select, "    ")
        name = f"filter_step_{len(self._ctes) - 1}"
        self._ctes.append(f"{name} as not materialized (\n{body}\n)")
        return name

    def _note_cutoffs(self, use: Named | Call, source: str, steps: dict[Named, str]) -> None:
        definition = resolve(use, self._definitions)
        tree = parse_sql(_redirect(definition.query, steps))
        if not isinstance(tree, exp.Query) or "cutoffs" not in (cte.alias for cte in tree.ctes):
            return
        select = sqlglot.select("*").from_("cutoffs")
        select.set("with_", tree.args["with_"].copy())
        values = bind(use, definition) if definition.kind == "form" else {}
        for name in list(select.find_all(exp.Column)):
            if name.name in values:
                name.replace(parse_sql(f"({values[name.name]})").copy())
        cutoffs = _on(source, select.sql("duckdb"))
        self.cutoffs[self._title(use, source)] = self.query(f"select * from (\n{cutoffs}\n)")


def _among(rows: str, others: str) -> str:
    return f"select * from {rows} where tweet_key in (select tweet_key from {others})"


def _on(source: str, select: str) -> str:
    if source == "tweets":
        return select
    return f"with tweets as not materialized (select * from {source})\nselect * from (\n{select}\n)"


def _redirect(query: str, steps: dict[Named, str]) -> str:
    """Point the filters that a query names at their steps, and its macros at `main`.

    A view in the schema `filters` of an attached database finds a macro only by its full name.
    """
    tree = parse_sql(query)
    edits: list[tuple[int, int, str]] = []
    for table in tree.find_all(exp.Table):
        step = steps.get(Named(table.name.lower()))
        if step and isinstance(table.this, exp.Identifier) and not is_cte(table):
            alias = "" if table.alias else f' as "{table.name}"'
            edits.append((table.parts[0].meta["start"], table.this.meta["end"] + 1, step + alias))
    for call in tree.find_all(exp.Anonymous):
        is_form = isinstance(call.parent, exp.Table) and not call.parent.db
        is_draw = call.name.lower() in ("draw", "run_seed") and not isinstance(call.parent, exp.Dot)
        if is_form or is_draw:
            edits.append((call.meta["start"], call.meta["start"], "main."))
    for start, end, replacement in sorted(edits, reverse=True):
        query = query[:start] + replacement + query[end:]
    return query
