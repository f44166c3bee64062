"""What a parser yields for each record of a file."""

from dataclasses import dataclass
from typing import Any

from canen_db.files import limits

# The reason for rejecting the last record of a cut-off file.
CUT_OFF = "the file is cut off in the middle of it"

# A record's position, its parsed value and its approximate size in bytes. The position counts from
# 1. It is the line in a text file, the row in a sheet or a frame, or the item in a JSON array.
Record = tuple[int, Any, int]


@dataclass
class BadRecord:
    """A record that could not be parsed. Only the start of an oversize record is kept."""

    position: int
    reason: str
    text: str

    def __post_init__(self) -> None:
        if self.reason in limits.OVERSIZE_REASONS or len(self.text) > limits.MAX_POST_LENGTH:
            self.text = self.text[: limits.EXCERPT_LENGTH]
