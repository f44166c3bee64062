"""Storing and reading the vectors of models."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from canen_db.base.errors import CanenError
from canen_db.store.database import Connection
from canen_db.store.rows import insert_frame, insert_row, next_id, value

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


# The engine of vectors that were trained elsewhere.
IMPORTED = "imported"


@dataclass(frozen=True)
class Embedding:
    """A model's words, most frequent first, with their vectors and counts (0 if not known)."""

    words: list[str]
    counts: NDArray[np.int64]
    vectors: NDArray[np.float32]

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256("\n".join(self.words).encode())
        digest.update(np.ascontiguousarray(self.vectors, "<f4").data)
        return digest.hexdigest()[:32]

    def rows_shared_with(self, other: "Embedding") -> NDArray[np.int64]:
        """Return the rows of the words that both models know: in this model, then in the other."""
        there = np.fromiter(map(other.index.get, self.words, repeat(-1)), np.int64)
        return np.array([np.flatnonzero(there >= 0), there[there >= 0]])

    def rows(self, forms: Mapping[str, str]) -> dict[str, int]:
        """Return the row of each word whose form the model knows."""
        return {word: self.index[form] for word, form in forms.items() if form in self.index}

    def frequencies(self, forms: Mapping[str, str]) -> dict[str, float]:
        """Return the relative frequency of each word whose form the model knows."""
        total = int(self.counts.sum())
        return {word: int(self.counts[row]) / total for word, row in self.rows(forms).items()}

    def as_keyed_vectors(self) -> "KeyedVectors":
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(self.vectors.shape[1])
        keyed.add_vectors(self.words, self.vectors)
        if self.counts.any():
            keyed.expandos["count"] = self.counts.copy()
        return keyed


def read_embeddings(
    con: Connection, model_ids: Sequence[int], only: Iterable[str] | None = None
) -> dict[int, Embedding]:
    """Return each model's vectors: all of them, or those of the words in `only`."""
    with_models = "internal.runs inner join internal.embeddings using (content)"
    stored = dict(con.sql(f"select model_id, embedding_id from {with_models}").fetchall())
    wanted = None if only is None else pa.array(only, pa.string())
    embeddings = {}
    for model_id in model_ids:
        if model_id not in stored:
            raise no_such_model(model_id)
        table = _stored_rows(con, stored[model_id])
        is_wanted = None if wanted is None else pc.is_in(table["word"], wanted)
        embeddings[model_id] = _as_embedding(table, is_wanted)
    return embeddings


def read_content(con: Connection, content: str) -> list[Embedding]:
    """Return the model with this content, if it is stored. A joint model gives one per group."""
    if (embedding_id := find_content(con, content)) is None:
        return []
    table = _stored_rows(con, embedding_id)
    numbers = table["group_number"].fill_null(0)
    return [
        _as_embedding(table, pc.equal(numbers, number))
        for number in sorted(numbers.unique().to_pylist())
    ]


def find_content(con: Connection, content: str) -> int | None:
    """Return the embedding_id of the model with this content, if it is stored."""
    same = "select embedding_id from internal.embeddings where content = ?"
    embedding_id: int | None = value(con, same, [content])
    return embedding_id


def _stored_rows(con: Connection, embedding_id: int) -> pa.Table:
    # One query for each model, because with a list of ids DuckDB also unpacks other models' rows.
    return con.sql(f"from internal.vectors where embedding_id = {embedding_id:d}").to_arrow_table()


def _as_embedding(table: pa.Table, is_wanted: pa.ChunkedArray | None) -> Embedding:
    n_dimensions = len(table["vector"][0])
    if is_wanted is not None:
        table = table.filter(is_wanted)
    if np.any(np.diff(table["rank"].to_numpy()) < 0):
        table = table.sort_by("rank")
    vectors = table["vector"].combine_chunks().flatten().to_numpy().reshape(-1, n_dimensions)
    return Embedding(table["word"].to_pylist(), table["count"].fill_null(0).to_numpy(), vectors)


def read_phrases(con: Connection, model_id: int) -> pl.DataFrame:
    columns = "pass, first_word, second_word, count, score"
    sql = f"select {columns} from phrases where model_id = ? order by all"
    found: pl.DataFrame = con.sql(sql, params=[model_id]).pl()
    return found


def as_table(words: list[str], counts: object, vectors: NDArray[np.float32]) -> pa.Table:
    """Return one model's rows of internal.vectors."""
    return pa.table(
        {
            "rank": np.arange(1, len(vectors) + 1, dtype=np.int32),
            "word": words,
            "count": counts,
            "vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1]),
        }
    )


def store(
    con: Connection, content: str, vectors: pa.Table, phrases: pa.Table | None, **columns: object
) -> None:
    """Store a model, unless its content is stored already. `columns` go in internal.embeddings."""
    if find_content(con, content) is not None:
        return
    embedding_id = next_id(con, "embeddings", "embedding_id")
    insert_row(
        con,
        "embeddings",
        embedding_id=embedding_id,
        content=content,
        vocab_size=pc.max(vectors["rank"]).as_py(),
        trained_at=datetime.now(UTC).replace(tzinfo=None),
        **columns,
    )
    for table, rows in (("vectors", vectors), ("phrases", phrases)):
        if rows is not None:
            ids = pa.repeat(embedding_id, len(rows))
            insert_frame(con, table, rows.append_column("embedding_id", ids))


def no_such_model(model_id: int) -> CanenError:
    return CanenError(f"There is no model {model_id}. `canen model list` shows the models.")
