import polars as pl
import pytest

from canen_db.text.profiles import get_profile
from canen_db.text.tokenise import tokenise

PROFILE = get_profile("li2017")


def cleaned(text, profile=PROFILE):
    (sentences,) = tokenise(pl.Series([text]), profile).sentences()
    assert len(sentences) <= 1
    return " ".join(word for sentence in sentences for word in sentence)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The dogs WERE running. And then?\nYes", "the dogs were running and then yes"),
        ("RT @ann: see https://t.co/x1 and www.a.org/b, @bob!", "see and"),
        ("RT: @ann please RT this art @bob", "please rt this art"),
        ("#Big_Day #2016vote #1 a#b", "#bigday #2016vote <integer> a #b"),
        (
            "on 3/23/2017, 2017-03-23 or 23.3.2017 or 3/23/17",
            "on <date> <date> or <date> or <date>",
        ),
        ("Jan. 5, 2017 to 6th of July (May 7)", "<date> to <date> <date>"),
        ("you may 5 times in March 2017", "you may <integer> times in march <year>"),
        ("1.5 June sales, #May 5", "<decimal> june sales #may <integer>"),
        ("3/23 of 1,200 is $156.52 in 1999", "<ratio> of <integer> is <decimal> in <year>"),
        ("1000 or 2,017 or 3000, 2008-2012", "<integer> or <integer> or <integer> <year> <year>"),
        ("b4 the 4th, covid19", "b4 the 4th covid19"),
        ("Don’t well-known U.S. <year> a_b :) 😀 café", "dont well known u s year a b café"),
        ("", ""),
        ("!!! @ann", ""),
    ],
)
def test_a_tweet_is_cleaned_as_the_paper_says(text, expected):
    assert cleaned(text) == expected


def test_general_text_loses_its_hash_signs():
    assert cleaned("C# is #fun", PROFILE.for_general_text) == "c is fun"


def test_a_skipped_step_keeps_its_matches_as_whole_tokens():
    profile = get_profile("li2017", ["replace_dates", "remove_mentions", "remove_retweet_prefix"])
    assert cleaned("RT @Ann 3/23/2017 or May 5", profile) == "rt @ann 3/23/2017 or may <integer>"
