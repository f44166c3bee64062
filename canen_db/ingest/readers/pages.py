"""Taking the posts out of the pages that APIs answer with."""

from collections.abc import Iterator, Mapping
from typing import Any

from canen_db.ingest import columns

Object = dict[str, Any]

# Where a page lists its posts. A feed's item, a thread and an archive's item hold one.
_LISTS = ("data", "statuses", "results", "tweets", "posts", "feed")
_WRAPPERS = ("tweet", "post", "thread")


def posts(value: Object, chosen: Mapping[str, str]) -> list[Any] | None:
    """Return the posts in a page, or None if the value is not one."""
    if "text" in chosen and chosen["text"].partition(".")[0] in value and "." in chosen["text"]:
        return None
    # Zeeschuimer's `data` is one tweet, to be read where it lies.
    if "source_platform" in value or not any(key in value for key in _LISTS + _WRAPPERS):
        return None
    if any(
        isinstance(cell, str) and columns.names_text(key, chosen) for key, cell in value.items()
    ):
        return None
    data = value.get("data")
    if value.get("kind") in ("Listing", "t1", "t3") and isinstance(data, dict):
        return list(_reddit_things(value))
    if isinstance(data, dict) and "text" in data:
        return _with_includes([data], value)
    for key in _LISTS:
        if isinstance(items := value.get(key), list) and (not items or _objects(items[:9])):
            inner = [post for item in items for post in _unwrapped(item)]
            return _with_includes(inner, value) if key == "data" else inner
    inner = list(_unwrapped(value))
    return None if inner[:1] == [value] else inner


def _unwrapped(item: Any) -> Iterator[Any]:
    """A wrapper with plain values of its own, such as a label, is a record and stays whole."""
    if isinstance(item, dict):
        is_bare = all(isinstance(cell, dict | list | None) for cell in item.values())
        for key in _WRAPPERS:
            if isinstance(item.get(key), dict) and (is_bare or "uri" in item[key]):
                yield from _unwrapped(item[key])
                for reply in _objects(item.get("replies")):
                    yield from _unwrapped(reply)
                return
    yield item


def _with_includes(tweets: list[Any], page: Object) -> list[Any]:
    """Give each tweet of version 2 its author, its place and the text that it retweets."""
    includes = page.get("includes")
    users, places, others = (
        {str(one.get("id")): one for one in _objects(includes.get(kind))}
        if isinstance(includes, dict)
        else {}
        for kind in ("users", "places", "tweets")
    )
    for tweet in _objects(tweets):
        if author := users.get(str(tweet.get("author_id"))):
            tweet["author"] = {
                key: author.get(key) for key in author if not isinstance(author[key], dict)
            } | {"public_metrics": author.get("public_metrics")}
        if isinstance(geo := tweet.get("geo"), dict):
            geo.update(places.get(str(geo.get("place_id")), {}))
        for reference in _objects(tweet.get("referenced_tweets")):
            original = others.get(str(reference.get("id")), {})
            reference.update(
                {key: original[key] for key in ("text", "note_tweet") if key in original}
            )
    return tweets


def _reddit_things(thing: Any) -> Iterator[Object]:
    if not isinstance(thing, dict) or not isinstance(data := thing.get("data"), dict):
        return
    if thing.get("kind") == "Listing":
        for child in _objects(data.get("children")):
            yield from _reddit_things(child)
    # `more` stands for comments that were not fetched.
    elif thing.get("kind") != "more":
        replies = data.pop("replies", None)
        yield data
        yield from _reddit_things(replies)


def _objects(items: Any) -> list[Object]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
