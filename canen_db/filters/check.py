"""Refusing SQL that is not one read-only, repeatable choice of tweets.

DuckDB judges the syntax, and sqlglot's tree shows what the query reads and calls.
"""

import re
from collections.abc import Collection

import duckdb
from sqlglot import exp
from sqlglot.errors import SqlglotError

from canen_db.base.errors import CanenError, first_line, unknown
from canen_db.base.wording import listed
from canen_db.filters import ties
from canen_db.filters.definitions import Definition, Definitions, parse_sql, tables_read
from canen_db.store import built_in_objects
from canen_db.store.database import Connection
from canen_db.store.rows import column

_TO_DRAW = (
    "For a random choice use sample(0.1), cap(100) or draw('a purpose', run_seed(), tweet_id)."
)
_TO_FIX_TIME = "Write the date itself, as in DATE '2020-01-01'."
_TO_ORDER = "Use min, max or an exact quantile, or add ORDER BY ending in tweet_id."

# Functions whose value can differ between runs, machines or versions of DuckDB.
_UNREPEATABLE = {
    r"random|setseed|.*uuid.*|hash": _TO_DRAW,
    r"now|today|ago|(get_)?current_(local)?(date|time|timestamp)|localtime(stamp)?"
    r"|transaction_timestamp|pg_\w+_time": _TO_FIX_TIME,
    r"any_value|arbitrary|mode|approx_\w+|reservoir_\w+": _TO_ORDER,
    r"nextval|currval|setval|getvariable|getenv|current_\w+|txid_current|version|\w*sleep\w*|write_log"
    r"|stats": "A filter can depend only on the tweets.",
    r"noise_(level|line)|is_noise": "Use without_noise, and adjust it with `canen noise`.",
}
# Functions that pick among rows in the order that they come, unless that order is given.
_ORDER_MATTERS = re.compile(
    r"row_number|ntile|lag|lead|(first|last|nth)_value|first|last|list|array_agg|string_agg|listagg"
    r"|group_concat|json_group_array"
)
_TIES_MATTER = re.compile(r"arg_?(min|max)\w*|(min|max)_by")


def check(con: Connection, definition: Definition, definitions: Definitions) -> None:
    """Check a query or a condition, short of running it."""
    _check_one_select(con, definition)
    try:
        tree = parse_sql(definition.query)
    except SqlglotError as error:
        raise CanenError(
            f"The filter uses syntax that cannot be checked ({first_line(error)}). "
            "Write that part in plainer SQL."
        ) from error
    if not isinstance(tree, exp.Query) or tree.find(exp.DML, exp.DDL, exp.Summarize, exp.Describe):
        raise _not_a_select("this is not one")
    _check_tables(con, tree, definitions)
    check_usable(con, [definition])
    _check_functions(tree)
    _check_load_order(tree)
    _check_row_choices(tree)
    _check_columns(tree, tweet_columns(con))


def check_usable(con: Connection, used: Collection[Definition]) -> None:
    """Refuse filters that use a macro or type of the user's, or that an upgrade has refused.

    Nothing stamps a user's macro, so it could change without making any model stale.
    """
    queries = [definition.query for definition in used if definition.kind != "expression"]
    # The user may also have replaced the macro of a general form.
    queries += [f"from {form.name}()" for form in used if form.kind == "form"]
    if names := built_in_objects.users_names_in(con, queries):
        raise CanenError(
            f"A filter cannot use a macro or type of your own ({listed(names)}), which could "
            "change unnoticed. Write its SQL into the filter, or save it as another filter and "
            "name that. If yours has the name of a built-in function, drop it."
        )
    if refused := [definition.name for definition in used if definition.is_refused]:
        raise CanenError(
            f"The filter '{refused[0]}' did not pass the checks when the database was upgraded. "
            "Add it again with --replace."
        )


def is_usable(con: Connection, definition: Definition) -> bool:
    try:
        check_usable(con, [definition])
    except CanenError:
        return False
    return True


def tweet_columns(con: Connection) -> list[str]:
    return list(con.sql("from main.tweets").columns)


def wrong_column(con: Connection, error: duckdb.Error, filters: Definitions) -> str | None:
    """If the error is over a column that tweets do not have, say what may have been meant."""
    missing = re.search(r'(?:column (?:named )?|Column )"(\w+)"', first_line(error))
    if not missing or (name := missing[1]) in (columns := tweet_columns(con)):
        return None
    if name.lower() in filters:
        return (
            f"'{name}' is a filter, not a column. Write SELECT * FROM {name} WHERE ..., or compose "
            "filters with & and then."
        )
    return (
        f"{unknown('column', name, columns)} A file's other columns are in extra, as in "
        f"extra ->> '{name}', and a text value takes single quotes."
    )


def _not_a_select(finding: str) -> CanenError:
    return CanenError(
        f"A filter is one read-only SELECT over tweets, or a condition, and {finding}."
    )


def _check_one_select(con: Connection, definition: Definition) -> None:
    if ";" in definition.source and definition.kind == "condition":
        # Seen inside its parentheses, a second statement would pass for a syntax error.
        _one_statement(con, f"select 1 where {definition.source}")
    statement = _one_statement(con, definition.query)
    if statement.type != duckdb.StatementType.SELECT:
        raise _not_a_select(f"this is {statement.type.name}")


def _one_statement(con: Connection, sql: str) -> duckdb.Statement:
    try:
        statements = con.extract_statements(sql)
    except duckdb.Error as error:
        raise CanenError(f"The filter has a syntax error. {error}") from error
    if len(statements) != 1:
        raise _not_a_select(f"this is {len(statements)} statements")
    return statements[0]


