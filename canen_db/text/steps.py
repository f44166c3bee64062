"""The steps that profiles are made of.

A step maps a frame of pieces to another. A piece is a stretch of `text` that came from the distinct
`form` of that number; pieces stay in order. A piece that `is_final` is a finished token, which
later steps leave alone.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from canen_db import patterns
from canen_db.text import treebank, word_lists

Pieces = pl.DataFrame

# The piece that stands between two sentences.
BREAK = "\n"

_TEXT = pl.col("text")
_FINAL = pl.col("is_final")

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


def _rewrite(pieces: Pieces, text: pl.Expr) -> Pieces:
    return pieces.with_columns(text=pl.when(_FINAL).then(_TEXT).otherwise(text))


def _split(pieces: Pieces, where: pl.Expr, parts: Callable[[pl.Series], pl.Series]) -> Pieces:
    """Replace each piece that meets a condition by its list of parts. Most pieces do not."""
    chosen = pieces.select(~_FINAL & where).to_series().to_numpy()
    if not chosen.any():
        return pieces
    lists = parts(pieces["text"].filter(chosen))
    copies = np.ones(len(pieces), dtype=np.int32)
    copies[chosen] = lists.list.len().to_numpy()
    rows = np.repeat(np.arange(len(pieces), dtype=np.uint32), copies)
    split, flat = pieces[rows], lists.explode(empty_as_null=False)
    return split.with_columns(split["text"].scatter(np.flatnonzero(chosen[rows]), flat))


def _extract(pattern: str) -> Callable[[pl.Series], pl.Series]:
    return lambda texts: texts.str.extract_all(pattern)


def _erase(pattern: str) -> Callable[[Pieces], Pieces]:
    return lambda pieces: _rewrite(pieces, _TEXT.str.replace_all(pattern, " ")).remove(_TEXT == " ")


def _keep_whole(pattern: str) -> Callable[[Pieces], Pieces]:
    def parts(texts: pl.Series) -> pl.Series:
        return texts.str.replace_all(pattern, "\x1f\x1e${0}\x1f").str.extract_all("[^\x1f]+")

    def keep(pieces: Pieces) -> Pieces:
        return _split(pieces, _TEXT.str.contains(pattern), parts).with_columns(
            is_final=_FINAL | _TEXT.str.starts_with("\x1e"), text=_TEXT.str.strip_prefix("\x1e")
        )

    return keep


def unify_characters(pieces: Pieces) -> Pieces:
    """Give one spelling to quotes, line breaks and accented letters; drop invisible marks."""
    texts = pieces["text"].str.strip_suffix(" ")
    rows = texts.str.contains(r"[^ -~\n]").arg_true()
    unified = texts.gather(rows).str.replace_many(_SAME_CHARACTER).str.normalize("NFC")
    return pieces.with_columns(texts.scatter(rows, unified))


def lowercase(pieces: Pieces) -> Pieces:
    return _rewrite(pieces, _TEXT.str.to_lowercase())


def replace_mentions(pieces: Pieces) -> Pieces:
    mention = _FINAL & _TEXT.str.starts_with("@")
    return _keep_whole(patterns.MENTION)(pieces).with_columns(
        text=pl.when(mention).then(pl.lit("@username")).otherwise(_TEXT)
    )


def split_at_spaces(pieces: Pieces) -> Pieces:
    return _split(pieces, _TEXT.str.contains(r"\s|^$"), _extract(r"\S+"))


def split_sentences(pieces: Pieces) -> Pieces:
    """End a sentence at a line break and at . ! or ?, but not at an abbreviation or an ellipsis."""
    pieces = _split(pieces, _TEXT.str.contains(r"\s|^$"), _extract(r"\n|\S+"))
    ends = _TEXT.str.contains(rf"(?:[!?]|(?:^|[^.])\.){patterns.CLOSERS}$")

    def parts(texts: pl.Series) -> pl.Series:
        after = pl.when(_TEXT.str.contains(_ABBREVIATED)).then(_TEXT).otherwise(_TEXT + " \n")
        return texts.to_frame().select(after.str.split(" ")).to_series()

    return _split(pieces, ends, parts).with_columns(is_final=_FINAL | (_TEXT == BREAK))


def remove_digits(pieces: Pieces) -> Pieces:
    return _rewrite(pieces, _TEXT.str.replace_all(r"\d+", "")).remove(_TEXT == "")


def split_tokens(pieces: Pieces) -> Pieces:
    """Apply the Treebank tokeniser, with contractions spelled out."""

    def tokens(texts: pl.Series) -> pl.Series:
        return treebank.tokenise(texts, keeps_stop=texts.str.contains(_ABBREVIATED))

    return _split(pieces, _TEXT.str.contains(r"[^\pL\d]|(?i)^cannot$"), tokens)


def remove_punctuation(pieces: Pieces) -> Pieces:
    """Keep the words. 's and 'd go too: each stands for several words, and is not one itself."""
    pieces = pieces.remove(~_FINAL & _TEXT.str.contains(r"(?i)^(?:'[sd]|[^\pL\d]+)$"))
    return _split(pieces, _TEXT.str.contains(r"[^\pL\d]"), _extract(_WORD))


def lemmatise(pieces: Pieces) -> Pieces:
    table = word_lists.noun_lemmas()
    return _rewrite(pieces, _TEXT.replace(table["form"], table["lemma"]))


def remove_stop_words(pieces: Pieces) -> Pieces:
    return pieces.remove(~_FINAL & _TEXT.str.to_lowercase().is_in(word_lists.stop_words()))


@dataclass(frozen=True)
class Step:
    name: str
    apply: Callable[[Pieces], Pieces]
    # What takes the step's place when it is skipped, so that later steps do not do its work.
    when_skipped: Callable[[Pieces], Pieces] | None = None


def _remove(what: str, pattern: str) -> Step:
    return Step(f"remove_{what}", _erase(pattern), _keep_whole(pattern))


# The order of Milovanović (2023), with two changes. Links go first, or the emoticon :/ would eat
# part of each. Digits go after the sentences are found, or "1.9 trillion" would end one.
CANEN = (
    _remove("links", patterns.LINK),
    _remove("emoji", patterns.EMOJI),
    _remove("emoticons", patterns.EMOTICON),
    Step("lowercase", lowercase),
    Step("replace_mentions", replace_mentions, _keep_whole(patterns.MENTION)),
    _remove("hashtags", patterns.HASHTAG),
    Step("split_sentences", split_sentences, split_at_spaces),
    Step("remove_digits", remove_digits),
    Step("split_tokens", split_tokens),
    Step("remove_punctuation", remove_punctuation),
    Step("lemmatise", lemmatise),
    Step("remove_stop_words", remove_stop_words),
)
