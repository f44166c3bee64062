"""Which column of a table gives which field of a tweet, going by their names."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from canen_db.base.errors import CanenError, unknown
from canen_db.base.wording import listed

# The names that each field goes by. An earlier group is preferred to a later one; two columns from
# the same group are ambiguous. `retweeted` is absent on purpose: it says that the collector's own
# account retweeted the post.
_NAMES = {
    "text": [
        "note_tweet_text",
        "extended_tweet_full_text",
        "full_text",
        "raw_content",
        "text tweet tweets tweet_text content body message",
    ],
    "tweet_id": ["tweet_id status_id post_id", "id_str", "id"],
    "user_id": [
        "user_id_str from_user_id_str",
        "user_id author_id account_id from_user_id",
        "screen_name user_screen_name username author_username handle from_user from_user_name",
        "user author account",
    ],
    "region": ["region", "city"],
    "created_at": [
        "tweet_created_at tweet_created tweet_created_ts",
        "created_at",
        "timestamp datetime tweet_time timestamp_ms created created_utc date_created publish_date",
        "tweet_date",
        "date",
        "time",
    ],
    "time_of_day": [],
    "lang": ["lang language tweet_language"],
    "kind": ["kind tweet_type post_type"],
    "is_retweet": ["is_retweet is_rt"],
    "is_reply": ["is_reply"],
    "is_quote": ["is_quote is_quote_status is_quote_tweet"],
    "retweet_of": [
        "retweeted_status_id retweet_status_id retweet_id retweet_tweetid",
        "retweeted_status_id_str",
    ],
    "reply_to": [
        "in_reply_to_status_id reply_to_status_id in_reply_to_tweet_id reply_to_sid",
        "in_response_to_tweet_id",
        "in_reply_to_status_id_str",
    ],
    "quote_of": ["quoted_status_id quoted_tweet_id quoted_tweet_tweetid", "quoted_status_id_str"],
    "followers": [
        "followers followers_count follower_count user_followers user_followers_count",
        "author_followers from_user_follower_count",
    ],
    "friends": [
        "friends friends_count following following_count user_friends user_friends_count",
        "author_following from_user_friend_count",
    ],
}
FIELDS = tuple(_NAMES)
# The prefix of a field that is a key of `extra`.
EXTRA = "extra."

HYDRATE = (
    "holds tweet ids and no texts. Hydrate it first, with a tool such as twarc, and ingest what "
    "that writes."
)


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    """Make 'Tweet ID', 'tweet_id' and 'tweetId' the same."""
    return re.sub(r"[\W_]+", "", name.lower())


_KEYS = {field: {_key(name) for name in " ".join(_NAMES[field]).split()} for field in FIELDS}


def matching(names: str, columns: Collection[str]) -> list[str]:
    keys = set(map(_key, names.split()))
    found = [column for column in columns if _key(column) in keys]
    # An author.id beside an author_id is the same id again, inside the author's profile.
    return [column for column in found if "." not in column] or found


def check_fields(chosen: Mapping[str, str]) -> None:
    for field in chosen:
        if field not in FIELDS and not field.startswith(EXTRA):
            raise unknown("field", field, FIELDS)
    if chosen.get("text") == "":
        raise CanenError("A tweet must have a text. Name its column: --map text=COLUMN.")


def is_position(column: str) -> bool:
    return bool(re.fullmatch("[0-9]{1,6}", column))


def names_field(name: str, field: str | None = None) -> bool:
    """Whether a name is known as this field's, or as any field's."""
    return len(name) < 100 and any(
        _key(name) in _KEYS[one] for one in ([field] if field else _KEYS)
    )


def names_text(name: str, chosen: Mapping[str, str]) -> bool:
    if "text" in chosen:
        return name == chosen["text"] or (len(name) < 1000 and _key(name) == _key(chosen["text"]))
    return names_field(name, "text")


def find(file: str, name: str, columns: list[str], nested: Collection[str]) -> str:
    """Return the column that the user means: by its name, a like name, or its position."""
    if name in columns:
        return name
    if name in nested:
        raise CanenError(f"In {file}, {_holds_objects(name, 'FIELD', columns)}")
    if is_position(name):
        if not 1 <= int(name) <= len(columns):
            raise CanenError(f"{file} has no column {name}. Count from 1 to {len(columns)}.")
        return columns[int(name) - 1]
    alike = [column for column in columns if _key(column) == _key(name)]
    if len(alike) != 1:
        raise unknown(f"column in {file} named", name, columns)
    return alike[0]


def by_name(
    file: str, fields: Collection[str], columns: Collection[str], nested: Collection[str] = ()
) -> dict[str, list[str]]:
    """Return the columns of those fields that have any. The first with a value is to be used."""
    found = {}
    for field in fields:
        groups = [group for names in _NAMES[field] if (group := matching(names, columns))]
        if groups and len(groups[0]) > 1:
            first, second, *_ = groups[0]
            raise CanenError(
                f"In {file}, both '{first}' and '{second}' could be the {field}. "
                f"Choose one, as in --map '{field}={first}'."
            )
        if groups:
            # Some exports fill full_text only for the tweets that `text` cuts short.
            shorter = [
                name
                for group in groups[1:]
                for name in matching("extended_tweet_full_text full_text text", group)
            ]
            found[field] = groups[0] + shorter
        elif objects := matching(" ".join(_NAMES[field]), nested):
            raise CanenError(f"In {file}, {_holds_objects(objects[0], field, columns)}")
    if "text" in fields:
        _check_text(file, found, columns)
    return found


def clock_beside(date_column: str, columns: Collection[str]) -> list[str]:
    """Return the column that may have the time of day, where another has only the date."""
    return [name for name in matching("time", columns)[:1] if name != date_column]


def zone_in(columns: Collection[str]) -> list[str]:
    return matching("timezone tz utc_offset", columns)


def _check_text(file: str, found: Mapping[str, list[str]], columns: Collection[str]) -> None:
    if "text" not in found:
        if "tweet_id" in found and all(map(names_field, columns)):
            raise CanenError(f"{file} {HYDRATE}")
        hydrate = " If it has only ids, hydrate them first." if "tweet_id" in found else ""
        raise CanenError(
            f"No column of {file} is recognised as the text. Its columns are: "
            f"{listed(columns)}. Name it with --map text=COLUMN.{hydrate}"
        )
    whole = matching("extended_tweet note_tweet", columns)
    if whole and not any(column.startswith(f"{whole[0]}.") for column in columns):
        raise CanenError(
            f"In {file}, the whole texts are inside the objects of '{whole[0]}', and "
            f"'{found['text'][0]}' has them cut short. Ingest the JSON that the table was made "
            f"from, or accept that with --map 'text={found['text'][0]}'."
        )


def _holds_objects(name: str, field: str, columns: Collection[str]) -> str:
    inside = [column for column in columns if column.startswith(f"{name}.")]
    if field == "text" and len(inside) > 1 and inside[0] == f"{name}.0":
        return (
            f"'{name}' holds a list of values, not one text. Give one record a tweet, as "
            "orient='records' does."
        )
    return (
        f"'{name}' holds objects or lists. Name a value inside it ({listed(inside, 8) or 'none'}) "
        f"with --map {field}=PATH, or none with --map {field}=."
    )
