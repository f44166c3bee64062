"""`canen ingest` and `canen source`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from canen_db.base.console import Console, printable
from canen_db.base.wording import counted, listed
from canen_db.cli import tables
from canen_db.cli.common import Db, Encoding, group, mapping, open_corpus

if TYPE_CHECKING:
    from canen_db.ingest.preview import Preview

app = group("List the files that were loaded, and take a load back.")

_FROM_PATH = "file|folder|PATTERN"
_MOST_PREVIEWS = 30


def ingest(
    db: Db,
    paths: Annotated[list[str], Argument(metavar="PATH...", help="Files, folders or patterns.")],
    region: Annotated[str | None, Option(help="The region of every tweet in these files.")] = None,
    region_from: Annotated[
        str | None,
        Option(metavar=_FROM_PATH, help="Take the region from the path, as in 'tweets_{}_*'."),
    ] = None,
    author_from: Annotated[
        str | None, Option(metavar=_FROM_PATH, help="Take the author from the path.")
    ] = None,
    map: Annotated[
        list[str] | None,
        Option(
            metavar="FIELD=COLUMN",
            help="A field's column, by name, path or position; FIELD= for none. Repeatable.",
        ),
    ] = None,
    keep_retweets: Annotated[bool, Option("--keep-retweets", help="Store retweets too.")] = False,
    encoding: Encoding = "utf-8",
    date_format: Annotated[str | None, Option(help="Such as '%d/%m/%Y %H:%M'.")] = None,
    timezone: Annotated[
        str | None, Option(help="Of times that state none, as in America/Toronto.  [default: UTC]")
    ] = None,
    sheet: Annotated[str | None, Option(help="The sheet of a workbook.")] = None,
    general: Annotated[
        bool, Option("--general", help="Not tweets: a paragraph a line, or JSON Lines.")
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show the format, mapping and first rows; store nothing.")
    ] = False,
) -> None:
    """Load tweets from what a collection tool wrote or from a table, or load general text.

    Example: canen ingest tweets.duckdb cities/ --region-from folder
    """
    options: dict[str, Any] = {
        "region": region,
        "region_from": region_from,
        "author_from": author_from,
        "map": mapping(map),
        "keep_retweets": keep_retweets,
        "encoding": encoding,
        "date_format": date_format,
        "timezone": timezone,
        "sheet": sheet,
    }
    if general:
        open_corpus(db, create=True).ingest(paths, general=True, dry_run=dry_run, **options)
        return
    if dry_run:
        # Not through a Corpus, which would create the database.
        from canen_db.ingest.options import Options
        from canen_db.ingest.preview import preview

        _print_previews(preview(paths, Options(**options), Console()))
        return
    corpus = open_corpus(db, create=True)
    corpus.ingest(paths, **options)
    tables.print_frame(corpus.sql("from corpus_by_region"), "The corpus")


@app.command("list")
def list_sources(db: Db) -> None:
    """List each load of a file, and what became of its records.

    Example: canen source list tweets.duckdb
    """
    tables.print_frame(open_corpus(db).list_sources())


@app.command()
def drop(
    db: Db,
    sources: Annotated[
        list[str], Argument(metavar="SOURCE...", help="Ids, files, folders or patterns.")
    ],
) -> None:
    """Take loads back, leaving what the other files would have given.

    Example: canen source drop tweets.duckdb toronto.csv
    """
    open_corpus(db).drop_source(*sources)


def _print_previews(previews: list["Preview"]) -> None:
    shown = None
    for one in previews[:_MOST_PREVIEWS]:
        lines = [f"{one.path}: {one.format}"]
        if (one.mapping, one.extra) != shown:
            shown = (one.mapping, one.extra)
            lines += [f"  {field:<11} {' | '.join(names)}" for field, names in one.mapping.items()]
            lines += [f"  {'extra':<11} {listed(one.extra)}"] * bool(one.extra)
        lines.append(
            f"  Of {'its' if one.is_whole else 'its first'} {counted(one.n_read, 'record')}, "
            f"{one.n_skipped:,} would be skipped and {one.n_rejected:,} rejected."
        )
        print(printable("\n".join(lines)), end="\n\n")
        if len(one.rows):
            tables.print_frame(one.rows.drop("extra", "length"))
            print()
    if len(previews) > _MOST_PREVIEWS:
        print(f"... and {len(previews) - _MOST_PREVIEWS:,} more files.")
    Console().note("This was a dry run: nothing was stored.")
