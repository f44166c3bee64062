"""Exporting a model in one of word2vec's formats, with the files that go beside it."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import polars as pl

from canen_db import __version__
from canen_db.base.errors import CanenError, unknown
from canen_db.base.wording import counted, listed
from canen_db.files import output
from canen_db.models import vector_files
from canen_db.models.vectors import IMPORTED, Embedding, read_embeddings, read_phrases
from canen_db.store.database import Connection, Database
from canen_db.store.rows import column, records

FORMATS = {"binary": (".bin",), "text": (".txt", ".vec")}
_RECORDED = (
    "filter region profile engine seed params n_users n_tweets n_documents n_tokens vocab_size "
    "threads trained_at versions"
)


def export(
    db: Database, model_id: int | None, path: Path, format: str | None, replace: bool
) -> list[Path]:
    """Write the vectors, the frequency list, any phrases and the description. Return the files."""
    is_binary = _format(path, format) == "binary"
    beside = vector_files.Sidecars(path)
    for one in (path, *beside.every):
        output.check(one, db.path, replace)
    with db.read() as con:
        model_id = _only_model(con) if model_id is None else model_id
        embedding, phrases = read_embeddings(con, [model_id])[model_id], read_phrases(con, model_id)
        (model,) = records(con, "from models where model_id = ?", [model_id])
    if not model["is_current"]:
        db.console.warn(f"Model {model_id} is stale: its text or filter has changed since.")
    parts = {
        path: _vectors(embedding, is_binary),
        beside.description: _about(model, embedding, phrases),
    }
    if model["n_tokens"] is not None:
        pairs = zip(embedding.words, embedding.counts.tolist(), strict=True)
        parts[beside.counts] = (f"{word} {count}\n".encode() for word, count in pairs)
    if len(phrases):
        parts[beside.phrases] = iter([phrases.write_ndjson().encode()])
    with ExitStack() as stack, db.console.bar("Writing"):
        for one, pieces in parts.items():
            stack.enter_context(output.written(one)).writelines(pieces)
    for left_over in set(beside.every) - parts.keys():
        left_over.unlink(missing_ok=True)
    others = listed(one.name for one in parts if one != path)
    db.console.note(f"Wrote {counted(len(embedding.words), 'vector')} to {path}, with {others}.")
    return list(parts)


def _format(path: Path, format: str | None) -> str:
    if format is not None and format not in FORMATS:
        raise unknown("format", format, FORMATS)
    suffix = vector_files.uncompressed(path).suffix.lower()
    format = format or next((name for name in FORMATS if suffix in FORMATS[name]), None)
    if format is None:
        raise CanenError(
            f"{path.name} does not say a format. End it in .bin or .txt, or give --format."
        )
    return format


def _only_model(con: Connection) -> int:
    found = column(con, "select model_id from models where is_current and not is_control")
    if not found:
        raise CanenError("There is no current model. `canen train` makes one.")
    if found[1:]:
        raise CanenError(
            f"The database has {counted(len(found), 'current model')}. Choose one with --model ID: "
            "`canen model list` shows them."
        )
    return int(found[0])


def _vectors(embedding: Embedding, is_binary: bool) -> Iterator[bytes]:
    yield "{} {}\n".format(*embedding.vectors.shape).encode()
    # Nine digits give back every float exactly.
    in_digits = " ".join(["%.9g"] * embedding.vectors.shape[1])
    for word, vector in zip(embedding.words, embedding.vectors, strict=True):
        numbers = (
            vector.astype("<f4").tobytes()
            if is_binary
            else (in_digits % (*vector.tolist(),)).encode()
        )
        yield word.encode() + b" " + numbers + b"\n"


def _about(model: dict[str, Any], embedding: Embedding, phrases: pl.DataFrame) -> Iterator[bytes]:
    """The filter's SQL is left out, since it may name authors."""
    about = {
        vector_files.MARK: __version__,
        "description": _in_words(model, embedding.vectors.shape[1]),
        **{name: model[name] for name in _RECORDED.split()},
        "n_phrase_rules": len(phrases),
        "digest": embedding.digest,
    }
    yield (json.dumps(about, indent=2, default=str, ensure_ascii=False) + "\n").encode()


def _in_words(model: dict[str, Any], n_dimensions: int) -> str:
    params = model["params"]
    what = (
        f"{counted(model['vocab_size'], 'vector')} of {n_dimensions} dimensions, for text that is "
        f"cleaned by canen-db's profile '{model['profile']}'."
    )
    if model["engine"] == IMPORTED:
        return f"{what} They were trained elsewhere, and imported as '{model['filter']}'."
    sizes = {"tweet": model["n_tweets"], "general paragraph": model["n_documents"]}
    return (
        f"{what} {'CBOW' if params['cbow'] else 'Skip-gram'} was trained by the {model['engine']} "
        f"engine on {' and '.join(counted(n, noun) for noun, n in sizes.items() if n)} "
        f"('{model['filter']}' in the region '{model['region']}', {model['n_tokens']:,} tokens) "
        f"for {counted(params['epochs'], 'epoch')}, with a window of {params['window']}, a minimum "
        f"count of {params['min_count']} and seed {model['seed']}."
        + " Phrases are joined by _."
        * bool(params["phrases"])
    )
