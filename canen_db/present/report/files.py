"""Writing the page, and a folder of its tables and figures for a paper."""

from collections.abc import Iterator
from pathlib import Path

from canen_db.base.errors import CanenError
from canen_db.base.wording import counted
from canen_db.files import output
from canen_db.present.report import drawing, earlier_files, page, tables
from canen_db.present.report.earlier_files import INDEX, INDEX_HEADING
from canen_db.present.report.exhibits import Exhibit
from canen_db.present.report.page import Report
from canen_db.present.report.privacy import Privacy
from canen_db.store import disk
from canen_db.store.database import Database


def write(db: Database, path: Path, folder: Path | None, privacy: Privacy, replace: bool) -> None:
    """An earlier report's unedited files are replaced. Others are kept, unless `replace` is set."""
    earlier_files.check_page(db, path, replace)
    if folder:
        if not (folder.is_dir() or (folder.parent.is_dir() and not folder.exists())):
            raise CanenError(f"{folder} is no folder, and cannot be made. Name another.")
        disk.check_writable(folder)
    report = page.read(db, privacy)
    with db.console.bar("Drawing"):
        text = page.html(report)
        if folder:
            _write_folder(db, report, folder, replace)
    if not replace:
        earlier_files.set_aside_first_release_page(db, path)
    with output.written(path) as file:
        file.write(earlier_files.with_digest(text.encode()))
    db.console.note(f"Wrote {path}. {report.notice}")


def _write_folder(db: Database, report: Report, folder: Path, replace: bool) -> None:
    files: dict[str, bytes] = {}
    index = [INDEX_HEADING]
    for name, exhibit in report.exhibits.items():
        if len(exhibit.rows):
            own = dict(_files_of(name, exhibit))
            files |= own
            index += ["", *filter(None, [exhibit.title, exhibit.note])]
            index += [f"  {one}" for one in own]
            index += [f"    {line}" for line in exhibit.sql.split("\n")]
    files[INDEX] = "\n".join([*index, ""]).encode()
    folder.mkdir(exist_ok=True)
    earlier_files.write_folder(db, folder, files, replace)
    db.console.note(f"Wrote {counted(len(files), 'file')} to {folder}. {INDEX} says what each is.")


def _files_of(name: str, exhibit: Exhibit) -> Iterator[tuple[str, bytes]]:
    yield f"{name}.csv", tables.as_csv(exhibit.rows)
    yield f"{name}.tex", tables.as_latex(exhibit.title, exhibit.rows)
    for number, figure in enumerate(exhibit.figures, 1):
        stem = f"{name}-{number}" if exhibit.figures[1:] else name
        drawn = drawing.svg(drawing.whole(figure))
        yield f"{stem}.svg", drawn.encode()
        yield f"{stem}.pdf", drawing.pdf(drawn)
