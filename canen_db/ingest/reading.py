"""What is known of one file while it is being read, and what follows once it all has been."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from canen_db.base.errors import CanenError
from canen_db.base.wording import counted
from canen_db.ingest import columns, ids
from canen_db.ingest.layout import Layout
from canen_db.ingest.options import IngestOptions
from canen_db.ingest.table import Extent


def tallies(cells: pl.DataFrame) -> pl.DataFrame:
    """Return the arguments of `Reading.add` for each file of a validated batch."""
    is_kept, order = pl.col("is_kept"), pl.col("order")
    counted_rows = {
        "n_skipped_retweets": pl.col("is_skipped_retweet"),
        "n_notices": pl.col("is_notice"),
        "n_kept": is_kept,
        "n_like_retweets": is_kept & pl.col("looks_retweeted"),
        "n_showing_retweets": pl.col("shows_retweets").is_not_null(),
        "n_cut_texts": is_kept & pl.col("is_cut").is_in(["true", "True", "TRUE"]),
        "n_ids_for_texts": is_kept & pl.col("text").str.contains(r"^[0-9]{15,20}$"),
        "n_local": is_kept & pl.col("is_local"),
        "n_day_first": order == "day",
        "n_month_first": order == "month",
        "n_day_first_twice": is_kept & pl.col("day_first_twice"),
        "n_month_first_twice": is_kept & pl.col("month_first_twice"),
    }
    return (
        cells.with_columns(**counted_rows)
        .group_by("file_number")
        .agg(
            pl.col(*counted_rows).sum(),
            n_read=pl.len(),
            doubtful_date=pl.col("created_at").filter(order == "either").first(),
            tweet_ids=ids.sample("tweet_id"),
            user_ids=ids.sample("user_id"),
        )
    )


@dataclass
class Reading:
    # The file's place in the load, from 0.
    number: int
    name: str
    layout: Layout
    options: IngestOptions
    # The region and the author of the whole file, if they are given.
    region: str | None
    author: str | None
    # Whether a spreadsheet may have saved it.
    is_sheet: bool
    extent: Extent
    remarks: list[str]
    is_cut_off: bool = False
    # False where a dry run has stopped before the end.
    is_whole: bool = True
    counts: Counter[str] = field(default_factory=Counter)
    long_ids: dict[str, set[str]] = field(
        default_factory=lambda: {one: set() for one in ids.FIELDS}
    )
    # A date that could have the day or the month first.
    doubtful_date: str | None = None
    # The position and the reason.
    first_reject: tuple[int, str] | None = None

    def add(
        self, doubtful_date: str | None, tweet_ids: list[str], user_ids: list[str], **counts: int
    ) -> None:
        self.counts.update(counts)
        self.doubtful_date = self.doubtful_date or doubtful_date
        for known, more in zip(self.long_ids.values(), (tweet_ids, user_ids), strict=True):
            if len(known) < ids.SAMPLE:
                known.update(more)

    def reject(self, position: int, reason: str) -> None:
        self.first_reject = min((position, reason), self.first_reject or (position, reason))

    @property
    def is_month_first(self) -> bool:
        return bool(self.counts["n_month_first"])

    @property
    def text_decides(self) -> bool:
        """Whether the format has a field for retweets that this file was saved without."""
        return "shows_retweets" in self.layout.fields and not self.counts["n_showing_retweets"]

    @property
    def n_retweets(self) -> int:
        """The retweets that are skipped."""
        are_more = self.text_decides and not self.options.keep_retweets
        return self.counts["n_skipped_retweets"] + are_more * self.counts["n_like_retweets"]

    @property
    def n_rejected(self) -> int:
        """Those rejected for what they are, and not for what is already stored."""
        others = ("n_kept", "n_skipped_retweets", "n_notices")
        return self.counts["n_read"] - sum(self.counts[name] for name in others)

    def check(self) -> None:
        """Refuse a file that gave no tweet, or that could be misread."""
        counts = self.counts
        if self.first_reject and not counts["n_kept"] and 2 * self.n_rejected > counts["n_read"]:
            position, reason = self.first_reject
            raise CanenError(
                f"No tweet of {self.name} could be stored. The record at position {position} was "
                f"rejected because {reason}. Nothing was changed. Mend the file, or choose other "
                "columns with --map FIELD=COLUMN."
            )
        if 2 * counts["n_ids_for_texts"] > counts["n_kept"]:
            raise CanenError(f"{self.name} {columns.HYDRATE}")
        if self.is_sheet:
            ids.refuse_zeros(self.name, self.long_ids)
        if counts["n_day_first"] and self.is_month_first:
            raise CanenError(
                f"In {self.name}, some dates have the day first and others the month. Give them "
                "one order, or say which is right, as in --date-format '%d/%m/%Y %H:%M'."
            )
        if self.doubtful_date and not (counts["n_day_first"] or self.is_month_first):
            raise CanenError(
                f"In {self.name}, the date {self.doubtful_date} could have the day or the month "
                "first. Say which, as in --date-format '%d/%m/%Y %H:%M'."
            )

    def cautions(self) -> list[str]:
        """Return what bears on how this file's tweets should be read."""
        counts, said = self.counts, list(self.remarks)
        if self.is_cut_off:
            said.append(
                "the file is cut off. What comes before the cut is kept; ingest the whole file to "
                "add the rest."
            )
        if n := counts["n_cut_texts"]:
            said.append(
                f"Twitter cut {counted(n, 'text')} short. Hydrating with tweet_mode=extended gives "
                "whole ones."
            )
        if (n := counts["n_like_retweets"]) and not self.text_decides:
            said.append(
                f"stored {counted(n, 'text')} starting with 'RT @', which the file does not mark "
                "as retweets. A filter can leave them out: text NOT LIKE 'RT @%'"
            )
        if n := counts["n_month_first_twice" if self.is_month_first else "n_day_first_twice"]:
            said.append(
                f"{counted(n, 'time')} fell in the hour that repeats when the clocks go back, and "
                "the earlier hour was taken."
            )
        if counts["n_local"] and not self.options.timezone and self.layout.zone_column:
            said.append(
                "times that state no zone were taken for UTC, whatever "
                f"'{self.layout.zone_column}' says. If they are local, drop this load and give "
                "--timezone."
            )
        if self.options.region in self.layout.extra:
            said.append(
                f"--region put every tweet in one region, called '{self.region}'. If you meant the "
                f"column of that name, drop this load and give --map region={self.region}"
            )
        said += [
            f"each {name} is a number that a float can hold, so their last digits were probably "
            "lost. They may not match the same ids from other files."
            for name, some in self.long_ids.items()
            if ids.were_floats(some)
        ]
        return said


def check_all(readings: Sequence[Reading]) -> None:
    """Small files show rounded ids only when taken together."""
    for reading in readings:
        reading.check()
    if sheets := [one for one in readings if one.is_sheet]:
        pooled = {name: set().union(*(one.long_ids[name] for one in sheets)) for name in ids.FIELDS}
        ids.refuse_zeros(f"{sheets[0].name} or the files after it", pooled)
