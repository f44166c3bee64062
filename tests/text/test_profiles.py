import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from canen_db import CanenError
from canen_db.text import profiles, treebank
from canen_db.text.profiles import get_profile
from canen_db.text.tokenise import tokenise


def sentences(texts, profile="canen", skip=()):
    return tokenise(pl.Series(texts, dtype=pl.String), get_profile(profile, skip)).sentences()


def cleaned(text, skip=()):
    return " | ".join(" ".join(sentence) for sentence in sentences([text], skip=skip)[0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It was, has and does", ""),
        ("Help us", "help us"),
        ("The boss will pass the bosses", "boss pass boss"),
        ("Children, women, cities; uses, doses, Kansas", "child woman city use dose kansas"),
        ("I can't, won't, ain't, cannot and DON’T; Ann's, we'll", "ann"),
        ("gonna wanna, gotta!", "gonna wanna gotta"),
        ("See https://t.co/a:/b :/ www.a.org/x pic.twitter.com/z", "see"),
        ("Read https://t.co/abc. Vote", "read | vote"),
        ("Déception de\u0301ception naïve", "déception déception naïve"),
        ("good🎉day 👩‍👩‍👧 🇨🇦 1️⃣ :D xD <3 ;-)", "good day"),
        ("@Ann, @b_2's ann@site", "@username @username ann site"),
        ("#Big news#day", "news"),
        ("covid19 cost $1.9 trillion", "covid cost trillion"),
        ("Cats! Dogs? Fish. Birds\nBees", "cat | dog | fish | bird | bee"),
        ('"Stop." Go', "stop | go"),
        ("Dr. J. Watt, U.S. agent... left", "dr j watt u.s agent left"),
        ("wind/solar—well-known, o'clock", "wind solar well-known o'clock"),
        ("in\xadfla\xadtion\xa0rises", "inflation rise"),
        ("!" * 20_000 + " end", "end"),
    ],
)
def test_canen(text, expected):
    assert cleaned(text) == expected


SKIPPED = {
    "remove_links": "https://a.org/B1 cat @username | dog well run",
    "remove_emoji": "🎉 cat @username | dog well run",
    "remove_emoticons": ":D cat @username | dog well run",
    "lowercase": "Cats @username | dog well run",
    "replace_mentions": "cat @ann | dog well run",
    "remove_hashtags": "cat @username #tag1 | dog well run",
    "split_sentences": "cat @username dog well run",
    "remove_digits": "cat @username | 2.5 dog well run",
    "split_tokens": "cat @username | dog's well run",
    "remove_punctuation": "cat @username ! | . dog 's well , run",
    "lemmatise": "cats @username | dog well run",
    "remove_stop_words": "cat @username | the dog well run",
}


@pytest.mark.parametrize("step", get_profile("canen").steps)
def test_skipping_a_step_shows_what_it_did_and_nothing_else(step):
    text = "https://a.org/B1 🎉 :D Cats @Ann #Tag1! The 2.5 dog's well, run"
    assert cleaned(text) == "cat @username | dog well run"
    assert cleaned(text, skip=[step]) == SKIPPED[step]


def test_contractions_are_expanded():
    expected = "i can not and will not but we are"
    assert cleaned("I can't and won’t, but we're", skip=["remove_stop_words"]) == expected


def test_the_name_of_every_profile_parses_back_to_the_profile():
    for base in profiles._BUILT_IN:
        profile = get_profile(base, skip=get_profile(base).steps)
        assert get_profile(profile.name) == profile


def test_a_profile_has_one_name_however_it_is_asked_for():
    profile = get_profile("canen", ["lemmatise", "lowercase"])
    assert profile.name == "canen-skip-lowercase-lemmatise"
    assert (
        get_profile(profile.name) == get_profile("canen-skip-lemmatise", ["lowercase"]) == profile
    )
    with pytest.raises(CanenError, match="Did you mean 'lemmatise'"):
        get_profile("canen", ["lemmatize"])


text_lists = st.lists(
    st.text(st.sampled_from("ab .!'\n\t@#:)1é\xa0\0🎉")) | st.text(st.characters(codec="utf-8")),
    max_size=6,
)


@given(text_lists)
def test_raw_splits_at_white_space_and_nothing_else(texts):
    texts = [text.translate(dict.fromkeys(range(0x1C, 0x20))) for text in texts]
    assert sentences(texts, "raw") == [[text.split()] if text.split() else [] for text in texts]


@settings(max_examples=40)
@given(text_lists, st.sets(st.sampled_from(sorted(SKIPPED))))
def test_a_texts_tokens_do_not_depend_on_the_other_texts_in_its_batch(monkeypatch, texts, skip):
    monkeypatch.setattr("canen_db.text.tokenise._TEXTS_PER_SLICE", 2)
    together = sentences(texts, skip=sorted(skip))
    assert together == [sentences([text], skip=sorted(skip))[0] for text in texts]
    assert all(
        word.split() == [word] for text in together for sentence in text for word in sentence
    )


@given(st.lists(st.from_regex(r"[a-dé1]{1,3}(-[ab1])?[,:;!?.]?", fullmatch=True), min_size=1))
def test_simple_chunks_are_split_as_treebank_splits_them(chunks):
    from nltk.tokenize import TreebankWordTokenizer

    expected = [TreebankWordTokenizer().tokenize(chunk) for chunk in chunks]
    assert (
        treebank.tokenise(pl.Series(chunks), pl.Series([False] * len(chunks))).to_list() == expected
    )


def test_blanking_links_early_changes_no_token(monkeypatch):
    links = ["https://t.co/a1", "www.a.org/x", "pic.twitter.com/z", "HTTP://A.ORG/b?c=1"]
    around = ["{}", "cat {} dog", "cat {}\ndog", "cat {}. dog", "({}) dog", "cat{} dog", "{}é"]
    texts = [text.format(link) for link in links for text in around]
    early = sentences(texts)
    monkeypatch.setattr("canen_db.text.tokenise._blank_links", lambda chunks, _: chunks)
    assert early == sentences(texts)
