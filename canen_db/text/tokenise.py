"""Applying a profile to a batch of texts.

Few patterns span a space. After those, the texts are cut at spaces, each distinct form is cleaned
once, and the results are gathered back. Tweets have twenty times more forms than distinct ones.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from canen_db.text import patterns
from canen_db.text.pieces import BREAK
from canen_db.text.profiles import Profile

# The arrays for this many texts stay in the processor's cache.
_TEXTS_A_SLICE = 16_384


@dataclass(frozen=True)
class Tokens:
    """Text i is ids[offsets[i]:offsets[i + 1]]. Id n is words[n - 1]; -n starts a sentence too."""

    words: pl.Series
    ids: NDArray[np.int32]
    offsets: NDArray[np.int64]

    def sentences(self) -> list[list[list[str]]]:
        """Spell out each text as a list of sentences."""
        words = self.words.to_list()
        texts: list[list[list[str]]] = []
        for start, end in zip(self.offsets, self.offsets[1:], strict=False):
            texts.append([])
            for word_id in self.ids[start:end].tolist():
                if word_id < 0:
                    texts[-1].append([])
                texts[-1][-1].append(words[abs(word_id) - 1])
        return texts


def tokenise(texts: pl.Series, profile: Profile) -> Tokens:
    texts = profile.rewrite(texts)
    # Forms are numbered within each slice, and then across them: small hash tables are faster.
    slices = []
    for start in range(0, max(len(texts), 1), _TEXTS_A_SLICE):
        forms, first_form = _cut_after_spaces(texts.slice(start, _TEXTS_A_SLICE))
        slices.append((forms.dictionary_encode(), first_form))
    distinct = [_blank_links(forms.dictionary, profile) for forms, _ in slices]
    overall = pa.concat_arrays(distinct).dictionary_encode()
    words, ids_by_form = _clean(pl.Series(overall.dictionary), profile)

    ids, lengths, done = [], [], 0
    for forms, first_form in slices:
        own = overall.indices.slice(done, len(forms.dictionary))
        gathered = ids_by_form.take(own).take(forms.indices)
        signed, offsets = _mark_sentences(
            gathered.values.to_numpy(), gathered.offsets.to_numpy()[first_form]
        )
        ids.append(signed)
        lengths.append(np.diff(offsets))
        done += len(own)
    return Tokens(words, np.concatenate(ids), np.concatenate([[0], *lengths]).cumsum())


def _cut_after_spaces(texts: pl.Series) -> tuple[pa.Array, NDArray[np.intp]]:
    """Return every form, with the space or line feed that ends it, and where each text's begin.

    The forms are new offsets into the texts' own bytes, which is much quicker than a split.
    """
    array = texts.rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())
    _, offsets, data = array.buffers()
    bounds = np.frombuffer(offsets, np.int64)[array.offset : array.offset + len(array) + 1]
    content = np.frombuffer(data, np.uint8)[: bounds[-1]]
    is_cut = np.zeros(len(content) + 1, dtype=bool)
    np.logical_or(content == ord(" "), content == ord("\n"), out=is_cut[1:])
    is_cut[bounds] = True
    cuts = np.flatnonzero(is_cut)
    forms = pa.LargeStringArray.from_buffers(len(cuts) - 1, pa.py_buffer(cuts), data)
    return forms, np.searchsorted(cuts, bounds)


def _blank_links(forms: pa.Array, profile: Profile) -> pa.Array:
    """Blank the forms that are only a link, if links go anyway. Half of all distinct ones are."""
    if not profile.does("remove_links"):
        return forms
    is_link = pl.Series(forms).str.contains(rf"^(?:{patterns.LINK}) ?$")
    return pc.if_else(is_link.to_arrow(), "", forms)


def _mark_sentences(
    ids: NDArray[np.int32], offsets: NDArray[np.int64]
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Drop the zeros that stand for breaks, and negate the first id after each and of each text."""
    breaks = np.flatnonzero(ids == 0)
    sign = np.ones(len(ids) + 1, dtype=np.int32)
    sign[breaks + 1] = sign[offsets] = -1
    return (ids * sign[:-1])[ids != 0], offsets - np.searchsorted(breaks, offsets)


def _clean(forms: pl.Series, profile: Profile) -> tuple[pl.Series, pa.Array]:
    """Return the distinct words, and each form's list of word ids, with 0 for a sentence break."""
    start = pl.DataFrame({"text": forms}).with_row_index("form").with_columns(is_final=False)
    pieces = profile.apply(start)
    words = pieces["text"].unique(maintain_order=True)
    words = words.filter(words != BREAK)
    ids = pieces["text"].replace_strict(
        words, np.arange(1, len(words) + 1), default=0, return_dtype=pl.Int32
    )
    offsets = np.zeros(len(forms) + 1, dtype=np.int64)
    np.cumsum(np.bincount(pieces["form"].to_numpy(), minlength=len(forms)), out=offsets[1:])
    return words.rename("word"), pa.LargeListArray.from_arrays(offsets, ids.to_numpy())
