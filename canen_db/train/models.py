"""Reading stored models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from canen_db.errors import CanenError
from canen_db.store.database import Connection, Database, records

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


@dataclass(frozen=True)
class Embedding:
    """A model's words, most frequent first, with the count and the vector of each."""

    words: list[str]
    counts: NDArray[np.int64]
    vectors: NDArray[np.float32]

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def rows(self, forms: Mapping[str, str]) -> dict[str, int]:
        """Return the row of each word whose form the model knows."""
        return {word: self.index[form] for word, form in forms.items() if form in self.index}


@dataclass(frozen=True)
class Model:
    """A row of `models`. Its vectors are read from the database when `wv` is first used."""

    model_id: int
    filter: str
    region: str
    profile: str
    engine: str
    seed: int
    n_users: int
    n_tweets: int
    n_tokens: int
    vocab_size: int
    seconds: float
    params: dict[str, Any] = field(repr=False)
    _db: Database = field(repr=False, compare=False)

    @cached_property
    def wv(self) -> "KeyedVectors":
        from gensim.models import KeyedVectors

        with self._db.read() as con:
            embedding = read_embedding(con, self.model_id)
        wv = KeyedVectors(embedding.vectors.shape[1])
        wv.add_vectors(embedding.words, embedding.vectors)
        wv.expandos["count"] = embedding.counts.copy()
        return wv


def read_models(db: Database, model_ids: Sequence[int]) -> list[Model]:
    names = ", ".join(f'"{one.name}"' for one in fields(Model)[:-1])
    with db.read() as con:
        rows = records(con, f"select {names} from models where model_id in ?", [model_ids])
    found = {row["model_id"]: Model(**row, _db=db) for row in rows}
    for model_id in model_ids:
        if model_id not in found:
            raise CanenError(f"There is no model {model_id}. The table `models` lists them.")
    return [found[model_id] for model_id in model_ids]


def read_embedding(con: Connection, model_id: int) -> Embedding:
    table = con.sql(
        "select word, count, vector from vectors where model_id = ? order by rank",
        params=[model_id],
    ).to_arrow_table()
    vectors = table["vector"].combine_chunks().flatten().to_numpy().reshape(len(table), -1)
    return Embedding(table["word"].to_pylist(), table["count"].to_numpy(), vectors)
