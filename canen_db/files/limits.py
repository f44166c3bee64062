"""The limits on a record, which keep a damaged file from taking all the time or memory."""

# Bytes in a line, or in an item of a JSON array. A page of 500 tweets has about 3 MB.
MAX_RECORD_BYTES = 32 * 2**20
# A longer record is passed over to reach the next, but only this far.
LONGEST_SKIP = 256 * 2**20
# Characters in one post in JSON. A tweet with all its parts has about 10,000.
LONGEST_POST = 2**21
# Characters in a text, or in a cell of a separated table. It is the csv module's own limit.
MAX_TEXT_LENGTH = 131_072
# Objects and lists inside one another. A tweet has about 10.
DEEPEST = 500
# Lines in one row of a separated table.
MOST_LINES = 2000
# Bytes in a workbook, unpacked.
LARGEST_WORKBOOK = 2**30

# What `rejects` keeps of a record that is over a limit.
KEPT_OF_OVERSIZE = 1000

TOO_LONG = f"it is over {MAX_RECORD_BYTES // 2**20} MB, the limit for a record"
POST_TOO_LONG = f"it is over {LONGEST_POST // 2**20} MB, the limit for one post"
TOO_DEEP = f"it is nested over {DEEPEST} deep, the limit for a record"
TEXT_TOO_LONG = f"it has over {MAX_TEXT_LENGTH:,} characters in one value, the limit for a text"
OVERSIZE = (TOO_LONG, POST_TOO_LONG, TOO_DEEP, TEXT_TOO_LONG)


def kept(reason: str, record: str) -> str:
    """Return as much of a rejected record as is stored."""
    return record[: KEPT_OF_OVERSIZE if reason in OVERSIZE or len(record) > LONGEST_POST else None]


LONGEST_RECORD, LONGEST_TEXT = MAX_RECORD_BYTES, MAX_TEXT_LENGTH
