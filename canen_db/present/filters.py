"""Describes a filter expression, the noise rules and the topics of the chit-chat model."""

from collections.abc import Iterator

import polars as pl

from canen_db.filters.noise.settings import NoiseSummary
from canen_db.filters.selection import FilterSummary
from canen_db.present.blocks import Block, Code, Paragraph, Table


def describe_filter(summary: FilterSummary) -> Iterator[Block]:
    yield Table.from_frame(summary.kept, f"Kept by {summary.filter}")
    for step, cutoffs in summary.cutoffs.items():
        yield Table.from_frame(cutoffs, f"Cut-offs of {step}")
    for statement in (*summary.forms, summary.sql):
        yield Code(statement.replace("\r\n", "\n").expandtabs(4) + ";")


def describe_noise(summary: NoiseSummary) -> Iterator[Block]:
    share = summary.n_noise / max(summary.n_tweets, 1)
    yield Paragraph(
        f"{summary.n_noise:,} of {summary.n_tweets:,} tweets ({share:.1%}) are noise. A tweet is "
        "noise if one rule marks it as noisy, or if two rules mark it as suspicious. To read "
        "these tweets, query: FROM noise_marks WHERE is_noise"
    )
    thresholds = pl.col("suspicious", "noisy").map_elements("{:g}".format, pl.String)
    yield Table.from_frame(summary.rules.with_columns(thresholds.fill_null("never")), "Noise rules")


def describe_topics(topics: pl.DataFrame) -> Iterator[Block]:
    shown = topics.select("topic", "message_share", "is_chat", "top_words")
    yield Table.from_frame(shown, "Topics")