def _check_tables(con: Connection, tree: exp.Query, definitions: Definitions) -> None:
    for cte in tree.find_all(exp.CTE):
        if re.fullmatch(r"tweets|current_seed|filter_step_\d+", cte.alias.lower()):
            raise CanenError(f"A filter cannot name a CTE '{cte.alias}'. Give it another name.")
    for table in tree.find_all(exp.Table):
        allowed = "filters" if isinstance(table.this, exp.Identifier) else "main"
        qualified = table.catalog or table.db.lower() not in ("", allowed)
        if qualified or (table.db and table.name.lower() == "tweets"):
            raise CanenError(
                f"A filter cannot read {exp.table_name(table) or table.sql('duckdb')}. Write plain "
                "`tweets`, so that `then` can stand other tweets in its place, or a filter's name."
            )
    read = tables_read(tree)
    if not read:
        raise _not_a_select("this does not read tweets")
    if not (strangers := [use for use in read if use.name not in (*definitions, "tweets")]):
        return
    others = column(
        con,
        "select table_name from information_schema.tables where table_name != 'tweets' union "
        "select function_name from duckdb_functions() where function_type like 'table%'",
    )
    for use in strangers:
        if use.name in others or re.search(r"[./\\]", use.name):
            raise CanenError(
                f"A filter reads only tweets and other filters, not '{use.name}', which could "
                "change unnoticed. Write the values into the filter, as in user_id IN ('1', '2')."
            )


def _function_name(call: exp.Func) -> str:
    if isinstance(call, exp.Anonymous):
        return call.name.lower()
    return re.split(r"\W", call.sql("duckdb"), maxsplit=1)[0].lower()


def _not_repeatable(what: str, remedy: str) -> CanenError:
    return CanenError(f"The filter is not repeatable: {what} can differ from run to run. {remedy}")


def _check_functions(tree: exp.Query) -> None:
    for call in tree.find_all(exp.Func):
        if isinstance(call, exp.Binary):
            continue
        name = _function_name(call)
        for pattern, remedy in _UNREPEATABLE.items():
            if re.fullmatch(pattern, name):
                raise _not_repeatable(f"{name}()", remedy)
        if name == "age" and len(call.expressions) == 1:
            raise _not_repeatable("age() of one time", _TO_FIX_TIME)
        if _TIES_MATTER.fullmatch(name):
            by = call.args.get("expression") or call.expressions[-1]
            if not ties.names_a_tweet(by):
                raise _not_repeatable(f"{name}() among ties", "Rank by (your key, tweet_id).")
        if _ORDER_MATTERS.fullmatch(name):
            window = call.find_ancestor(exp.Window, exp.Select)
            order = call.find(exp.Order)
            by_window = isinstance(window, exp.Window) and ties.settles_window(window)
            if not by_window and not (order and any(map(ties.names_a_tweet, order.expressions))):
                raise _not_repeatable(
                    f"{name}() among tied or unordered rows", "End its ORDER BY with tweet_id."
                )


def _check_load_order(tree: exp.Query) -> None:
    for key in tree.find_all(exp.Column):
        user = key.parent
        is_match = isinstance(user, exp.EQ | exp.NEQ) and not user.find(exp.Literal)
        is_member = isinstance(user, exp.In) and not user.expressions
        is_passed = isinstance(user, exp.Select | exp.Count | exp.Distinct | exp.Group | exp.Is)
        if key.name.lower() == "tweet_key" and not (is_match or is_member or is_passed):
            raise _not_repeatable(
                "tweet_key, which follows the order of loading,",
                "Use it only to join, and tweet_id for all else.",
            )


def _check_row_choices(tree: exp.Query) -> None:
    if tree.find(exp.TableSample):
        raise _not_repeatable("SAMPLE", _TO_DRAW)
    if any(join.method == "POSITIONAL" for join in tree.find_all(exp.Join)):
        raise _not_repeatable("a POSITIONAL JOIN", "Join on tweet_key.")
    for spec in tree.find_all(exp.WindowSpec):
        window = spec.parent
        by_rows = str(spec.args.get("kind")).lower() == "rows"
        if by_rows and isinstance(window, exp.Window) and not ties.settles_window(window):
            raise _not_repeatable("a ROWS frame among ties", "End its ORDER BY with tweet_id.")
    for query in tree.find_all(exp.Query):
        distinct = query.args.get("distinct")
        clauses = {
            "LIMIT": query.args.get("limit"),
            "OFFSET": query.args.get("offset"),
            "DISTINCT ON": isinstance(distinct, exp.Distinct) and distinct.args.get("on"),
        }
        for name, clause in clauses.items():
            is_test = isinstance(query.parent, exp.Exists)
            if clause and not is_test and not ties.settles_rows(query):
                raise _not_repeatable(
                    f"the rows that {name} keeps",
                    f"Add an ORDER BY that ends with tweet_id or the GROUP BY keys. {_TO_DRAW}",
                )


def _check_columns(tree: exp.Query, columns: list[str]) -> None:
    """A changed column would be ignored, since only the choice of tweets is taken from a filter."""
    replaced = [
        alias for star in tree.find_all(exp.Star) for alias in star.args.get("replace") or []
    ]
    for alias in [*replaced, *tree.selects]:
        name = alias.alias.lower()
        is_itself = isinstance(alias.this, exp.Column) and alias.this.name.lower() == name
        if name in columns and not is_itself:
            raise CanenError(
                f"A filter chooses tweets and cannot change them, but this one sets '{name}'. "
                "Select the tweets as they are: SELECT * FROM tweets WHERE ..."
            )
