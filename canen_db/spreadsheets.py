"""Keeping a text from being run as a formula when a CSV file is opened in a spreadsheet."""

# What gets an apostrophe before it. Taking in texts that have some already makes that reversible.
FORMULA = r"'*(?:\s*[=+@-]|[\t\r])"
