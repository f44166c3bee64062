"""A personal archive, whose tweets have their author and their long texts in other files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from canen_db.base.errors import CanenError
from canen_db.files.file_reader import FileReader
from canen_db.files.inputs import folder_of
from canen_db.ingest.readers import json_posts
from canen_db.ingest.readers.json_values import Value, values_of

_OF_TWEETS = re.compile(r"\s*window\.YTD\.(?:tweets?|community_tweet)\.")
# A long text lacks the mentions that a reply starts with, and its tweet has more links.
_NOT_COMPARED = re.compile(r"^(?:@\w+\s+)+|https?://\S+|&(?:amp|lt|gt);|\W")

# The long texts that were posted in each second.
_Notes = defaultdict[int, list[str]]


def tweets(content: FileReader, head: str, needs_author: bool) -> Iterator[Value]:
    if not _OF_TWEETS.match(head):
        raise CanenError(
            f"{content} is a part of a personal archive that does not hold its tweets. "
            "Ingest the archive's zip file, its folder or its tweets.js."
        )
    account = next(_items(content, "account.js", "account"), {})
    if needs_author and not account.get("accountId"):
        raise CanenError(
            f"{content} does not say whose tweets these are, and there is no account.js beside it "
            "that does. Put that file there, or give --author-from, or --map user_id= for none."
        )
    user = {"id_str": account.get("accountId"), "screen_name": account.get("username")}
    return _completed(content, user, _notes(content))


def _completed(content: FileReader, user: dict[str, Any], notes: _Notes) -> Iterator[Value]:
    for value in values_of(content, is_array=True):
        # Archives before 2020 have no wrapper.
        tweet = value.parsed and value.parsed.get("tweet", value.parsed)
        if isinstance(tweet, dict):
            note = {"text": _long_text(tweet, notes)}
            yield json_posts.written(value.position, tweet | {"user": user, "note_tweet": note})
        else:
            yield value


def _items(beside: FileReader, name: str, key: str) -> Iterator[dict[str, Any]]:
    if (file := folder_of(beside.file) / name).exists():
        for value in values_of(FileReader(file, beside.encoding), is_array=True):
            if value.fault:
                raise CanenError(f"{file} is damaged: {value.fault}. Copy the archive again.")
            if value.parsed and isinstance(item := value.parsed.get(key), dict):
                yield item


def _notes(content: FileReader) -> _Notes:
    notes: _Notes = defaultdict(list)
    for note in _items(content, "note-tweet.js", "noteTweet"):
        match note:
            case {"createdAt": str(time), "core": {"text": str(text)}}:
                with content.explained():
                    notes[int(datetime.fromisoformat(time).timestamp())].append(text)
    return notes


def _long_text(tweet: dict[str, Any], notes: _Notes) -> str | None:
    """No id links a long text to its tweet: it has the same time, to a second, and start."""
    short = str(tweet.get("full_text"))
    if not notes or "…" not in short:
        return None
    try:
        posted = datetime.strptime(str(tweet.get("created_at")), "%a %b %d %H:%M:%S %z %Y")
    except ValueError:
        return None
    second = int(posted.timestamp())
    start = _NOT_COMPARED.sub("", short.rpartition("…")[0])
    candidates = (text for near in (0, -1, 1) for text in notes.get(second + near, []))
    return next(
        (text for text in candidates if _NOT_COMPARED.sub("", text).startswith(start)), None
    )
