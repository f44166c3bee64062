"""A stored model, as users get it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

from canen_db.base.displayable import Displayable
from canen_db.models.vectors import no_such_model, read_embeddings
from canen_db.store.database import Database
from canen_db.store.rows import records

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


@dataclass(frozen=True)
class Model(Displayable):
    """A row of `models`. Its vectors are read from the database when `wv` is first used."""

    model_id: int
    filter: str
    # None unless the tweets are grouped by region.
    region: str | None
    profile: str
    engine: str
    seed: int
    # For imported vectors, the sizes that are not known are None.
    n_users: int | None
    n_tweets: int | None
    n_documents: int | None
    n_tokens: int | None
    vocab_size: int
    seconds: float | None
    is_control: bool
    group_by: str
    group_name: str
    params: dict[str, Any] = field(repr=False)
    _db: Database = field(repr=False, compare=False)

    @cached_property
    def wv(self) -> "KeyedVectors":
        with self._db.read() as con:
            return read_embeddings(con, [self.model_id])[self.model_id].as_keyed_vectors()


def read_models(db: Database, model_ids: Sequence[int]) -> list[Model]:
    names = ", ".join(f'"{column.name}"' for column in fields(Model) if column.name != "_db")
    with db.read() as con:
        rows = records(con, f"select {names} from models where model_id in ?", [model_ids])
    found = {row["model_id"]: Model(**row, _db=db) for row in rows}
    for model_id in model_ids:
        if model_id not in found:
            raise no_such_model(model_id)
    return [found[model_id] for model_id in model_ids]
