"""Storing a discovery's ranking and its examples."""

import json
from collections.abc import Mapping

import polars as pl

from canen_db.models import recipes, runs
from canen_db.models.recipes import Recipe
from canen_db.store.database import Connection
from canen_db.store.rows import column, insert_frame, insert_row, next_id

# A discovery replaces an earlier one that agrees with it on these, whatever its revisions.
_KEY = ("filter", "group_by", "regions", "focus", "profile", "params", "seed", "min_uses")
_JSON_COLUMNS = ("regions", "group_names")


def store(
    con: Connection,
    recipe: Recipe,
    columns: Mapping[str, object],
    words: pl.DataFrame,
    examples: pl.DataFrame,
) -> int:
    """Store a discovery and return its id. `columns` are those of internal.discovery_runs."""
    row = {**columns, **{name: json.dumps(columns[name]) for name in _JSON_COLUMNS}}
    key = row | {"profile": recipe.profile.name, "params": recipe.params.to_json()}
    same = " and ".join(f"{name} = ?" for name in _KEY)
    earlier = f"select discovery_id from internal.stamped_discoveries where {same}"
    replaced = column(con, earlier, [key[name] for name in _KEY])
    discovery_id = next_id(con, "discovery_runs", "discovery_id")
    recipe_id = recipes.register(con, recipe)
    insert_row(con, "discovery_runs", discovery_id=discovery_id, recipe_id=recipe_id, **row)
    for table, rows in (("words", words), ("examples", examples.drop("typicality"))):
        numbered = rows.with_columns(discovery_id=discovery_id)
        insert_frame(
            con, f"discovered_{table}", numbered.to_arrow(compat_level=pl.CompatLevel.oldest())
        )
    if replaced:
        runs.delete(con, model_ids=[], discovery_ids=replaced)
    return discovery_id
