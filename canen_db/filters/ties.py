"""Whether an ORDER BY settles every tie that matters, as far as the query's text can show."""

from sqlglot import exp


def settles_rows(query: exp.Query) -> bool:
    """Whether a query's order decides what LIMIT or DISTINCT ON keeps."""
    order = query.args.get("order")
    if not isinstance(order, exp.Order):
        return False
    if any(isinstance(ordered.this, exp.Var) for ordered in order.expressions):  # ORDER BY ALL
        return True
    keys = _keys([ordered.this for ordered in order.expressions], query)
    # Rows that tie on everything selected cannot be told apart anyway.
    return _identify(keys, query) or all(_key(one.unalias()) in keys for one in query.selects)


def settles_window(window: exp.Window) -> bool:
    """Whether a window's order, which may stand in the WINDOW clause that it names, has no ties."""
    select = window.parent_select
    declared = (select.args.get("windows") or []) if select else []
    parts = [window, *(other for other in declared if other.name == window.alias)]
    orders = [part.args["order"] for part in parts if part.args.get("order")]
    keys = [ordered.this for order in orders for ordered in order.expressions]
    keys += [key for part in parts for key in part.args.get("partition_by") or []]
    return bool(select and orders and _identify(_keys(keys, select), select))


def names_a_tweet(key: exp.Expr) -> bool:
    """Whether a sort key is the tweet's id, a digest of it, or a tuple that holds it."""
    if isinstance(key, exp.Column):
        return key.name.lower() == "tweet_id"
    is_digest = isinstance(key, exp.MD5 | exp.SHA | exp.SHA2) or key.name.lower() == "draw"
    is_wrapper = isinstance(key, exp.Tuple | exp.Paren | exp.Ordered)
    return (is_digest or is_wrapper) and any(map(names_a_tweet, key.iter_expressions()))


def _key(expression: exp.Expr) -> str:
    if names_a_tweet(expression):
        return "tweet_id"
    return (
        expression.name.lower() if isinstance(expression, exp.Column) else expression.sql().lower()
    )


def _keys(expressions: list[exp.Expr], query: exp.Query) -> set[str]:
    """Spell keys in one way, whether they are given by name, alias or position."""
    selected = {str(i): one for i, one in enumerate(query.selects, start=1)}
    selected |= {one.alias.lower(): one for one in query.selects if one.alias}
    return {_key(selected.get(_key(key), key).unalias()) for key in expressions}


def _identify(keys: set[str], query: exp.Query) -> bool:
    """Whether no two of the rows that a query orders can agree on all these keys."""
    if "tweet_id" in keys:
        return True
    if group := query.args.get("group"):
        plain = [one for one in query.selects if not one.find(exp.AggFunc, exp.Window)]
        grouped = [one.unalias() for one in plain] if group.args.get("all") else group.expressions
        return _keys(grouped, query) <= keys
    source = _only_source(query)
    return source is not None and _identify(_keys(list(map(exp.column, keys)), source), source)


def _only_source(query: exp.Query) -> exp.Query | None:
    """Return the subquery or CTE that a query reads, if it reads just one."""
    source = query.args["from_"].this if query.args.get("from_") else None
    if source is None or query.args.get("joins"):
        return None
    if isinstance(source, exp.Subquery):
        return source.this if isinstance(source.this, exp.Query) else None
    ctes = [
        cte for cte in query.root().find_all(exp.CTE) if cte.alias.lower() == source.name.lower()
    ]
    is_recursive = any(cte.parent and cte.parent.args.get("recursive") for cte in ctes)
    enclosing = query.find_ancestor(exp.CTE)
    return (
        ctes[0].this if len(ctes) == 1 and not is_recursive and ctes[0] is not enclosing else None
    )
