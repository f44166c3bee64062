"""What is known of one file while it is being read."""

from collections import Counter
from dataclasses import dataclass, field

from canen_db.errors import CanenError, counted
from canen_db.ingest.layout import Layout
from canen_db.ingest.table import Extent


@dataclass
class Reading:
    # The file's place in the load, from 0.
    number: int
    name: str
    layout: Layout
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
    # A date that could have the day or the month first.
    doubtful_date: str | None = None
    # The position and the reason.
    first_reject: tuple[int, str] | None = None

    def count(self, doubtful_date: str | None = None, **counts: int) -> None:
        self.counts.update(counts)
        self.doubtful_date = self.doubtful_date or doubtful_date

    def reject(self, position: int, reason: str) -> None:
        self.first_reject = min((position, reason), self.first_reject or (position, reason))

    @property
    def is_month_first(self) -> bool:
        return bool(self.counts["n_month_first"])

    def check(self) -> None:
        """Refuse a file that gave no tweet, or whose dates could be read in two ways."""
        if self.first_reject and not self.counts["n_kept"] + self.counts["n_retweets"]:
            position, reason = self.first_reject
            raise CanenError(
                f"No tweet of {self.name} could be stored. The record at position {position} was "
                f"rejected because {reason}. Nothing was changed. Mend the file, or choose other "
                "columns with --map FIELD=COLUMN."
            )
        if self.counts["n_day_first"] and self.is_month_first:
            raise CanenError(
                f"In {self.name}, some dates have the day first and others the month. Give them "
                "one order, or say which is right, as in --date-format '%d/%m/%Y %H:%M'."
            )
        if self.doubtful_date and not (self.counts["n_day_first"] or self.is_month_first):
            raise CanenError(
                f"In {self.name}, the date {self.doubtful_date} could have the day or the month "
                "first. Say which, as in --date-format '%d/%m/%Y %H:%M'."
            )

    def cautions(self) -> list[str]:
        """Return what bears on how this file's tweets should be read."""
        said = list(self.remarks)
        if self.is_cut_off:
            said.append(
                "the file is cut off. What comes before the cut is kept; ingest the whole file to "
                "add the rest."
            )
        if n := self.counts["n_cut_texts"]:
            said.append(
                f"Twitter cut {counted(n, 'text')} short. Hydrating with tweet_mode=extended gives "
                "whole ones."
            )
        if n := self.counts["n_twice"]:
            said.append(
                f"{counted(n, 'time')} fell in the hour that repeats when the clocks go back, and "
                "the earlier hour was taken."
            )
        return said
