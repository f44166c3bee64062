"""`canen export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from canen_db.cli.common import Db, Profile, Replace, Seed, Skip, group, open_corpus

app = group("Write tweets to a file.")


@app.command()
def tweets(
    db: Db,
    file: Annotated[Path, Argument(metavar="FILE", help="Add .gz or .zst to compress it.")],
    filter: Annotated[str, Option(metavar="EXPR", help="A filter expression.")] = "all_tweets",
    region: Annotated[str, Option(help="A region, or `all`.")] = "all",
    format: Annotated[
        str | None,
        Option(metavar="parquet|csv|jsonl|tokens|ids", help="[default: the file's extension]"),
    ] = None,
    profile: Profile = "canen",
    skip: Skip = None,
    seed: Seed = 0,
    replace: Replace = False,
) -> None:
    """Write a selection as a table, as tokenised text, or as ids alone.

    Example: canen export tweets tweets.duckdb ids.txt --format ids --filter cap_100
    """
    open_corpus(db).export_tweets(
        file,
        filter=filter,
        region=region,
        format=format,
        profile=profile,
        skip=skip or (),
        seed=seed,
        replace=replace,
    )
