"""`canen noise`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from canen_db.base.console import printable
from canen_db.cli import output
from canen_db.cli.common import Db, Encoding, Seed, given_options, open_corpus, subcommands

app = subcommands("Show and adjust the rules of the filter without_noise.")

Entries = Annotated[list[str] | None, Option(metavar="ENTRY", help="An entry. Repeatable.")]
Threshold = Annotated[str | None, Option(metavar="N|never", help="The level's minimum measure.")]


@app.command()
def show(db: Db) -> None:
    """Show each rule's thresholds, and how many tweets it marks.

    Example: canen noise show tweets.duckdb
    """
    from canen_db.present.filters import describe_noise

    output.show(describe_noise(open_corpus(db).show_noise()))


@app.command()
def learn(
    ctx: Context,
    db: Db,
    paths: Annotated[
        list[str], Argument(metavar="PATH...", help="A message per line, a table, or NUS SMS XML.")
    ],
    map: Annotated[
        list[str] | None, Option(metavar="text=COLUMN", help="A table's column of messages.")
    ] = None,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
) -> None:
    """Train the chit-chat model on conversational messages and a sample of the tweets.

    Example: canen noise learn tweets.duckdb messages.txt
    """
    from canen_db.present.filters import describe_topics

    output.show(describe_topics(open_corpus(db).learn_noise(paths, **given_options(ctx))))


@app.command("set")
def set_thresholds(
    db: Db,
    rule: Annotated[str, Argument(metavar="RULE")],
    suspicious: Threshold = None,
    noisy: Threshold = None,
) -> None:
    """Change a rule's thresholds.

    Example: canen noise set tweets.duckdb posting_rate --suspicious 50 --noisy never
    """
    open_corpus(db).set_noise(rule, suspicious=suspicious, noisy=noisy)


@app.command()
def edit(
    ctx: Context,
    db: Db,
    name: Annotated[str, Argument(metavar="LIST", help="advertising, profanity or pronouns.")],
    add: Entries = None,
    remove: Entries = None,
    file: Annotated[Path | None, Option(help="Entries to add, one per line.")] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Change a word list or, with no option, print it.

    Example: canen noise edit tweets.duckdb advertising --add 'flash sale' --remove won
    """
    entries = open_corpus(db).edit_noise(name, **given_options(ctx))
    if not (add or remove or file):
        print(printable("\n".join(entries)))
