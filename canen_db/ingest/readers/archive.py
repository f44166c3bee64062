"""Reading a personal Twitter archive, which keeps the author and long texts in separate files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from canen_db.base.errors import CanenError
from canen_db.files.file_reader import FileReader, reporting_errors
from canen_db.files.inputs import folder_of
from canen_db.files.json_values import JsonValue, values_of
from canen_db.ingest.readers import json_posts

_TWEETS_FILE_START = re.compile(r"\s*window\.YTD\.(?:tweets?|community_tweet)\.")
# What may differ between a tweet and its long text: leading mentions, links, escapes, punctuation.
_IGNORED_IN_COMPARISON = re.compile(r"^(?:@\w+\s+)+|https?://\S+|&(?:amp|lt|gt);|\W")


def tweets(reader: FileReader, head: str, needs_author: bool) -> Iterator[JsonValue]:
    """Yield the tweets, each with `user` and `note_tweet` added as in API version 1.1."""
    if not _TWEETS_FILE_START.match(head):
        raise CanenError(
            f"{reader} is part of a Twitter archive, but does not hold its tweets. "
            "Ingest the archive's zip file, its folder or its tweets.js."
        )
    account = next(_items_in_sibling(reader, "account.js", "account"), {})
    if needs_author and not account.get("accountId"):
        raise CanenError(
            f"The author of {reader} is unknown, because there is no account.js beside it. Put "
            "that file there, give --author-from, or store no author with --map user_id=."
        )
    user = {"id_str": account.get("accountId"), "screen_name": account.get("username")}
    long_texts = _long_texts_by_second(reader)
    for value in values_of(reader, is_array=True):
        # Since 2020, each tweet is wrapped in an object with the key "tweet".
        tweet = value.parsed and value.parsed.get("tweet", value.parsed)
        if isinstance(tweet, dict):
            note = {"text": _long_text(tweet, long_texts)}
            yield json_posts.serialise(value.position, tweet | {"user": user, "note_tweet": note})
        else:
            yield value


def _items_in_sibling(reader: FileReader, name: str, key: str) -> Iterator[dict[str, Any]]:
    if (file := folder_of(reader.file) / name).exists():
        for value in values_of(FileReader(file, reader.encoding), is_array=True):
            if value.fault:
                raise CanenError(f"{file} is damaged: {value.fault}. Copy the archive again.")
            if value.parsed and isinstance(item := value.parsed.get(key), dict):
                yield item


def _long_texts_by_second(reader: FileReader) -> dict[int, list[str]]:
    texts = defaultdict(list)
    for note in _items_in_sibling(reader, "note-tweet.js", "noteTweet"):
        match note:
            case {"createdAt": str(time), "core": {"text": str(text)}}:
                with reporting_errors(reader):
                    texts[int(datetime.fromisoformat(time).timestamp())].append(text)
    return texts


def _long_text(tweet: dict[str, Any], long_texts: dict[int, list[str]]) -> str | None:
    """Find a tweet's long text by its time (within a second) and its start. No id links them."""
    short_text = str(tweet.get("full_text"))
    if not long_texts or "…" not in short_text:
        return None
    try:
        time = datetime.strptime(str(tweet.get("created_at")), "%a %b %d %H:%M:%S %z %Y")
    except ValueError:
        return None
    start = _IGNORED_IN_COMPARISON.sub("", short_text.rpartition("…")[0])
    for offset in (0, -1, 1):
        for text in long_texts.get(int(time.timestamp()) + offset, []):
            if _IGNORED_IN_COMPARISON.sub("", text).startswith(start):
                return text
    return None
