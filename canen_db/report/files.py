"""Writing the page, and a folder of its tables and figures for a paper."""

import re
from collections.abc import Iterator
from pathlib import Path

from canen_db.errors import CanenError
from canen_db.export import target
from canen_db.report import drawing, page, tables
from canen_db.report.exhibits import Exhibit
from canen_db.report.page import Report
from canen_db.report.privacy import Privacy
from canen_db.store.database import Database
from canen_db.wording import counted

# It lists the folder's files, so that the next report can replace them all and no others.
_INDEX = "contents.txt"
_HEADING = "Tables and figures from canen report."
_LISTED = re.compile(r"^  ([a-z_]+(?:-\d+)?\.(?:csv|tex|svg|pdf))$", re.MULTILINE)


def write(db: Database, path: Path, folder: Path | None, privacy: Privacy, replace: bool) -> None:
    """An earlier report is replaced. Any other file is kept, unless `replace` is set."""
    target.check(path, db.path, replace or page.MARK in _start_of(path))
    if folder and not (folder.is_dir() or (folder.parent.is_dir() and not folder.exists())):
        raise CanenError(f"{folder} is no folder, and cannot be made. Name another.")
    report = page.read(db, privacy)
    with db.reporter.bar("Drawing"):
        text = page.html(report)
        if folder:
            _write_folder(db, report, folder, replace)
    with target.written(path) as file:
        file.write(text.encode())
    db.reporter.note(f"Wrote {path}. {report.notice}")


def _start_of(path: Path, n_bytes: int = 1000) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return file.read(n_bytes).decode(errors="replace")


def _write_folder(db: Database, report: Report, folder: Path, replace: bool) -> None:
    files: dict[str, bytes] = {}
    index = [_HEADING]
    for name, exhibit in report.exhibits.items():
        if len(exhibit.rows):
            own = dict(_files_of(name, exhibit))
            files |= own
            index += ["", exhibit.title, *[exhibit.note] * bool(exhibit.note)]
            index += [f"  {one}" for one in own] + [
                f"    {line}" for line in exhibit.sql.split("\n")
            ]
    files[_INDEX] = "\n".join([*index, ""]).encode()
    folder.mkdir(exist_ok=True)
    before = _start_of(folder / _INDEX, 10**6)
    earlier = {_INDEX, *_LISTED.findall(before)} if before.startswith(_HEADING) else set()
    for name in files:
        target.check(folder / name, db.path, replace or name in earlier)
    # One that is left over would hold numbers that are no longer so.
    for name in earlier - files.keys():
        (folder / name).unlink(missing_ok=True)
    # The index goes first, so that after a crash every file here is still known as ours.
    for name, content in reversed(files.items()):
        with target.written(folder / name) as file:
            file.write(content)
    db.reporter.note(
        f"Wrote {counted(len(files), 'file')} to {folder}. {_INDEX} says what each is."
    )


def _files_of(name: str, exhibit: Exhibit) -> Iterator[tuple[str, bytes]]:
    yield f"{name}.csv", tables.as_csv(exhibit.rows)
    yield f"{name}.tex", tables.as_latex(exhibit.title, exhibit.rows)
    for number, figure in enumerate(exhibit.figures, 1):
        stem = f"{name}-{number}" if exhibit.figures[1:] else name
        drawn = drawing.svg(drawing.whole(figure))
        yield f"{stem}.svg", drawn.encode()
        yield f"{stem}.pdf", drawing.pdf(drawn)
