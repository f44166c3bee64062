"""Finding the files that the user means, and reading their lines."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from xopen import xopen

from canen_db.errors import CanenError

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


def expand(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Return the files that paths and glob patterns name, each once."""
    files: dict[Path, None] = {}
    for given in paths:
        path = Path(given).expanduser()
        found = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
        if path.is_dir():
            raise CanenError(f"{path} is a folder. Name its files, as in '{path / '*.csv'}'.")
        if not (found := [match for match in found if match.is_file()]):
            raise CanenError(f"There is no file {given}. Check the path.")
        files.update(dict.fromkeys(match.absolute() for match in found))
    if not files:
        raise CanenError("No file was named. Give at least one path.")
    return list(files)


def extension(path: Path) -> str:
    """Return the extension that names the format: '.csv' for tweets.CSV.gz."""
    plain = path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path
    return plain.suffix.lower()


def lines(path: Path, encoding: str) -> Iterator[str]:
    """Yield a plain or compressed text file's lines, with their endings."""
    try:
        with xopen(path, encoding=encoding, newline="", threads=0) as file:
            for line in file:
                # A byte-order mark starts the file, and each part of files that were joined.
                yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise CanenError(
            f"{path} is not {encoding} text ({error}). "
            "Name its encoding, as in --encoding cp1252 or --encoding utf-16."
        ) from error
    except LookupError as error:
        raise CanenError(f"There is no encoding '{encoding}'. Try utf-8 or cp1252.") from error
    except EOFError as error:
        raise CanenError(f"{path} is cut off: it ends too soon. Copy it again.") from error
    except Exception as error:  # Each decompressor has an exception of its own.
        raise CanenError(f"Could not read {path}: {error}.") from error
