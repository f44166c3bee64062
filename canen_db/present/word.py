"""Describes how each group uses one word."""

from collections.abc import Iterator
from typing import Any

from canen_db.base.regions import group_noun
from canen_db.compare.word import Word
from canen_db.present import labels
from canen_db.present.blocks import Block, Caveat, Paragraph, Quotations, Table


def describe(word: Word) -> Iterator[Block]:
    noun = group_noun(word.group_by)
    title = f"'{word.word}' in {labels.tweets(word.filter, word.group_by, word.regions)}"
    yield Table.from_frame(word.groups.rename({"group_name": noun}), title).drop_empty_columns()
    for row in word.discoveries.iter_rows(named=True):
        test = "not tested" if row["q_value"] is None else f"q = {row['q_value']:.2g}"
        yield Paragraph(
            f"For {row['focus']} against {row['controls']} it has rank {row['rank']:,} of "
            f"{row['n_ranked']:,} ({test}; discovery {row['discovery_id']})."
        )
    yield Caveat(
        f"The vectors are from {word.source}. The tweets below are chosen to contrast, so they "
        f"can differ even if the {noun}s do not."
        if word.source
        else "No neighbours are shown, and the tweets below are drawn at random, because these "
        "tweets have no vectors yet. Run `canen discover` or `canen train` to get them."
    )
    for tweets in word.examples.partition_by("group_name"):
        yield Quotations(tweets["group_name"][0], list(map(_quote, tweets.iter_rows(named=True))))


def _quote(tweet: dict[str, Any]) -> str:
    text = " ".join(tweet["text"].split())
    date = tweet["created_at"] and f"{tweet['created_at']:%Y-%m-%d}"
    credit = ", ".join(filter(None, [tweet["user_id"], date]))
    return f"{text} ({credit})" if credit else text
