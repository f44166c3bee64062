"""Which column of a file gives which field of a tweet."""

import re
from collections.abc import Mapping
from pathlib import Path

from canen_db.errors import CanenError, listed, unknown
from canen_db.ingest.table import Table

# The names that each field goes by. An earlier group is preferred to a later one; two columns from
# the same group are ambiguous. `retweeted` is absent on purpose: it says that the collector's own
# account retweeted the post.
_NAMES = {
    "text": ["full_text", "raw_content", "text tweet tweets tweet_text content body message"],
    "short_text": [],
    "tweet_id": ["tweet_id status_id post_id", "id_str", "id"],
    "user_id": [
        "user_id_str",
        "user_id author_id account_id",
        "screen_name user_screen_name username author_username handle",
        "user author account",
    ],
    "region": ["region", "city"],
    "created_at": ["created_at", "timestamp datetime tweet_time timestamp_ms", "date", "time"],
    "time_of_day": [],
    "lang": ["lang language tweet_language"],
    "kind": ["kind tweet_type post_type"],
    "is_retweet": ["is_retweet is_rt"],
    "is_reply": ["is_reply"],
    "is_quote": ["is_quote is_quote_status"],
    "retweet_of": [
        "retweeted_status_id retweet_status_id retweet_id retweet_tweetid",
        "retweeted_status_id_str referenced_tweets_retweeted_id",
    ],
    "reply_to": [
        "in_reply_to_status_id reply_to_status_id in_reply_to_tweet_id",
        "in_reply_to_status_id_str referenced_tweets_replied_to_id",
    ],
    "quote_of": [
        "quoted_status_id quoted_tweet_id",
        "quoted_status_id_str referenced_tweets_quoted_id",
    ],
    "followers": ["followers followers_count follower_count user_followers user_followers_count"],
    "friends": ["friends friends_count following following_count user_friends user_friends_count"],
}
FIELDS = tuple(_NAMES)

# Fields that are known by their name only where another field has a certain column.
_COMPANIONS = {
    "short_text": ("text", "text", "full_text"),
    "time_of_day": ("time", "created_at", "date"),
}

# Where Twitter's own records keep the whole text and the marks of a retweet.
_API_OBJECTS = "extended_tweet note_tweet retweeted_status referenced_tweets includes data"


def _key(name: str) -> str:
    """Make 'Tweet ID', 'tweet_id' and 'tweetId' the same."""
    return re.sub(r"[\W_]+", "", name.lower())


def _matching(names: str, columns: list[str]) -> list[str]:
    keys = set(map(_key, names.split()))
    return [column for column in columns if _key(column) in keys]


def check_fields(chosen: Mapping[str, str]) -> None:
    for field in chosen:
        if field not in FIELDS:
            raise unknown("field", field, FIELDS)
    if chosen.get("text") == "":
        raise CanenError("A tweet must have a text. Name its column: --map text=COLUMN.")


def names_text(name: str, chosen: Mapping[str, str]) -> bool:
    if "text" in chosen:
        return _key(name) == _key(chosen["text"])
    return bool(_matching(" ".join(_NAMES["text"]), [name]))


def map_columns(path: Path, table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    """Return the column of each field that the file has. A chosen column of '' means none."""
    mapping = {field: _find(path, table, name) for field, name in chosen.items() if name}
    free = [column for column in table.columns if column not in mapping.values()]
    if "text" not in chosen and (objects := _matching(_API_OBJECTS, table.nested)):
        raise _not_flat(path, objects[0])
    for field in (field for field in FIELDS if field not in chosen):
        groups = (_matching(names, free) for names in _NAMES[field])
        match next(filter(None, groups), []):
            case [column]:
                mapping[field] = column
            case [first, second, *_]:
                raise CanenError(
                    f"In {path}, both '{first}' and '{second}' could be the {field}. "
                    f"Choose one, as in --map '{field}={first}'."
                )
            case _ if objects := _matching(" ".join(_NAMES[field]), table.nested):
                raise _not_flat(path, objects[0])
    if "text" not in mapping:
        raise CanenError(
            f"No column of {path} is recognised as the text. Its columns are: "
            f"{listed(table.columns)}. Name it with --map text=COLUMN."
        )
    for field, (name, main_field, main_name) in _COMPANIONS.items():
        beside = _key(mapping.get(main_field, "")) == _key(main_name)
        if beside and field not in chosen and (found := _matching(name, free)):
            mapping[field] = found[0]
    return {field: mapping[field] for field in FIELDS if field in mapping}


def _find(path: Path, table: Table, name: str) -> str:
    if name in table.columns:
        return name
    if name in table.nested:
        raise _not_flat(path, name)
    alike = [column for column in table.columns if _key(column) == _key(name)]
    if len(alike) != 1:
        raise unknown(f"column in {path} named", name, table.columns)
    return alike[0]


def _not_flat(path: Path, column: str) -> CanenError:
    return CanenError(
        f"{path} is not a flat table: '{column}' holds objects or lists, as in the records of "
        "Twitter's API. Read as it is, it would give cut texts or no authors. Flatten it to one "
        "plain column a field."
    )
