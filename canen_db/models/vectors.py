"""Reading stored models."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from canen_db.base.displayable import Displayable
from canen_db.base.errors import CanenError
from canen_db.store.database import Connection, Database
from canen_db.store.rows import records
from canen_db.store.sql_files import query

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


# The engine of vectors that were trained elsewhere.
IMPORTED = "imported"


@dataclass(frozen=True)
class Embedding:
    """A model's words, most frequent first, with the vector of each and its count, or else 0."""

    words: list[str]
    counts: NDArray[np.int64]
    vectors: NDArray[np.float32]

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def lengths(self) -> NDArray[np.float64]:
        """The length of each vector, or 1 for one of zeros."""
        lengths = np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors, dtype=np.float64))
        return np.where(lengths > 0, lengths, 1)

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256("\n".join(self.words).encode())
        digest.update(np.ascontiguousarray(self.vectors, "<f4").data)
        return digest.hexdigest()[:32]

    def rows_shared_with(self, other: "Embedding") -> NDArray[np.int64]:
        """Return the rows, here and there, of the words that both models know."""
        there = np.fromiter(map(other.index.get, self.words, repeat(-1)), np.int64)
        return np.array([np.flatnonzero(there >= 0), there[there >= 0]])

    def rows(self, forms: Mapping[str, str]) -> dict[str, int]:
        """Return the row of each word whose form the model knows."""
        return {word: self.index[form] for word, form in forms.items() if form in self.index}

    def frequencies(self, forms: Mapping[str, str]) -> dict[str, float]:
        """Return those words' shares of all the tokens that the model counted."""
        total = int(self.counts.sum())
        return {word: int(self.counts[row]) / total for word, row in self.rows(forms).items()}


@dataclass(frozen=True)
class Model(Displayable):
    """A row of `models`. Its vectors are read from the database when `wv` is first used."""

    model_id: int
    filter: str
    region: str
    profile: str
    engine: str
    seed: int
    # What is not known of imported vectors is None.
    n_users: int | None
    n_tweets: int | None
    n_documents: int | None
    n_tokens: int | None
    vocab_size: int
    seconds: float | None
    is_control: bool
    params: dict[str, Any] = field(repr=False)
    _db: Database = field(repr=False, compare=False)

    @cached_property
    def wv(self) -> "KeyedVectors":
        from gensim.models import KeyedVectors

        with self._db.read() as con:
            embedding = read_embeddings(con, [self.model_id])[self.model_id]
        wv = KeyedVectors(embedding.vectors.shape[1])
        wv.add_vectors(embedding.words, embedding.vectors)
        if self.n_tokens is not None:
            wv.expandos["count"] = embedding.counts.copy()
        return wv


def read_models(db: Database, model_ids: Sequence[int]) -> list[Model]:
    names = ", ".join(f'"{one.name}"' for one in fields(Model)[:-1])
    with db.read() as con:
        rows = records(con, f"select {names} from models where model_id in ?", [model_ids])
    found = {row["model_id"]: Model(**row, _db=db) for row in rows}
    for model_id in model_ids:
        if model_id not in found:
            raise _no_model(model_id)
    return [found[model_id] for model_id in model_ids]


def read_embeddings(
    con: Connection, model_ids: Sequence[int], only: Iterable[str] | None = None
) -> dict[int, Embedding]:
    """Return each model's words, or those of them that are among `only`."""
    found = con.execute(query("models/embedding_ids"), [model_ids]).fetchall()
    stored = {model_id: (key, n_dimensions) for model_id, key, n_dimensions in found}
    for model_id in model_ids:
        if model_id not in stored:
            raise _no_model(model_id)
    wanted = None if only is None else pa.array(only, pa.string())
    return {model_id: _embedding(con, *stored[model_id], wanted) for model_id in model_ids}


def _embedding(
    con: Connection, embedding_id: int, n_dimensions: int, only: pa.Array | None
) -> Embedding:
    # One model a query: given a list of ids, DuckDB unpacks the vectors of their neighbours too.
    own = f"from internal.vectors where embedding_id = {embedding_id:d}"
    table = con.sql(own).to_arrow_table()
    if only is not None:
        table = table.filter(pc.is_in(table["word"], only))
    if np.any(np.diff(table["rank"].to_numpy()) < 0):
        table = table.sort_by("rank")
    vectors = table["vector"].combine_chunks().flatten().to_numpy().reshape(-1, n_dimensions)
    return Embedding(table["word"].to_pylist(), table["count"].fill_null(0).to_numpy(), vectors)


def read_phrases(con: Connection, model_id: int) -> pl.DataFrame:
    columns = "pass, first_word, second_word, count, score"
    own = f"select {columns} from phrases where model_id = ? order by all"
    found: pl.DataFrame = con.sql(own, params=[model_id]).pl()
    return found


def as_table(words: list[str], counts: object, vectors: NDArray[np.float32]) -> pa.Table:
    """Return the rows of `vectors` for one model."""
    return pa.table(
        {
            "rank": np.arange(1, len(vectors) + 1, dtype=np.int32),
            "word": words,
            "count": counts,
            "vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1]),
        }
    )


def _no_model(model_id: int) -> CanenError:
    return CanenError(f"There is no model {model_id}. The table `models` lists them.")
