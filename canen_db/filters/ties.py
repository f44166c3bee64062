"""Proving from a query's text that an ORDER BY has no ties. Without a proof, the answer is no."""

from sqlglot import exp


def has_total_order(query: exp.Query) -> bool:
    """Whether a query's ORDER BY determines which rows LIMIT or DISTINCT ON keeps."""
    order = query.args.get("order")
    if not isinstance(order, exp.Order):
        return False
    if any(isinstance(ordered.this, exp.Var) for ordered in order.expressions):  # ORDER BY ALL
        return True
    keys = _canonical_keys([ordered.this for ordered in order.expressions], query)
    # Rows that tie on every selected column are identical, so their order does not matter.
    selected = {_canonical_key(item.unalias()) for item in query.selects}
    return _are_unique(keys, query) or selected <= keys


def window_has_total_order(window: exp.Window) -> bool:
    """Whether a window's order has no ties. The order may be in a named WINDOW clause."""
    select = window.parent_select
    declared = (select.args.get("windows") or []) if select else []
    parts = [window, *(other for other in declared if other.name == window.alias)]
    orders = [part.args["order"] for part in parts if part.args.get("order")]
    keys = [ordered.this for order in orders for ordered in order.expressions]
    keys += [key for part in parts for key in part.args.get("partition_by") or []]
    return bool(select and orders and _are_unique(_canonical_keys(keys, select), select))


def identifies_tweet(key: exp.Expr) -> bool:
    """Whether a sort key is the tweet's id, a digest of it, or a tuple that contains it."""
    if isinstance(key, exp.Column):
        return key.name.lower() == "tweet_id"
    is_digest = isinstance(key, exp.MD5 | exp.SHA | exp.SHA2) or key.name.lower() == "draw"
    is_wrapper = isinstance(key, exp.Tuple | exp.Paren | exp.Ordered)
    return (is_digest or is_wrapper) and any(map(identifies_tweet, key.iter_expressions()))


def _canonical_key(expression: exp.Expr) -> str:
    if identifies_tweet(expression):
        return "tweet_id"
    return (expression.name if isinstance(expression, exp.Column) else expression.sql()).lower()


def _canonical_keys(expressions: list[exp.Expr], query: exp.Query) -> set[str]:
    """Return the same text for a key whether it is given by name, by alias or by position."""
    selected = {str(position): item for position, item in enumerate(query.selects, start=1)}
    selected |= {item.alias.lower(): item for item in query.selects if item.alias}
    return {_canonical_key(selected.get(_canonical_key(key), key).unalias()) for key in expressions}


def _are_unique(keys: set[str], query: exp.Query) -> bool:
    """Whether these keys together identify a row among those that the query orders."""
    if "tweet_id" in keys:
        return True
    if group := query.args.get("group"):
        plain = [item.unalias() for item in query.selects if not item.find(exp.AggFunc, exp.Window)]
        return _canonical_keys(plain if group.args.get("all") else group.expressions, query) <= keys
    if (source := _only_source(query)) is None:
        return False
    return _are_unique(_canonical_keys(list(map(exp.column, keys)), source), source)


def _only_source(query: exp.Query) -> exp.Query | None:
    """Return the subquery or CTE that a query reads, if it reads just one."""
    source = query.args["from_"].this if query.args.get("from_") else None
    if source is None or query.args.get("joins"):
        return None
    if isinstance(source, exp.Subquery):
        return source.this if isinstance(source.this, exp.Query) else None
    name = source.name.lower()
    ctes = [cte for cte in query.root().find_all(exp.CTE) if cte.alias.lower() == name]
    if len(ctes) != 1 or ctes[0] is query.find_ancestor(exp.CTE):
        return None
    is_recursive = ctes[0].parent and ctes[0].parent.args.get("recursive")
    return None if is_recursive else ctes[0].this
