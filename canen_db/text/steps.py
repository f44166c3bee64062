"""The steps of the `canen` profile, some of which others share."""

import polars as pl

from canen_db.text import patterns, treebank, word_lists
from canen_db.text.pieces import (
    BREAK,
    FINAL,
    TEXT,
    Pieces,
    Step,
    extract,
    keep_whole,
    removal,
    rewrite,
    split,
)

_ABBREVIATED = rf"(?i)(?:^|[^\w.'])(?:(?:\pL\.)+|(?:{patterns.ABBREVIATIONS})\.){patterns.CLOSERS}$"
# An initialism (u.s), a number (3.5) or a run of letters. Hyphens and apostrophes join these.
_PART = r"(?:\pL(?:\.\pL\b)+|\d+(?:[.,]\d+)+|[\pL\d][\pL\pM\d]*)"
_WORD = rf"{_PART}(?:['-]{_PART})*"

_SAME_CHARACTER = {
    **dict.fromkeys("’‘ʼ", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", BREAK),
    **dict.fromkeys("\x00\x1c\x1d\x1e\x1f\u200b", " "),
    **dict.fromkeys("\xad\u2060\ufe0e\ufe0f\ufeff", ""),
}


def unify_characters(pieces: Pieces) -> Pieces:
    """Give one spelling to quotes, line breaks and accented letters; drop invisible marks."""
    texts = pieces["text"].str.strip_suffix(" ")
    rows = texts.str.contains(r"[^ -~\n]").arg_true()
    unified = texts.gather(rows).str.replace_many(_SAME_CHARACTER).str.normalize("NFC")
    return pieces.with_columns(texts.scatter(rows, unified))


def lowercase(pieces: Pieces) -> Pieces:
    return rewrite(pieces, TEXT.str.to_lowercase())


def replace_mentions(pieces: Pieces) -> Pieces:
    mention = FINAL & TEXT.str.starts_with("@")
    return keep_whole(patterns.MENTION)(pieces).with_columns(
        text=pl.when(mention).then(pl.lit("@username")).otherwise(TEXT)
    )


def split_at_spaces(pieces: Pieces) -> Pieces:
    return split(pieces, TEXT.str.contains(r"\s|^$"), extract(r"\S+"))


def split_sentences(pieces: Pieces) -> Pieces:
    """End a sentence at a line break and at . ! or ?, but not at an abbreviation or an ellipsis."""
    pieces = split(pieces, TEXT.str.contains(r"\s|^$"), extract(r"\n|\S+"))
    ends = TEXT.str.contains(rf"(?:[!?]|(?:^|[^.])\.){patterns.CLOSERS}$")

    def parts(texts: pl.Series) -> pl.Series:
        after = pl.when(TEXT.str.contains(_ABBREVIATED)).then(TEXT).otherwise(TEXT + " \n")
        return texts.to_frame().select(after.str.split(" ")).to_series()

    return split(pieces, ends, parts).with_columns(is_final=FINAL | (TEXT == BREAK))


def remove_digits(pieces: Pieces) -> Pieces:
    return rewrite(pieces, TEXT.str.replace_all(r"\d+", "")).remove(TEXT == "")


def split_tokens(pieces: Pieces) -> Pieces:
    """Apply the Treebank tokeniser, with contractions spelled out."""

    def tokens(texts: pl.Series) -> pl.Series:
        return treebank.tokenise(texts, keeps_stop=texts.str.contains(_ABBREVIATED))

    return split(pieces, TEXT.str.contains(r"[^\pL\d]|(?i)^cannot$"), tokens)


def remove_punctuation(pieces: Pieces) -> Pieces:
    """Keep the words. 's and 'd go too: each stands for several words, and is not one itself."""
    pieces = pieces.remove(~FINAL & TEXT.str.contains(r"(?i)^(?:'[sd]|[^\pL\d]+)$"))
    return split(pieces, TEXT.str.contains(r"[^\pL\d]"), extract(_WORD))


def lemmatise(pieces: Pieces) -> Pieces:
    table = word_lists.noun_lemmas()
    return rewrite(pieces, TEXT.replace(table["form"], table["lemma"]))


def remove_stop_words(pieces: Pieces) -> Pieces:
    return pieces.remove(~FINAL & TEXT.str.to_lowercase().is_in(word_lists.stop_words()))


# The order of Milovanović (2023), with two changes. Links go first, or the emoticon :/ would eat
# part of each. Digits go after the sentences are found, or "1.9 trillion" would end one.
CANEN = (
    removal("links", patterns.LINK),
    removal("emoji", patterns.EMOJI),
    removal("emoticons", patterns.EMOTICON),
    Step("lowercase", lowercase),
    Step("replace_mentions", replace_mentions, keep_whole(patterns.MENTION)),
    removal("hashtags", patterns.HASHTAG),
    Step("split_sentences", split_sentences, split_at_spaces),
    Step("remove_digits", remove_digits),
    Step("split_tokens", split_tokens),
    Step("remove_punctuation", remove_punctuation),
    Step("lemmatise", lemmatise),
    Step("remove_stop_words", remove_stop_words),
)
