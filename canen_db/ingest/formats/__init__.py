"""The formats that are recognised. Any other table is mapped by the names of its columns."""

from collections.abc import Container

from canen_db.ingest.formats import bluesky, mastodon, reddit, scrapers, tables, twitter
from canen_db.ingest.formats.format import Format

# The first that fits is taken.
FORMATS = (
    tables.EXPORT,
    tables.TWARC_CSV,
    tables.RTWEET,
    tables.TWINT,
    scrapers.ZEESCHUIMER,
    scrapers.SNSCRAPE,
    twitter.V1,
    twitter.V2,
    twitter.ACTIVITY,
    bluesky.JETSTREAM,
    bluesky.HYDRATED,
    mastodon.STATUS,
    reddit.ITEM,
)


def recognise(columns: Container[str], partial: bool = True) -> Format | None:
    """`partial` admits the formats that need all of a file's columns to be known."""
    candidates = (format for format in FORMATS if partial or not format.is_partial)
    return next((format for format in candidates if format.fits(columns)), None)
