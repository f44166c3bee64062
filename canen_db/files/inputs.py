"""Finding the files that the user means: by path or pattern, in folders and in zip files."""

import glob
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from canen_db.base.errors import CanenError

File = Path | zipfile.Path

_EXTENSIONS = re.compile(
    r"(?:\.(?:csv|tsv|tab|txt|json|jsonl|ndjson|js|parquet|pq|xlsx|zip))?(?:\.(?:gz|zst|bz2|xz))?$",
    re.IGNORECASE,
)
# What systems, spreadsheets and canen-db itself leave lying in a folder.
_CLUTTER = re.compile(r"[.].*|~\$.*|__MACOSX|_SUCCESS|.*\.duckdb(\.wal)?|.*\.tmp-[0-9a-f]{12}")
_ABOUT = re.compile(r"(readme|licen[cs]e)\b", re.IGNORECASE)
_ARCHIVED_TWEETS = re.compile(r"(tweets?|community-tweet)(-part\d+)?\.js")


@dataclass(frozen=True)
class Input:
    """A file, or a frame that was passed from Python."""

    data: Any
    name: str
    # Whether it was found in a folder or by a pattern, and so never named by the user.
    was_found: bool = False

    @property
    def content(self) -> Any:
        return self.data

    @property
    def path(self) -> str | None:
        """The path to take a region or an author from. An archive goes by its own name."""
        if not isinstance(self.data, File):
            return None
        path = self.name.replace(os.sep, "/")
        if _ARCHIVED_TWEETS.fullmatch(self.data.name):
            return path.rpartition("/")[0].removesuffix("/data")
        return path


def without_extensions(name: str) -> str:
    return _EXTENSIONS.sub("", name, count=1)


def folder_of(file: File) -> File:
    return cast(File, file.parent)


def extension(name: str) -> str:
    """Return '.csv' for tweets.CSV.gz."""
    return re.sub(r"(?<=.)\..*", "", name[len(without_extensions(name)) :].lower())


def expand(given: Iterable[object], left_out: list[str]) -> Iterator[Input]:
    """Return each input once. Files in folders that are not data are added to `left_out`.

    Every path is checked at once, but a folder or a zip file is opened only when its turn comes.
    """
    starts = [_start(one) for many in given for one in _each(many)]
    if not starts:
        raise CanenError("No file was named. Give at least one path.")
    return _distinct(one for start in starts for one in _inputs(start, left_out))


def _each(given: object) -> Iterable[object]:
    return given if isinstance(given, list | tuple | set | Iterator) else [given]


def _start(given: object) -> Input | Path | list[Path]:
    if not isinstance(given, str | os.PathLike):
        return Input(given, f"<{type(given).__module__.partition('.')[0]} {type(given).__name__}>")
    path = Path(os.path.abspath(Path(given).expanduser()))  # noqa: PTH100 (a link keeps its name)
    if path.exists() and given != "":
        return path
    pattern = os.path.expanduser(given)  # noqa: PTH111
    if not (found := sorted(glob.glob(pattern, recursive=True))):  # noqa: PTH207
        raise CanenError(f"There is no file {given}. Check the path.")
    return [Path(os.path.abspath(match)) for match in found]  # noqa: PTH100


def _inputs(start: Input | Path | list[Path], left_out: list[str]) -> Iterator[Input]:
    if isinstance(start, Input):
        yield start
    elif isinstance(start, list):
        for path in start:
            if not _CLUTTER.fullmatch(path.name):
                yield from _within(path, left_out, was_found=True)
    else:
        yield from _within(start, left_out, was_found=False)


def _within(file: File, left_out: list[str], was_found: bool) -> Iterator[Input]:
    if was_found and _is_rest_of_archive(file):
        return
    if file.is_dir():
        yield from _in_folder(file, left_out)
    elif isinstance(file, Path) and file.suffix.lower() == ".zip":
        yield from _in_zip(file, left_out)
    elif file.name == "account.js" and (tweets := _archived_tweets(folder_of(file))):
        yield from (_input(one, was_found) for one in tweets)
    elif _is_rest_of_archive(file) or (was_found and _ABOUT.match(file.name)):
        left_out.append(str(file))
    else:
        yield _input(file, was_found)


def _in_folder(folder: File, left_out: list[str]) -> Iterator[Input]:
    for file in _children(folder):
        if without_extensions(file.name) != file.name or (file.is_dir() and not _leads_back(file)):
            yield from _within(file, left_out, was_found=True)
        else:
            left_out.append(str(file))


def _in_zip(file: Path, left_out: list[str]) -> Iterator[Input]:
    try:
        packed = zipfile.ZipFile(file)
    except zipfile.BadZipFile as error:
        raise CanenError(f"{file} is cut off, or is no zip file. Copy it again.") from error
    with packed:
        match packed.namelist():
            # A zip file of one file is that file compressed, whatever its name inside.
            case [name] if not name.endswith("/"):
                yield _input(zipfile.Path(packed, name), was_found=False)
            case _:
                yield from _in_folder(zipfile.Path(packed), left_out)


def _is_rest_of_archive(file: File) -> bool:
    """All but the tweets of a personal archive is private, such as messages, or is its viewer."""
    if file.name == "assets":
        return _holds_archive(folder_of(file) / "data")
    is_its_own = file.name.endswith((".js", "_media")) and not _ARCHIVED_TWEETS.fullmatch(file.name)
    return is_its_own and _holds_archive(folder_of(file))


def _holds_archive(folder: File) -> bool:
    return any((folder / name).exists() for name in ("tweets.js", "tweet.js"))


def _children(folder: File) -> list[File]:
    files: Iterable[File] = folder.iterdir()
    return sorted((file for file in files if not _CLUTTER.fullmatch(file.name)), key=str)


def _leads_back(file: File) -> bool:
    return (
        isinstance(file, Path)
        and file.is_symlink()
        and any(above.resolve().is_relative_to(file.resolve()) for above in file.parents)
    )


def _archived_tweets(folder: File) -> list[File]:
    """Return the files of tweets, if this is the data folder of a personal archive."""
    if not _holds_archive(folder):
        return []
    return [file for file in _children(folder) if _ARCHIVED_TWEETS.fullmatch(file.name)]


def _input(file: File, was_found: bool) -> Input:
    return Input(file, str(file).encode(errors="replace").decode(), was_found)


def _distinct(inputs: Iterable[Input]) -> Iterator[Input]:
    seen = set()
    for one in inputs:
        key = str(one.data) if isinstance(one.data, File) else id(one.data)
        if key not in seen:
            seen.add(key)
            yield one
