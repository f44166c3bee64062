"""The same made-up posts, as each tool would write them."""

import csv
import io
import json
from dataclasses import dataclass
from datetime import datetime

from tests.making import json_lines


@dataclass(frozen=True)
class Post:
    id: str
    kind: str
    text: str

    @property
    def escaped(self):
        return self.text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")

    @property
    def short(self):
        return self.escaped if len(self.text) < 60 else self.escaped[:40] + "…"

    def parent(self, kind):
        return "1100000000000000007" if kind == self.kind else None


USER = "987654321987654321"
TIME = datetime(2020, 2, 29, 23, 30, 5)
TWITTER_TIME, ISO_TIME = "Sat Feb 29 23:30:05 +0000 2020", "2020-02-29T23:30:05.000Z"
LONG = "A text that goes on for longer than the short form can hold,\nto its end & beyond"
POSTS = [
    Post("1231600000000000001", "tweet", LONG),
    Post("1231600000000000002", "reply", 'Write "&amp;" for & <3 é 🙂'),
    Post("1231600000000000003", "quote", "So true"),
    Post("1231600000000000004", "retweet", f"RT @other: {LONG}"),
]
ORIGINAL = Post("1100000000000000007", "tweet", LONG)


def v1(post, extended=False):
    record = {
        "created_at": TWITTER_TIME,
        # As JavaScript rounds it.
        "id": int(float(post.id)),
        "id_str": post.id,
        "in_reply_to_status_id_str": post.parent("reply"),
        "quoted_status_id_str": post.parent("quote"),
        "user": {
            "id_str": USER,
            "screen_name": "made_up",
            "followers_count": 12,
            "friends_count": 34,
        },
        "lang": "en",
        "source": "web",
        "place": None,
    }
    if post.kind == "retweet":
        return record | {"text": post.short, "retweeted_status": v1(ORIGINAL, extended)}
    if extended:
        return record | {"full_text": post.escaped}
    if post.short == post.escaped:
        return record | {"text": post.short, "truncated": False}
    whole = {"full_text": post.escaped}
    return record | {"text": post.short, "truncated": True, "extended_tweet": whole}


V2_USER = {
    "id": USER,
    "username": "made_up",
    "public_metrics": {"followers_count": 12, "following_count": 34},
}
_V2_TYPES = {"reply": "replied_to", "quote": "quoted", "retweet": "retweeted"}


def v2(post, flat=False):
    record = {"id": post.id, "text": post.short, "author_id": USER, "created_at": ISO_TIME}
    record |= {"lang": "en"} | ({"author": V2_USER} if flat else {})
    if post.kind == "tweet":
        return record | {"note_tweet": {"text": post.escaped}}
    reference = (v2(ORIGINAL) if flat else {}) | {"type": _V2_TYPES[post.kind], "id": ORIGINAL.id}
    return record | {"referenced_tweets": [reference]}


def v2_page(data):
    includes = {"users": [{"id": "5", "username": "other"}, V2_USER], "tweets": [v2(ORIGINAL)]}
    return {"data": data, "includes": includes, "meta": {}, "errors": [{"title": "Not Found"}]}


def snscrape(post):
    def nested(kind, key):
        return {key: post.parent(kind) and snscrape(ORIGINAL)}

    return {
        "date": "2020-02-29T18:30:05-05:00",
        "rawContent": post.short if post.kind == "retweet" else post.escaped,
        "id": int(post.id),
        "user": {"id": int(USER), "followersCount": 12, "friendsCount": 34},
        "lang": "en",
        "inReplyToTweetId": post.parent("reply") and int(ORIGINAL.id),
        **nested("quote", "quotedTweet"),
        **nested("retweet", "retweetedTweet"),
    }


def _graphql(post):
    profile = {"rest_id": USER, "legacy": {"followers_count": 12, "friends_count": 34}}
    legacy = {key: value for key, value in v1(post).items() if key.endswith("id_str")}
    legacy |= {"full_text": post.short, "created_at": TWITTER_TIME, "lang": "en"}
    tweet = {"rest_id": post.id, "core": {"user_results": {"result": profile}}, "legacy": legacy}
    if post.kind == "retweet":
        legacy["retweeted_status_result"] = {"result": _graphql(ORIGINAL)}
    elif post.short != post.escaped:
        tweet["note_tweet"] = {"note_tweet_results": {"result": {"text": post.text}}}
    return {"tweet": tweet} if post.kind == "quote" else tweet


def zeeschuimer(post):
    return {"id": 1, "source_platform": "twitter.com", "data": _graphql(post)}


