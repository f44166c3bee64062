"""Writing an output file atomically, so that a failure never leaves a partial file."""

import gzip
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from backports import zstd

from canen_db.base.errors import CanenError, unknown
from canen_db.store import disk, scratch


def uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in (".gz", ".zst", ".bz2", ".xz") else path


def choose_format(
    path: Path, format: str | None, suffixes: Mapping[str, Sequence[str]], advice: str
) -> str:
    """Return the user's format or, by default, the format whose suffix the file has."""
    suffix = uncompressed(path).suffix.lower()
    format = format or next((name for name in suffixes if suffix in suffixes[name]), None)
    if format is None:
        raise CanenError(f"Cannot tell the format of {path.name}. {advice}")
    if format not in suffixes:
        raise unknown("format", format, suffixes)
    return format


def check(path: Path, database: Path, replace: bool) -> None:
    """Raise an error if the file cannot or must not be written."""
    if not path.parent.is_dir():
        raise CanenError(f"There is no folder {path.parent}. Create it, or choose another file.")
    if path.suffix.lower() in (".bz2", ".xz", ".zip"):
        raise CanenError(f"canen-db does not write {path.suffix} files. Use .gz or .zst.")
    disk.check_writable(path.parent)
    if not path.exists():
        return
    if path.samefile(database) or not path.is_file():
        what = "the database itself" if path.is_file() else "not a regular file"
        raise CanenError(f"{path} is {what}. Name a new file.")
    if not replace:
        raise CanenError(f"{path} exists. Name a new file, or give --replace.")


@contextmanager
def written(path: Path) -> Iterator[BinaryIO]:
    """Yield a temporary file, compressed as `path` implies, and rename it on success."""
    with disk.explain_if_full(path.parent), scratch.draft_folder(path.parent) as folder:
        with ExitStack() as stack:
            file: Any = stack.enter_context((folder / "draft").open("wb"))
            if path.suffix.lower() == ".gz":
                file = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
            elif path.suffix.lower() == ".zst":
                file = stack.enter_context(zstd.open(file, "wb"))
            yield file
        (folder / "draft").replace(path)
