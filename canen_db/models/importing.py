"""Storing vectors that were trained elsewhere, as a model that never goes stale."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa

from canen_db import __version__
from canen_db.base.console import Console
from canen_db.base.digests import stamp
from canen_db.base.errors import CanenError, check_name
from canen_db.base.regions import POOLED
from canen_db.base.wording import counted, listed
from canen_db.files import inputs
from canen_db.files.file_reader import FileReader
from canen_db.models import recipes, runs, vector_files
from canen_db.models.vectors import IMPORTED, Embedding, as_table
from canen_db.store.database import Connection, Database
from canen_db.store.rows import insert_row, next_id, records, value
from canen_db.store.sql_files import query
from canen_db.text import phrases
from canen_db.text.profiles import Profile, get_profile


@dataclass(frozen=True)
class _Found:
    embedding: Embedding
    # What an export of ours left beside the vectors.
    profile: str | None = None
    counts: list[int] | None = None
    phrases: pl.DataFrame | None = None


def add(
    db: Database, path: Path, name: str, profile: Profile | None, encoding: str, replace: bool
) -> int:
    """Store a file's vectors, and return their model's id."""
    check_name(name, "model")
    with db.console.bar("Reading vectors"):
        found = _with_what_is_beside(path, _read(path, encoding, db.console))
    profile = _profile(found, profile, db.console)
    words = found.embedding.words
    if not found.profile and 20 * sum(phrases.JOINER in word for word in words) > len(words):
        db.console.warn(
            "Many of the words are phrases, but the file does not say how they were joined. Test "
            "words will find them, and labelled texts will be read word by word."
        )
    beside = (found.counts, None if found.phrases is None else found.phrases.write_csv())
    content = stamp(IMPORTED, found.embedding.digest, profile.name, str(beside))
    with db.write() as con:
        earlier = records(con, "from models where engine = ? and filter = ?", [IMPORTED, name])
        if earlier and earlier[0]["content"] == content:
            db.console.note(f"These vectors are already stored as '{name}'.")
            return int(earlier[0]["model_id"])
        if earlier and not replace:
            raise CanenError(
                f"There is already a model '{name}', with other vectors or another profile. Choose "
                "another name, or pass --replace, which deletes it and its scores."
            )
        for model in earlier:
            con.execute("delete from internal.runs where model_id = ?", [model["model_id"]])
        con.execute(query("models/delete_orphans"))
        return _store(con, name, profile, content, found)


def _read(path: Path, encoding: str, console: Console) -> Embedding:
    if (n_files := len(list(inputs.expand([path], [])))) != 1:
        raise CanenError(
            f"{path} holds {counted(n_files, 'file')}. Unpack it, and name one of them."
        )
    # A zip file stays open only while its files are being listed.
    contents = (FileReader(one.content, encoding) for one in inputs.expand([path], []))
    words: dict[str, None] = {}
    numbers, left_out = bytearray(), []
    for word, vector in chain.from_iterable(map(vector_files.entries, contents)):
        if not np.isfinite(vector).all():
            raise CanenError(f"In {path}, the vector of '{word[:60]}' has NaN or infinity in it.")
        # No token has a space, and word2vec's formats could not hold such a word.
        if word in words or " " in word or not word:
            left_out.append(word[:30])
        else:
            words[word] = None
            numbers += vector.astype(np.float32, copy=False).data
    if not words:
        raise CanenError(f"{path} has no vector of a single word.")
    if left_out:
        console.warn(
            f"Left out {counted(len(left_out), 'vector')} whose word came earlier, is empty or has "
            f"a space: {listed(left_out, 5)}"
        )
    vectors = np.frombuffer(numbers, np.float32).reshape(len(words), -1)
    return Embedding(list(words), np.zeros(len(words), np.int64), vectors)


def _with_what_is_beside(path: Path, embedding: Embedding) -> _Found:
    beside = vector_files.Sidecars(path)
    try:
        about: Any = (
            json.loads(beside.description.read_bytes()) if beside.description.exists() else {}
        )
        if not isinstance(about, dict) or vector_files.MARK not in about:
            return _Found(embedding)
        if about["digest"] != embedding.digest:
            raise CanenError(
                f"{beside.description} describes other vectors than those of {path.name}. Export "
                "them again, or remove that file and give --profile."
            )
        counts = joined = None
        if about["n_tokens"] is not None and beside.counts.exists():
            lines = beside.counts.read_text(encoding="utf-8").split("\n")
            by_word = dict(line.rsplit(" ", 1) for line in lines if line)
            counts = [int(by_word[word]) for word in embedding.words]
        if about["n_phrase_rules"]:
            joined = pl.read_ndjson(beside.phrases.read_bytes(), schema=phrases.SCHEMA).drop_nulls()
            if len(joined) != about["n_phrase_rules"]:
                raise ValueError(f"{beside.phrases.name} is not whole")
        return _Found(embedding, str(about["profile"]), counts, joined)
    except (OSError, ValueError, KeyError, pl.exceptions.PolarsError) as error:
        raise CanenError(
            f"A file that was exported with {path.name} is missing or damaged ({error}). Copy them "
            f"all again, or remove {beside.description.name} and give --profile."
        ) from error


def _profile(found: _Found, named: Profile | None, console: Console) -> Profile:
    """Other people's vectors seldom have lemmas, and either keep capitals or do not."""
    if named and found.profile not in (None, named.name):
        console.warn(f"The export recorded the profile {found.profile}, but {named.name} is used.")
    if named or found.profile:
        return named or get_profile(str(found.profile))
    words = found.embedding.words
    has_capitals = 100 * sum(word != word.lower() for word in words) > len(words)
    name, why = ("raw", "keep their capitals") if has_capitals else ("li2017", "are in lower case")
    console.warn(
        f"The words {why}, so test words and texts will be read by the profile {name}. "
        "--profile names another."
    )
    return get_profile(name)


def _store(con: Connection, name: str, profile: Profile, content: str, found: _Found) -> int:
    words, vectors = found.embedding.words, found.embedding.vectors
    if not value(con, "select 1 from internal.embeddings where content = ?", [content]):
        key = next_id(con, "embeddings", "embedding_id")
        insert_row(
            con,
            "embeddings",
            embedding_id=key,
            content=content,
            n_tokens=sum(found.counts) if found.counts else None,
            vocab_size=len(words),
            versions=json.dumps({"canen-db": __version__}),
            trained_at=datetime.now(UTC).replace(tzinfo=None),
        )
        counts = pa.array(found.counts) if found.counts else pa.nulls(len(words), pa.int64())
        runs.insert_parts(con, key, "vectors", as_table(words, counts, vectors))
        if found.phrases is not None:
            runs.insert_parts(con, key, "phrases", found.phrases.to_arrow())
    model_id = runs.new_model_id(con)
    insert_row(
        con,
        "runs",
        model_id=model_id,
        filter=name,
        group_by="region",
        group_name=POOLED,
        recipe_id=recipes.register_imported(con, profile, vectors.shape[1]),
        seed=0,
        content=content,
        input_stamps=[],
    )
    return model_id
