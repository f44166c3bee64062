"""What a filter is made of, and which other filters it uses."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

import sqlglot
from sqlglot import exp

from canen_db.base.digests import stamp
from canen_db.base.errors import CanenError, unknown
from canen_db.filters import expressions
from canen_db.filters.expressions import Call, Named
from canen_db.store import sql_files
from canen_db.store.database import Connection

Kind = Literal["query", "condition", "expression", "form"]

# The stored stamp of a filter that `is_refused`. No result has it, so its models are stale.
REFUSED = "refused"

_MACRO = re.compile(r"^create or replace macro \w+\((.*)\) as table\n", re.MULTILINE)


@dataclass(frozen=True)
class Definition:
    name: str
    kind: Kind
    source: str
    is_built_in: bool = False
    # Whether an upgrade found that it does not pass this version's checks.
    is_refused: bool = field(default=False, compare=False)

    @property
    def stamp(self) -> str:
        return stamp(self.name, self.source)

    @property
    def query(self) -> str:
        """The SELECT of any kind but an expression. A form's has its parameters unbound."""
        if self.kind == "condition":
            return f"select * from tweets where (\n{self.source}\n)"
        return _MACRO.split(self.source)[-1] if self.kind == "form" else self.source

    @property
    def parameters(self) -> list[str]:
        """A form's parameters, each as `name` or `name := default`."""
        return _MACRO.split(self.source)[1].split(", ")

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})" if self.kind == "form" else self.name

    @property
    def description(self) -> str:
        """The opening comment, or else the start of the source."""
        first = self.source.partition("\n")[0]
        return first[2:].strip() if first.startswith("--") else " ".join(self.source.split())[:100]

    @property
    def needs(self) -> list[str]:
        """The columns without which a built-in filter cannot judge a tweet."""
        return self._declared("Needs")

    @property
    def trusts(self) -> list[str]:
        """The columns without which a built-in filter keeps a tweet unjudged."""
        return self._declared("Trusts")

    @property
    def reads(self) -> list[str]:
        """The rows of internal.input_stamps that a built-in filter depends on."""
        return self._declared("Reads")

    def _declared(self, what: str) -> list[str]:
        found = re.findall(rf"^-- {what}: (\w+)$", self.source, re.MULTILINE)
        return found if self.is_built_in else []

    def uses(self) -> list[Named | Call]:
        if self.kind == "expression":
            return expressions.leaves(expressions.parse(self.source))
        if self.reads:  # It calls the macros of that input, which are no filters.
            return []
        # A tweet's source, and when that was loaded, never change, so they need no stamp.
        plain = [Named("tweets"), Named("sources")] if self.is_built_in else [Named("tweets")]
        return [use for use in tables_read(parse_sql(self.query)) if use not in plain]


Definitions = Mapping[str, Definition]


def built_in() -> list[Definition]:
    return [
        Definition(name, "form" if _MACRO.search(text) else "query", text.strip(), is_built_in=True)
        for name, text in sql_files.folder("filters").items()
    ]


def stored(con: Connection) -> dict[str, Definition]:
    rows = con.execute(
        "select name, kind, source, is_built_in, stamp = ? from internal.filter_definitions",
        [REFUSED],
    )
    return {row[0]: Definition(*row) for row in rows.fetchall()}


@cache
def parse_sql(query: str) -> exp.Expr:
    """Return the syntax tree. It is shared between callers: copy it before changing it."""
    return sqlglot.parse_one(query, read="duckdb")


def is_cte(table: exp.Table) -> bool:
    """Whether a table's name is bound by a WITH that is in scope where it stands."""
    inner: exp.Expr = table
    while not table.db and (outer := inner.parent):
        visible = outer.ctes if isinstance(outer, exp.Query) else []
        if isinstance(outer, exp.With):
            visible = outer.expressions[: (inner.index or 0) + outer.recursive]
        elif isinstance(inner, exp.With):
            visible = []
        if table.name.lower() in (cte.alias.lower() for cte in visible):
            return True
        inner = outer
    return False


def tables_read(tree: exp.Expr) -> list[Named | Call]:
    """Return the relations that a query reads, other than its own CTEs and ranges of numbers."""
    read: list[Named | Call] = []
    for table in tree.find_all(exp.Table):
        if isinstance(call := table.this, exp.Anonymous):
            arguments = tuple(argument.sql("duckdb") for argument in call.expressions)
            read.append(Call(call.name.lower(), arguments))
        elif isinstance(call, exp.Func) and not isinstance(call, exp.GenerateSeries):
            read.append(Call(call.sql("duckdb").partition("(")[0].lower(), ()))
        elif isinstance(call, exp.Identifier) and not is_cte(table):
            read.append(Named(table.name.lower()))
    return read


def resolve(use: Named | Call, definitions: Definitions) -> Definition:
    """Return the definition behind a name or a call."""
    definition = definitions.get(use.name)
    if use.name == expressions.GENERAL:
        raise CanenError(
            "General text is no tweet, so a filter cannot choose it. To train on it, give "
            "'general' alone, or add it last, as in 'cap_100 + general'."
        )
    if definition is None:
        raise unknown("filter", use.name, definitions)
    if isinstance(use, Call) and definition.kind != "form":
        raise CanenError(f"The filter '{use.name}' takes no values. Write it without parentheses.")
    if definition.kind == "form":
        bind(use, definition)
    return definition


def bind(use: Named | Call, form: Definition) -> dict[str, str]:
    """Return the value that a call gives each of a form's parameters."""
    declared = [parameter.partition(" := ") for parameter in form.parameters]
    required = [name for name, _, default in declared if not default]
    optional = {name: default for name, _, default in declared if default}
    arguments = use.arguments if isinstance(use, Call) else ()
    named = dict(argument.split(" := ", 1) for argument in arguments if " := " in argument)
    positional = [argument for argument in arguments if " := " not in argument]
    if len(positional) != len(required) or not named.keys() <= optional.keys():
        raise CanenError(f"'{use}' does not fit the form {form.signature}. {form.description}")
    return dict(zip(required, positional, strict=True)) | optional | named


def closure(uses: Iterable[Named | Call], definitions: Definitions) -> list[Definition]:
    """Return every definition that is used, directly or not, refusing a circle of them."""
    found: dict[str, Definition] = {}

    def visit(use: Named | Call, path: list[str]) -> None:
        if use.name in path:
            circle = " -> ".join([*path[path.index(use.name) :], use.name])
            raise CanenError(f"The filter is circular: {circle}. A filter cannot use itself.")
        definition = resolve(use, definitions)
        if use.name not in found:
            found[use.name] = definition
            for inner in definition.uses():
                visit(inner, [*path, use.name])

    for use in uses:
        visit(use, [])
    return list(found.values())
