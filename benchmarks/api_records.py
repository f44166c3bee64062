"""Full records of Twitter's API v1.1, of the usual size and shape, around real texts."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import cycle, islice

import polars as pl

from benchmarks.measure import data_folder

_COLOURS = ("background", "link", "sidebar_border", "sidebar_fill", "text")
_IMAGES = ("background_image_url", "image_url", "banner_url")


def lines(n: int) -> Iterator[str]:
    """Yield n distinct tweets. None is a retweet, since those would be skipped and cost less."""
    texts = pl.read_parquet(data_folder() / "tweets" / "congress.parquet", columns=["text"])["text"]
    texts = texts.filter(~texts.str.strip_chars_start().str.starts_with("RT @"))
    users = [json.dumps(_user(number)) for number in range(5000)]
    for number, text in enumerate(islice(cycle(texts), n)):
        tweet = _tweet(number, text, "USER")
        if number % 10 == 0:
            quoted = _tweet(number + n, text, "USER")
            tweet |= _with_string("quoted_status_id", quoted["id"])
            tweet |= {"is_quote_status": True, "quoted_status": quoted}
        yield json.dumps(tweet).replace('"user": "USER"', f'"user": {users[number % 5000]}') + "\n"


def _with_string(name: str, number: int | None) -> dict[str, object]:
    return {name: number, f"{name}_str": number and str(number)}


def _tweet(number: int, text: str, user: str) -> dict[str, object]:
    posted = datetime(2019, 1, 1) + timedelta(seconds=29 * number)
    is_long, is_reply = len(text) > 140, number % 4 == 0
    link = {
        "url": f"https://example.org/{number:x}",
        "expanded_url": f"https://example.org/articles/{number}",
        "display_url": f"example.org/articles/{number}",
        "indices": [100, 123],
    }
    mention = {"screen_name": "account_1", "name": "Account 1", **_with_string("id", 900_001)}
    entities = {
        "hashtags": [{"text": "example", "indices": [10, 18]}],
        "urls": [link],
        "user_mentions": [mention | {"indices": [0, 10]}],
        "symbols": [],
    }
    extended = {"full_text": text, "display_text_range": [0, len(text)], "entities": entities}
    return {
        "created_at": posted.strftime("%a %b %d %H:%M:%S +0000 %Y"),
        **_with_string("id", 1_080_000_000_000_000_001 + number * 121_634_816_017),
        "text": text[:139] + "…" if is_long else text,
        "source": '<a href="https://example.org/download/phone" rel="nofollow">For Phones</a>',
        "truncated": is_long,
        **_with_string("in_reply_to_status_id", 10**18 + number if is_reply else None),
        **_with_string("in_reply_to_user_id", 900_001 if is_reply else None),
        "in_reply_to_screen_name": "account_1" if is_reply else None,
        "user": user,
        **dict.fromkeys(["geo", "coordinates", "place", "contributors"]),
        "is_quote_status": False,
        **({"extended_tweet": extended} if is_long else {}),
        **{f"{name}_count": number % 7 for name in ("quote", "reply", "retweet", "favorite")},
        "entities": entities,
        **dict.fromkeys(["favorited", "retweeted", "possibly_sensitive"], False),
        "filter_level": "low",
        "lang": "en",
    }


def _user(number: int) -> dict[str, object]:
    counts = ("followers", "friends", "listed", "favourites", "statuses")
    flags = "protected verified geo_enabled contributors_enabled is_translator default_profile"
    image = f"example.org/profile_images/{number * 7919**4}/picture_normal.jpg"
    return {
        **_with_string("id", 900_000 + number),
        "name": f"Account {number}",
        "screen_name": f"account_{number}",
        "location": f"Town {number % 90}",
        "url": f"https://example.org/{number}",
        "description": "A synthetic profile of about the usual length for one. " * 2,
        "translator_type": "none",
        **dict.fromkeys(flags.split(), False),
        **{f"{name}_count": number * 3 + index for index, name in enumerate(counts)},
        "created_at": "Mon Jul 16 12:59:01 +0000 2007",
        **dict.fromkeys(["utc_offset", "time_zone", "lang", "following", "notifications"]),
        **{f"profile_{name}_color": "C0DEED" for name in _COLOURS},
        **{f"profile_{name}": f"http://{image}" for name in _IMAGES},
        **{f"profile_{name}_https": f"https://{image}" for name in _IMAGES[:2]},
        "profile_background_tile": False,
        "profile_use_background_image": True,
    }
