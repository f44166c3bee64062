"""The `raw` profile, which only splits a text at white space."""

from canen_db.text import steps

FIRST = steps.split_at_spaces
STEPS = ()
