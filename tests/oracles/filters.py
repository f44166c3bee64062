"""Every filter in plain Python, with exact fractions. Each maps a list of tweets to a sublist."""

import hashlib
import math
from collections import defaultdict
from fractions import Fraction
from functools import partial


def draw(purpose, seed, tweet):
    digest = hashlib.md5(f"{purpose}:{seed}:{tweet['tweet_id']}".encode()).hexdigest()
    return Fraction(int(digest[:13], 16), 16**13)


def nearest(number):
    return math.floor(number + Fraction(1, 2))


def mean(numbers):
    return Fraction(sum(numbers), len(numbers))


def quantile(numbers, q):
    ordered = sorted(numbers)
    position = Fraction(str(q)) * (len(ordered) - 1)
    below, above = ordered[math.floor(position)], ordered[math.ceil(position)]
    return below + (above - below) * (position % 1)


def grouped(tweets, key):
    groups = defaultdict(list)
    for tweet in tweets:
        if tweet[key] is not None:
            groups[tweet[key]].append(tweet)
    return list(groups.values())


def timelines(tweets):
    return [user for region in grouped(tweets, "region") for user in grouped(region, "user_id")]


def lengths(tweets):
    return [tweet["length"] for tweet in tweets]


def at_least(statistic, tweets):
    kept = []
    for region in grouped(tweets, "region"):
        cutoff = nearest(statistic(lengths(region)))
        kept += [tweet for tweet in region if tweet["length"] >= cutoff]
    return kept


def by_users(user_statistic, over_users, keeps, tweets):
    kept = []
    for region in grouped([t for t in tweets if t["user_id"] is not None], "region"):
        cutoff = nearest(
            over_users([user_statistic(lengths(user)) for user in grouped(region, "user_id")])
        )
        kept += [tweet for tweet in region if keeps(tweet["length"], cutoff)]
    return kept


def near_min(d, tweets):
    return by_users(min, lambda shortest: mean(shortest) + d, int.__le__, tweets)


def near_max(d, tweets):
    return by_users(max, lambda longest: mean(longest) - d, int.__ge__, tweets)


def users_between(low, high, tweets):
    return [tweet for user in timelines(tweets) if low <= len(user) <= high for tweet in user]


def cap(n, tweets, seed=0):
    return [
        t for user in timelines(tweets) for t in sorted(user, key=partial(draw, "cap", seed))[:n]
    ]


def sample(share, tweets, seed=0):
    return [tweet for tweet in tweets if draw("sample", seed, tweet) < share]


def years(first, last, tweets):
    return [t for t in tweets if t["created_at"] and first <= t["created_at"].year <= last]


def is_edge(year, years_beyond, n_dated):
    """Whether the range can end at a year, given the year of each tweet on its far side."""
    if not years_beyond:
        return True
    n_empty_years = min(abs(year - other) for other in years_beyond) - 1
    is_few = len(years_beyond) <= n_dated / 100 or (len(years_beyond) == 1 and n_dated >= 10)
    return n_empty_years >= 2 and is_few


def first_years(n, tweets):
    dated_years = [t["created_at"].year for t in tweets if t["created_at"]]
    edges = (
        y
        for y in dated_years
        if is_edge(y, [other for other in dated_years if other < y], len(dated_years))
    )
    first = max(edges, default=0)
    return years(first, first + n - 1, tweets)


def last_years(n, tweets):
    dated_years = [t["created_at"].year for t in tweets if t["created_at"]]
    edges = (
        y
        for y in dated_years
        if is_edge(y, [other for other in dated_years if other > y], len(dated_years))
    )
    last = min(edges, default=0)
    return years(last - n + 1, last, tweets)


def both(a, b, tweets):
    keys = {tweet["tweet_key"] for tweet in b(tweets)}
    return [tweet for tweet in a(tweets) if tweet["tweet_key"] in keys]


def earliest_of_each_text(tweets):
    def order(tweet):
        return (not tweet["created_at"], tweet["created_at"] or 0, tweet["tweet_id"])

    firsts = {}
    for tweet in sorted(tweets, key=order):
        firsts.setdefault("".join(filter(str.isalnum, tweet["text"].lower())), tweet["tweet_key"])
    return [tweet for tweet in tweets if tweet["tweet_key"] in firsts.values()]


def in_languages(codes, tweets):
    return [tweet for tweet in tweets if tweet["lang"] in codes]


def without_noise(tweets):
    """Only the rules on profanity and on the posting rate can mark these tests' tweets."""
    days = defaultdict(list)
    for tweet in tweets:
        if tweet["user_id"] and tweet["created_at"]:
            days[tweet["region"], tweet["user_id"]].append(tweet["created_at"].date())
    rates = {author: Fraction(len(dates), len(set(dates))) for author, dates in days.items()}

    def points(tweet):
        rate = rates.get((tweet["region"], tweet["user_id"]), 0) if tweet["created_at"] else 0
        return tweet["text"].lower().count("damn") + (rate >= 30) + (rate >= 100)

    return [tweet for tweet in tweets if points(tweet) < 2]


BUILT_IN = {
    "english": partial(in_languages, ["en", None]),
    "without_noise": without_noise,
    "without_repeats": earliest_of_each_text,
    "all_tweets": list,
    "first_5_years": partial(first_years, 5),
    "last_5_years": partial(last_years, 5),
    "length_q25": partial(at_least, partial(quantile, q=0.25)),
    "length_q50": partial(at_least, partial(quantile, q=0.5)),
    "length_q75": partial(at_least, partial(quantile, q=0.75)),
    "length_mean": partial(at_least, mean),
    "length_mean_by_user": partial(by_users, mean, mean, int.__ge__),
    "length_min": partial(near_min, 10),
    "length_max": partial(near_max, 10),
    "users_under_100": partial(users_between, 0, 99),
    "users_100_to_1000": partial(users_between, 100, 1000),
    "users_over_1000": partial(users_between, 1001, math.inf),
    "cap_100": partial(cap, 100),
    "cap_1000": partial(cap, 1000),
}
FORMS = {
    "language('fr')": partial(in_languages, ["fr"]),
    "cap(2)": partial(cap, 2),
    "cap(1, seed := 7)": partial(cap, 1, seed=7),
    "sample(0.4)": partial(sample, 0.4),
    "years(2015, 2016)": partial(years, 2015, 2016),
    "first_years(1)": partial(first_years, 1),
    "last_years(2)": partial(last_years, 2),
    "length_quantile(0.9)": partial(at_least, partial(quantile, q=0.9)),
    "length_quantile_by_user(0.25)": partial(by_users, mean, partial(quantile, q=0.25), int.__ge__),
    "length_near_min(1)": partial(near_min, 1),
    "length_near_max(2)": partial(near_max, 2),
    "users_between(2, 3)": partial(users_between, 2, 3),
}
