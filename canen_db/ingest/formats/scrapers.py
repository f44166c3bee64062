"""Formats of tools that scrape Twitter's website."""

import polars as pl

from canen_db.ingest.formats.format import Format, extras, paths, under

SNSCRAPE = Format(
    "snscrape",
    required=("rawContent content", "date", "user.followersCount user.displayname"),
    fields=paths(
        text="rawContent content",
        tweet_id="id",
        user_id="user.id user.username",
        created_at="date",
        lang="lang",
        retweet_of="retweetedTweet.id",
        retweeted_text=under("retweetedTweet", "rawContent content"),
        reply_to="inReplyToTweetId",
        quote_of="quotedTweet.id",
        followers="user.followersCount",
        friends="user.friendsCount",
    )
    | extras(
        screen_name="user.username",
        location="user.location",
        place="place.fullName",
        source="sourceLabel",
        retweet_count="retweetCount",
        favorite_count="likeCount",
        in_reply_to_user_id="inReplyToUser.id",
    ),
)

# A tweet with limited visibility is nested one level deeper.
_TWEET = "data data.tweet"
# Captures from before 2023 have no `legacy`. Their `data` is a record of API version 1.1.
_LEGACY = f"{under(_TWEET, 'legacy')} data"
_USER = under(_TWEET, "core.user_results.result")
_PROFILE = f"{under(_USER, 'legacy')} data.user"
_RETWEETED = under(_LEGACY, "retweeted_status_result.result.tweet retweeted_status_result.result")
_NOTE = "note_tweet.note_tweet_results.result.text"

ZEESCHUIMER = Format(
    "Zeeschuimer",
    required=("source_platform", under(_LEGACY, "full_text")),
    fields=paths(
        text=f"{under(_TWEET, _NOTE)} {under(_LEGACY, 'full_text')}",
        tweet_id=f"{under(_TWEET, 'rest_id')} {under(_LEGACY, 'id_str')}",
        user_id=f"{under(_LEGACY, 'user_id_str')} {under(_USER, 'rest_id')} data.user.id_str",
        created_at=under(_LEGACY, "created_at"),
        lang=under(_LEGACY, "lang"),
        retweet_of=f"{under(_RETWEETED, 'rest_id')} {under(_LEGACY, 'retweeted_status_id_str')}",
        retweeted_text=f"{under(_RETWEETED, _NOTE)} {under(_RETWEETED, 'legacy.full_text')}",
        reply_to=under(_LEGACY, "in_reply_to_status_id_str"),
        quote_of=under(_LEGACY, "quoted_status_id_str"),
        followers=under(_PROFILE, "followers_count"),
        friends=under(_PROFILE, "friends_count"),
    )
    | extras(
        screen_name=f"{under(_USER, 'core.screen_name')} {under(_PROFILE, 'screen_name')}",
        location=f"{under(_USER, 'location.location')} {under(_PROFILE, 'location')}",
        place=under(_LEGACY, "place.full_name"),
        source=under(_TWEET, "source"),
        retweet_count=under(_LEGACY, "retweet_count"),
        favorite_count=under(_LEGACY, "favorite_count"),
        in_reply_to_user_id=under(_LEGACY, "in_reply_to_user_id_str"),
        promoted="data.promoted",
    ),
    is_notice=pl.col("data.__typename").is_in(["TweetTombstone", "TweetUnavailable"]),
)
