"""The texts that a spreadsheet would run as formulas. Exports escape them, and ingest unescapes."""

# The start of a text that is escaped with a leading apostrophe. The pattern also matches such texts
# after any number of apostrophes, so that the escaping can be reversed exactly.
FORMULA = r"'*(?:\s*[=+@-]|[\t\r])"
