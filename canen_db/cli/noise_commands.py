"""`canen noise`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from canen_db.base.console import printable
from canen_db.cli import tables
from canen_db.cli.common import Db, Encoding, Seed, group, mapping, open_corpus

app = group("Show and adjust the rules of the filter without_noise.")

Threshold = Annotated[str | None, Option(metavar="N|never", help="The least measure that is so.")]


@app.command()
def show(db: Db) -> None:
    """Show each rule's thresholds, and how many tweets it marks.

    Example: canen noise show tweets.duckdb
    """
    summary = open_corpus(db).show_noise()
    rows = [
        (rule, *("never" if one is None else f"{one:g}" for one in (suspicious, noisy)), *rest)
        for rule, suspicious, noisy, *rest in summary.rules.rows()
    ]
    tables.print_rows(summary.rules.columns, rows, "Noise rules")
    share = summary.n_noise / max(summary.n_tweets, 1)
    tables.print_paragraph(
        f"{summary.n_noise:,} of {summary.n_tweets:,} tweets ({share:.1%}) are noise: one rule "
        "calls them noisy, or two suspicious. To read them: FROM noise_marks WHERE is_noise"
    )


@app.command()
def learn(
    db: Db,
    paths: Annotated[
        list[str], Argument(metavar="PATH...", help="A message a line, a table, or NUS's XML.")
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
    topics = open_corpus(db).learn_noise(paths, map=mapping(map), encoding=encoding, seed=seed)
    shown = topics.select("topic", "message_share", "is_chat", topics["top_words"].list.join(" "))
    tables.print_frame(shown, "Topics")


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
    db: Db,
    name: Annotated[str, Argument(metavar="LIST", help="advertising, profanity or pronouns.")],
    add: Annotated[list[str] | None, Option(metavar="ENTRY", help="Repeatable.")] = None,
    remove: Annotated[list[str] | None, Option(metavar="ENTRY", help="Repeatable.")] = None,
    file: Annotated[Path | None, Option(help="Entries to add, one a line.")] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Change a word list or, with no option, print it.

    Example: canen noise edit tweets.duckdb advertising --add 'flash sale' --remove won
    """
    entries = open_corpus(db).edit_noise(
        name, add=add or (), remove=remove or (), file=file, encoding=encoding
    )
    if not (add or remove or file):
        print(printable("\n".join(entries)))
