"""Keeping discoveries, and their models, which serve every focus among the same groups."""

import json
from collections.abc import Mapping

import numpy as np
import polars as pl
import pyarrow as pa

from canen_db.base.digests import stamp
from canen_db.compare.joint import Vectors
from canen_db.models import recipes
from canen_db.models.recipes import Recipe
from canen_db.store.database import Connection
from canen_db.store.rows import insert_frame, insert_row, next_id, value
from canen_db.store.sql_files import query

# A discovery replaces the one that agrees with it on these, whatever its revisions.
_KEY = ("filter", "group_by", "regions", "focus", "profile", "params", "seed", "min_uses")


def read_vectors(con: Connection, content: str, n_groups: int) -> Vectors | None:
    both = [content, stamp(content, "pooled")]
    own = "select word, vector from internal.vectors join internal.embeddings using (embedding_id) "
    own += "where content in ? order by group_number nulls first, rank"
    if not len(table := con.sql(own, params=[both]).to_arrow_table()):
        return None
    values = table["vector"].combine_chunks().flatten().to_numpy().reshape(len(table), -1)
    pooled, *by_group = np.split(values, 1 + n_groups)
    return Vectors(table["word"][: len(pooled)].to_pylist(), pooled, by_group)


def store_vectors(con: Connection, content: str, vectors: Vectors) -> None:
    if value(con, "select 1 from internal.embeddings where content = ?", [content]):
        return
    n_words, first = len(vectors.words), next_id(con, "embeddings", "embedding_id")
    for key, own in enumerate([stamp(content, "pooled"), content], first):
        insert_row(
            con, "embeddings", embedding_id=key, content=own, vocab_size=n_words, versions="{}"
        )
    for number, matrix in enumerate([vectors.pooled, *vectors.by_group]):
        rows = {
            "embedding_id": pa.repeat(first + bool(number), n_words),
            "group_number": pa.repeat(pa.scalar(number or None, pa.int32()), n_words),
            "rank": np.arange(1, n_words + 1),
            "word": vectors.words,
            "vector": pa.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1]),
        }
        insert_frame(con, "vectors", pa.table(rows))


def store(
    con: Connection,
    recipe: Recipe,
    about: Mapping[str, object],
    words: pl.DataFrame,
    examples: pl.DataFrame,
) -> int:
    """Store a discovery in the place of any like it, and return its id."""
    row = {k: json.dumps(v) if k in ("regions", "group_names") else v for k, v in about.items()}
    discovery_id = next_id(con, "discovery_runs", "discovery_id")
    same = " and ".join(f"{name} = ?" for name in _KEY)
    labels = {"profile": recipe.profile.name, "params": recipe.params.to_json()}
    con.execute(
        "delete from internal.discovery_runs where discovery_id in "
        f"(select discovery_id from internal.stamped_discoveries where {same})",
        [(row | labels)[name] for name in _KEY],
    )
    recipe_id = recipes.register(con, recipe)
    insert_row(con, "discovery_runs", discovery_id=discovery_id, recipe_id=recipe_id, **row)
    for table, rows in (("words", words), ("examples", examples.drop("typicality"))):
        numbered = rows.with_columns(discovery_id=discovery_id)
        insert_frame(
            con, f"discovered_{table}", numbered.to_arrow(compat_level=pl.CompatLevel.oldest())
        )
    con.execute(query("compare/delete_orphans"))
    con.execute(query("models/delete_orphans"))
    return discovery_id
