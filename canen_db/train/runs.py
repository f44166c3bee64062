"""Recording runs. A model is its content; a run is a request for one."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from canen_db.filters.compose import Selection
from canen_db.store.database import Connection, insert_frame, insert_row, next_id, value
from canen_db.store.sql_files import stamp
from canen_db.text.profiles import Profile
from canen_db.train.params import Params
from canen_db.train.spool import Subset

# What tells one request from another, and the columns of `runs` that hold it.
Key = tuple[str, str, str, str, int, str]
_KEY = ("filter", "region", "profile", "engine", "seed", "params")
_RUN = "model_id, content, embedding_id is not null, reason"


@dataclass(frozen=True)
class Request:
    selection: Selection
    region: str
    profile: Profile
    engine: str
    params: Params
    seed: int

    def __str__(self) -> str:
        return f"{self.selection.name} in {self.region}"

    @property
    def key(self) -> Key:
        names = (self.selection.name, self.region, self.profile.name, self.engine)
        return (*names, self.seed, self.params.to_json())


@dataclass(frozen=True)
class Prepared:
    """A request, and the tweets that it selected from the corpus that had this stamp."""

    request: Request
    subset: Subset
    corpus_stamp: str

    @property
    def content(self) -> str:
        request = self.request
        how = (request.profile.stamp, request.engine, request.params.to_json(), str(request.seed))
        return stamp(self.subset.digest, *how)


@dataclass(frozen=True)
class Run:
    model_id: int
    content: str
    has_model: bool
    # Why there can be no model. With neither a model nor a reason, the run waits to be trained.
    reason: str | None

    @property
    def is_answered(self) -> bool:
        return self.has_model or self.reason is not None


def find_current(con: Connection) -> dict[Key, Run]:
    rows = con.sql(f"select {_RUN}, {', '.join(_KEY)} from internal.stamped_runs where is_current")
    return {row[4:]: Run(*row[:4]) for row in rows.fetchall()}


def record(con: Connection, prepared: Prepared) -> Run:
    """Record a run. An earlier one with the same content is stamped anew, and keeps its scores."""
    request, subset = prepared.request, prepared.subset
    identity = dict(zip(_KEY, request.key, strict=True)) | {"content": prepared.content}
    seen = {
        "selection_sql": request.selection.sql,
        "corpus_stamp": prepared.corpus_stamp,
        "filter_stamps": json.dumps(request.selection.stamps),
    }
    same = " and ".join(f"{name} = ?" for name in identity)
    changes = ", ".join(f"{name} = ?" for name in seen)
    values = [*seen.values(), *identity.values()]
    if not value(con, f"update internal.runs set {changes} where {same}", values):
        insert_row(
            con,
            "runs",
            model_id=next_id(con, "runs", "model_id"),
            settings=request.params.settings,
            profile_stamp=request.profile.stamp,
            n_users=subset.n_users,
            n_tweets=subset.n_tweets,
            reason=None if subset.n_tweets else "the selection is empty",
            **identity,
            **seen,
        )
    found = f"select ({_RUN}) from internal.stamped_runs where {same}"
    return Run(*value(con, found, list(identity.values())))


def store_reason(con: Connection, content: str, reason: str) -> None:
    con.execute("update internal.runs set reason = ? where content = ?", [reason, content])


def store_embedding(con: Connection, prepared: Prepared, finished: Path) -> None:
    """Store the model in a job's output file, unless another process already has."""
    if value(con, "select 1 from internal.embeddings where content = ?", [prepared.content]):
        return
    with pq.ParquetFile(finished) as file:
        table = file.read()
    provenance = json.loads(table.schema.metadata[b"provenance"])
    embedding_id = next_id(con, "embeddings", "embedding_id")
    insert_row(
        con,
        "embeddings",
        embedding_id=embedding_id,
        content=prepared.content,
        n_tokens=pc.sum(table["count"]).as_py(),
        n_tokens_before_min_count=prepared.subset.n_tokens,
        vocab_size=len(table),
        seconds=provenance["seconds"],
        threads=provenance["threads"],
        versions=json.dumps(provenance["versions"]),
        trained_at=datetime.now(UTC).replace(tzinfo=None),
    )
    insert_frame(
        con, "vectors", table.append_column("embedding_id", pa.repeat(embedding_id, len(table)))
    )
