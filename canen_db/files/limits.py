"""Size limits that keep a damaged file from using unbounded time or memory."""

# A line, or an item of a JSON array. An API page of 500 tweets has about 3 MB.
MAX_RECORD_BYTES = 32 * 2**20
# A line over MAX_RECORD_BYTES is skipped. A line over this limit makes the whole file an error.
MAX_LINE_BYTES = 256 * 2**20
# Characters in the JSON of one post. A tweet with all its metadata has about 10,000.
MAX_POST_LENGTH = 2**21
# Characters in a text or a CSV cell. This is the csv module's limit.
MAX_TEXT_LENGTH = 131_072
# Levels of nested JSON objects and lists. A tweet has about 10.
MAX_DEPTH = 500
MAX_LINES_PER_CSV_ROW = 2000
# After decompression.
MAX_WORKBOOK_BYTES = 2**30

# The reasons that the view `rejects` gives for a record that is over a limit.
TOO_LONG = f"it is over {MAX_RECORD_BYTES // 2**20} MB, the limit for a record"
POST_TOO_LONG = f"it is over {MAX_POST_LENGTH // 2**20} MB, the limit for one post"
TOO_DEEP = f"it is nested over {MAX_DEPTH} deep, the limit for a record"
TEXT_TOO_LONG = f"it has over {MAX_TEXT_LENGTH:,} characters in one value, the limit for a text"
OVERSIZE_REASONS = (TOO_LONG, POST_TOO_LONG, TOO_DEEP, TEXT_TOO_LONG)
# The number of characters that `rejects` keeps of such a record.
EXCERPT_LENGTH = 1000