def activity(post):
    def bodies(item):
        return {"body": item.short} | (
            {"long_object": {"body": item.escaped}} if item.text == LONG else {}
        )

    return bodies(post) | {
        "id": f"tag:search.twitter.com,2005:{post.id}",
        "verb": "share" if post.kind == "retweet" else "post",
        "postedTime": ISO_TIME,
        "actor": {"id": f"id:twitter.com:{USER}", "followersCount": 12, "friendsCount": 34},
        "twitter_lang": "en",
        "object": bodies(ORIGINAL) if post.kind == "retweet" else {"summary": post.short},
        "inReplyTo": post.parent("reply") and {"link": "https://example.org/7"},
        "twitter_quoted_status": post.parent("quote") and {"id": "tag:7"},
    }


def as_csv(rows):
    out = io.StringIO()
    writer = csv.DictWriter(out, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def twarc_csv(post, old=False):
    row = {
        "id": post.id,
        "author_id": USER,
        "author.id": USER,
        "author.created_at": "2010-01-01T00:00:00.000Z",
        "created_at": ISO_TIME,
        "lang": "en",
        "author.public_metrics.followers_count": 12,
        "author.public_metrics.following_count": 34,
    }
    if not old:
        references = {f"referenced_tweets.{v}.id": post.parent(k) for k, v in _V2_TYPES.items()}
        return row | references | {"text": post.escaped.replace("\n", "\\n")}
    references = v2(post).get("referenced_tweets")
    return row | {
        "text": json.dumps(post.escaped),
        "referenced_tweets": references and json.dumps(references),
        # That another row retweets this one.
        "type": "retweeted" if post.kind == "tweet" else "",
    }


def rtweet(post):
    return {
        "user_id": f"x{USER}",
        "status_id": f"x{post.id}",
        "created_at": TIME,
        "screen_name": "made_up",
        "text": post.short
        if post.kind == "retweet"
        else post.escaped.replace("🙂", "<U+0001F642>"),
        "reply_to_status_id": f"x{ORIGINAL.id}" if post.kind == "reply" else "NA",
        "is_quote": str(post.kind == "quote").upper(),
        "is_retweet": str(post.kind == "retweet").upper(),
        "lang": "en",
        "retweet_text": post.parent("retweet") and ORIGINAL.escaped,
        "retweet_followers_count": 99,
        "followers_count": 12,
        "friends_count": 34,
    }


def flattened(record, prefix=""):
    """As pandas.json_normalize does it."""
    flat = {}
    for key, value in record.items():
        is_object = isinstance(value, dict)
        flat |= flattened(value, f"{prefix}{key}.") if is_object else {prefix + key: value}
    return flat


def _normalised():
    rows = [flattened(v1(post)) for post in POSTS]
    names = dict.fromkeys(name for row in rows for name in row)
    return [names | row for row in rows]


# A file's content, and the name of the format that it is in.
TWITTER = {
    "v1.1 stream": (json_lines(map(v1, POSTS)), "Twitter API v1.1"),
    "v1.1 extended": (json_lines(v1(post, True) for post in POSTS), "Twitter API v1.1"),
    "v1.1 array": (json.dumps(list(map(v1, POSTS)), indent=4), "Twitter API v1.1"),
    "v1.1 search": (json.dumps({"statuses": list(map(v1, POSTS))}), "Twitter API v1.1"),
    "v1.1 normalised": (as_csv(_normalised()), "Twitter API v1.1"),
    "v1.1 normalised JSON": (json_lines(_normalised()), "Twitter API v1.1"),
    "v2 page": (json_lines([v2_page(list(map(v2, POSTS)))]), "Twitter API v2"),
    "v2 indented page": (json.dumps(v2_page(list(map(v2, POSTS))), indent=2), "Twitter API v2"),
    "v2 stream": (json_lines(v2_page(v2(post)) for post in POSTS), "Twitter API v2"),
    "v2 flattened": (json_lines(v2(post, True) for post in POSTS), "Twitter API v2"),
    "v1.1 as strings": (json_lines(json.dumps(v1(post)) for post in POSTS), "Twitter API v1.1"),
    "v2 under another key": (
        json_lines({"tweets": [v2(post, True)], "meta": {}} for post in POSTS),
        "Twitter API v2",
    ),
    "Gnip": (json_lines(map(activity, POSTS)), "Gnip activity"),
    "twarc-csv as JSON": (json_lines(map(twarc_csv, POSTS)), "twarc-csv"),
    "snscrape": (json_lines(map(snscrape, POSTS)), "snscrape"),
    "Zeeschuimer": (json_lines(map(zeeschuimer, POSTS)), "Zeeschuimer"),
    "twarc-csv": (as_csv(list(map(twarc_csv, POSTS))), "twarc-csv"),
    "early twarc-csv": (as_csv([twarc_csv(post, True) for post in POSTS]), "twarc-csv"),
    "rtweet, retitled": (
        as_csv([{k.title().replace("_", " "): v for k, v in rtweet(p).items()} for p in POSTS]),
        "rtweet",
    ),
    "rtweet": (as_csv(list(map(rtweet, POSTS))), "rtweet"),
}
