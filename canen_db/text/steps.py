"""The cleaning steps that profiles are assembled from."""

import polars as pl

from canen_db.text import patterns, treebank, word_lists
from canen_db.text.segments import BREAK, FINAL, TEXT, Segments, extract, keep_whole, rewrite, split

_ABBREVIATED = rf"(?i)(?:^|[^\w.'])(?:(?:\pL\.)+|(?:{patterns.ABBREVIATIONS})\.){patterns.CLOSERS}$"
# An initialism (u.s), a number (3.5) or a run of letters. Hyphens and apostrophes join these.
_PART = r"(?:\pL(?:\.\pL\b)+|\d+(?:[.,]\d+)+|[\pL\d][\pL\pM\d]*)"
_WORD = rf"{_PART}(?:['-]{_PART})*"

_STANDARD_CHARACTERS = {
    **dict.fromkeys("’‘ʼ", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", BREAK),
    **dict.fromkeys("\x00\x1c\x1d\x1e\x1f\u200b", " "),
    **dict.fromkeys("\xad\u2060\ufe0e\ufe0f\ufeff", ""),
}


def unify_characters(segments: Segments) -> Segments:
    """Standardise quotes, line breaks and accented letters (NFC), and drop invisible characters."""
    texts = segments["text"].str.strip_suffix(" ")
    rows = texts.str.contains(r"[^ -~\n]").arg_true()
    unified = texts.gather(rows).str.replace_many(_STANDARD_CHARACTERS).str.normalize("NFC")
    return segments.with_columns(texts.scatter(rows, unified))


def lowercase(segments: Segments) -> Segments:
    return rewrite(segments, TEXT.str.to_lowercase())


def replace_mentions(segments: Segments) -> Segments:
    mention = FINAL & TEXT.str.starts_with("@")
    return keep_whole(patterns.MENTION)(segments).with_columns(
        text=pl.when(mention).then(pl.lit("@username")).otherwise(TEXT)
    )


def split_at_spaces(segments: Segments) -> Segments:
    return split(segments, TEXT.str.contains(r"\s|^$"), extract(r"\S+"))


def split_sentences(segments: Segments) -> Segments:
    """End a sentence at a line break and at . ! or ?, but not at an abbreviation or an ellipsis."""
    segments = split(segments, TEXT.str.contains(r"\s|^$"), extract(r"\n|\S+"))
    ends = TEXT.str.contains(rf"(?:[!?]|(?:^|[^.])\.){patterns.CLOSERS}$")

    def parts(texts: pl.Series) -> pl.Series:
        after = pl.when(TEXT.str.contains(_ABBREVIATED)).then(TEXT).otherwise(TEXT + " \n")
        return texts.to_frame().select(after.str.split(" ")).to_series()

    return split(segments, ends, parts).with_columns(is_final=FINAL | (TEXT == BREAK))


def remove_digits(segments: Segments) -> Segments:
    return rewrite(segments, TEXT.str.replace_all(r"\d+", "")).remove(TEXT == "")


def split_tokens(segments: Segments) -> Segments:
    """Apply the Treebank tokeniser, and expand English contractions."""

    def tokens(texts: pl.Series) -> pl.Series:
        return treebank.tokenise(texts, keeps_full_stop=texts.str.contains(_ABBREVIATED))

    return split(segments, TEXT.str.contains(r"[^\pL\d]|(?i)^cannot$"), tokens)


def remove_punctuation(segments: Segments) -> Segments:
    """Keep only words. Also remove the clitics 's and 'd, which are too ambiguous to expand."""
    segments = segments.remove(~FINAL & TEXT.str.contains(r"(?i)^(?:'[sd]|[^\pL\d]+)$"))
    return split(segments, TEXT.str.contains(r"[^\pL\d]"), extract(_WORD))


def lemmatise(segments: Segments, language: str) -> Segments:
    table = word_lists.noun_lemmas(language)
    return rewrite(segments, TEXT.replace(table["form"], table["lemma"]))


def remove_stop_words(segments: Segments, language: str) -> Segments:
    is_stop_word = TEXT.str.to_lowercase().is_in(word_lists.stop_words(language))
    return segments.remove(~FINAL & is_stop_word)
