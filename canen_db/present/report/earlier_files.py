"""Protecting a user's edits to the files of an earlier report.

A file whose digest is not the recorded one has been edited, and is replaced only with --replace.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

from canen_db.base.errors import CanenError
from canen_db.base.wording import listed
from canen_db.files import output
from canen_db.store.database import Database

# A folder for a paper has an index for the user, and a manifest with the files' digests.
INDEX, INDEX_HEADING = "contents.txt", "Tables and figures from canen report."
MANIFEST = ".canen-report.json"
_FILE_NAME = r"[a-z_]+(?:-\d+)?\.(?:csv|tex|svg|pdf|txt)"

# A page ends with the digest of all that comes before.
_DIGEST_LINE = "\n<!-- SHA-256 of the page as canen-db wrote it: {} -->\n"
# Version 0.1.0 recorded no digests. Its page is recognised by this tag, and its files by the index.
_FIRST_RELEASE_PAGE = b'<meta name="generator" content="canen-db 0.1.0'


def check_page(db: Database, path: Path, replace: bool) -> None:
    """Refuse to replace anything but an unedited report, unless `replace` is set."""
    output.check(path, db.path, replace=True)
    if replace or not path.exists() or _is_first_release_page(path):
        return
    content = path.read_bytes()
    if content != _with_digest(content[: -len(_with_digest(b""))]):
        raise CanenError(
            f"{path} exists, and is not a report as canen-db wrote it: it may have been edited. "
            "Name a new file, or give --replace."
        )


def write_page(db: Database, path: Path, page: bytes, replace: bool) -> None:
    """Unless `replace` is set, keep a page of version 0.1.0, which has no digest to check."""
    if not replace and path.exists() and _is_first_release_page(path):
        names = (path.with_stem(f"{path.stem}-earlier-{number}") for number in count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
        db.console.warn(
            f"The page that canen-db 0.1.0 wrote may have been edited, so it is kept as {kept}. "
            "It may show tweets and authors: delete it before you share the folder."
        )
    _write(path, _with_digest(page))


def write_folder(db: Database, folder: Path, files: Mapping[str, bytes], replace: bool) -> None:
    """Replace the report's files in a folder. If that would lose an edit, change nothing."""
    for name in files:
        output.check(folder / name, db.path, replace=True)
    earlier = _read_manifest(folder)
    new = {name: [_digest(content)] for name, content in files.items()}
    on_disk = {
        name: _digest((folder / name).read_bytes())
        for name in earlier | new
        if (folder / name).is_file()
    }
    known = {name: sorted({*earlier.get(name, []), *new.get(name, [])}) for name in earlier | new}
    edited = [name for name, digest in on_disk.items() if digest not in known[name]]
    # An edited file can stay if its new content is the content that the user edited.
    kept = [name for name in edited if not replace and earlier.get(name, []) == new.get(name)]
    if not replace and (conflicts := sorted(set(edited) - set(kept))):
        raise CanenError(
            f"Nothing was written. In {folder}, these files may have been edited, and the new "
            f"report would replace or delete them: {listed(conflicts, 8)}. Move them, name "
            "another folder, or give --replace."
        )

    # Record both digests first, so that after a crash neither version of a file looks edited.
    _write(folder / MANIFEST, json.dumps(known).encode())
    # A file that only the earlier report had would show outdated numbers.
    for name in on_disk.keys() - files.keys():
        (folder / name).unlink()
    for name, content in files.items():
        if name not in kept:
            _write(folder / name, content)
    _write(folder / MANIFEST, json.dumps(new).encode())
    if kept:
        db.console.note(f"Kept your edits to {listed(kept, 8)}. Their results have not changed.")


def _read_manifest(folder: Path) -> dict[str, list[str]]:
    """Return the digests of an earlier report's files. A file with no digest counts as edited."""
    try:
        manifest = dict(json.loads((folder / MANIFEST).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        manifest = {name: [] for name in _listed_in_index(folder / INDEX)}
    return {name: digests for name, digests in manifest.items() if re.fullmatch(_FILE_NAME, name)}


def _listed_in_index(index: Path) -> Iterable[str]:
    text = index.read_text("utf-8", errors="replace") if index.is_file() else ""
    return re.findall(r"(?m)^  (\S+)$", text) if text.startswith(INDEX_HEADING) else []


def _is_first_release_page(path: Path) -> bool:
    with path.open("rb") as file:
        return _FIRST_RELEASE_PAGE in file.read(1000)


def _with_digest(page: bytes) -> bytes:
    return page + _DIGEST_LINE.format(_digest(page)).encode()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _write(path: Path, content: bytes) -> None:
    with output.written(path) as file:
        file.write(content)
