"""Recording runs. A model is its content; a run is a request for one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from canen_db.filters.compose import Selection
from canen_db.models import recipes
from canen_db.models.recipes import Recipe
from canen_db.spool import controls
from canen_db.spool.reader import SpooledSelection
from canen_db.store.database import Connection
from canen_db.store.rows import column, insert_frame, insert_row, next_id, value
from canen_db.store.sql_files import query

# What tells one request from another, and the columns of `runs` that hold it.
Key = tuple[str, str, str, str, int]
_KEY = ("filter", "group_by", "group_name", "recipe_id", "seed")
_RUN = "model_id, content, embedding_id is not null, reason"


@dataclass(frozen=True)
class Request:
    selection: Selection
    region: str
    recipe: Recipe
    seed: int
    # Whether it asks for the selection's control, in place of the selection.
    is_control: bool = False
    # The parameters that differ from those of the others in its study.
    own_settings: str = ""

    @property
    def label(self) -> str:
        """The name, with what tells it from others of that name in its study."""
        return f"{self.name} [{self.own_settings}]" if self.own_settings else self.name

    @property
    def name(self) -> str:
        return controls.name(self.selection.name) if self.is_control else self.selection.name

    def __str__(self) -> str:
        name = self.recipe.profile.name
        profile = "" if name == "canen" else f", {name}"
        seed = f", seed {self.seed}" if self.seed else ""
        return f"{self.label} in {self.region}{profile}{seed}"

    @property
    def key(self) -> Key:
        return (self.name, "region", self.region, self.recipe.recipe_id, self.seed)

    def content(self, digest: str) -> str:
        """Return what identifies the model of the tweets that have this digest."""
        return self.recipe.model_content(digest, self.seed)


@dataclass(frozen=True)
class Seen:
    """The columns of `runs` that say what a request saw when its text was selected."""

    selection_sql: str
    input_stamps: list[str]


@dataclass(frozen=True)
class PreparedRequest:
    """A request, and the text that it selected."""

    request: Request
    subset: SpooledSelection
    seen: Seen
    likely_vocabulary: int
    # Why there is to be no model, where that is known before training.
    reason: str | None

    @property
    def content(self) -> str:
        return self.request.content(self.subset.digest)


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


def read(con: Connection, model_ids: Sequence[int]) -> dict[int, Run]:
    rows = con.execute(f"select {_RUN} from internal.stamped_runs where model_id in ?", [model_ids])
    return {row[0]: Run(*row) for row in rows.fetchall()}


def answered_contents(con: Connection) -> set[str]:
    """Return the contents for which no run is waiting."""
    return set(column(con, query("models/answered_contents")))


def record(con: Connection, prepared: PreparedRequest) -> int:
    """Record a run, and return its id. An earlier one with the same content keeps its scores."""
    request, subset = prepared.request, prepared.subset
    if model_id := stamp_anew(con, request, prepared.content, prepared.seen):
        return model_id
    model_id = new_model_id(con)
    recipes.register(con, request.recipe)
    insert_row(
        con,
        "runs",
        model_id=model_id,
        n_users=subset.n_users,
        n_tweets=subset.n_tweets,
        n_documents=subset.n_documents,
        control_of=request.selection.name if request.is_control else None,
        reason=prepared.reason,
        **_identity(request, prepared.content),
        **vars(prepared.seen),
    )
    return model_id


def new_model_id(con: Connection) -> int:
    con.execute("update internal.canen_db set last_model_id = last_model_id + 1")
    return int(value(con, "select last_model_id from internal.canen_db"))


def stamp_anew(con: Connection, request: Request, content: str, now: Seen) -> int | None:
    """Make current the earlier run of this request and content, if any, and return its id."""
    identity, seen = _identity(request, content), vars(now)
    same = " and ".join(f"{name} = ?" for name in identity)
    model_id: int | None = value(
        con, f"select model_id from internal.runs where {same}", [*identity.values()]
    )
    if model_id:
        changes = ", ".join(f"{name} = ?" for name in seen)
        con.execute(
            f"update internal.runs set {changes} where model_id = ?", [*seen.values(), model_id]
        )
    return model_id


def _identity(request: Request, content: str) -> dict[str, object]:
    return dict(zip(_KEY, request.key, strict=True)) | {"content": content}


def store_reason(con: Connection, content: str, reason: str) -> None:
    con.execute("update internal.runs set reason = ? where content = ?", [reason, content])


def read_finished(path: Path) -> pa.Table:
    with pa.OSFile(str(path)) as file:
        return pa.ipc.open_file(file).read_all()


def store_embedding(con: Connection, prepared: PreparedRequest, finished: Path) -> None:
    """Store the model in a job's output file, unless another process already has."""
    if value(con, "select 1 from internal.embeddings where content = ?", [prepared.content]):
        return
    table = read_finished(finished)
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
    insert_parts(con, embedding_id, "vectors", table)
    if phrases := table.schema.metadata.get(b"phrases"):
        insert_parts(con, embedding_id, "phrases", pa.ipc.open_stream(phrases).read_all())


def insert_parts(con: Connection, embedding_id: int, table: str, rows: pa.Table) -> None:
    insert_frame(con, table, rows.append_column("embedding_id", pa.repeat(embedding_id, len(rows))))
