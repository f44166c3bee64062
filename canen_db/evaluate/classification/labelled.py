"""A classification set, and the folds in which it is learned, tuned and tested."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from canen_db.base.console import Console
from canen_db.base.digests import stamp
from canen_db.base.errors import CanenError, unknown
from canen_db.base.wording import counted, listed
from canen_db.text.patterns import LINK, MENTION

CLASSIFIERS = ("liblinear", "smo")
N_FOLDS = 5
MOST_LABELS = 200

Rows = NDArray[np.intp]

# Texts with one wording, such as retweets, must not be on both sides of a test.
_WORDING = (
    pl.col("text")
    .str.replace_all(rf"(?i:\bRT):?\s*@\w+|{LINK}|{MENTION}", "")
    .str.to_lowercase()
    .str.replace_all(r"[\pP\s]+", "")
)


@dataclass(frozen=True)
class Fold:
    """C is chosen by learning from `fit` and trying `tune`. Then `train` is learned from."""

    fit: Rows
    tune: Rows
    train: Rows
    test: Rows


@dataclass(frozen=True, eq=False)
class Labelled:
    name: str
    is_synthetic: bool
    origin: str
    classifier: str
    # `text`, `label` and `split`.
    texts: pl.DataFrame

    kind = "classification"

    @cached_property
    def stamp(self) -> str:
        return stamp(self.kind, str(self.is_synthetic), self.classifier, self.texts.write_csv())

    @property
    def description(self) -> str:
        def sizes(name: str) -> str:
            found = self.texts[name].drop_nulls().value_counts().sort(name)
            return listed((f"{one}: {n:,}" for one, n in found.rows()), 12)

        how = sizes("split") or f"cross-validation in {N_FOLDS} folds"
        return (
            f"{counted(len(self.texts), 'text')} ({sizes('label')}), for {self.classifier} ({how})"
        )

    @cached_property
    def labels(self) -> NDArray[np.intp]:
        return np.unique(self.texts["label"].to_numpy(), return_inverse=True)[1]

    @cached_property
    def wordings(self) -> NDArray[np.intp]:
        """A number that is equal for texts of one wording, and is otherwise as good as random."""
        digests = [stamp("fold", text) for text in self.texts.select(_WORDING).to_series()]
        return np.unique(digests, return_inverse=True)[1]

    @cached_property
    def folds(self) -> list[Fold]:
        train, dev, test = (
            np.flatnonzero(self.texts["split"].eq_missing(name))
            for name in ("train", "dev", "test")
        )
        if len(dev):
            return [Fold(train, dev, train, test)]
        outer = [(train, test)] if len(test) else self._parts(np.arange(len(self.texts)), N_FOLDS)
        return [Fold(*next(self._parts(own, N_FOLDS - 1)), own, held) for own, held in outer]

    @cached_property
    def tested(self) -> Rows:
        return np.sort(np.concatenate([fold.test for fold in self.folds]))

    def _parts(self, rows: Rows, n_parts: int) -> Iterator[tuple[Rows, Rows]]:
        """Yield the rest and a part, for each part. Labels are spread evenly, and no wording is.

        Each label's wordings are dealt out in turn, in an order that depends on the texts alone.
        """
        frame = pl.DataFrame({"wording": self.wordings[rows], "label": self.labels[rows]})
        dealt = (
            frame.group_by("wording")
            .agg(pl.col("label").min(), size=pl.len())
            .sort(["label", "size", "wording"], descending=[False, True, False])
            .with_row_index("turn")
        )
        turns = frame.join(dealt, on="wording", maintain_order="left")["turn"].to_numpy()
        for part in range(n_parts):
            yield rows[turns % n_parts != part], rows[turns % n_parts == part]


def checked(
    name: str,
    texts: pl.DataFrame,
    origin: str,
    synthetic: bool,
    classifier: str | None,
    hide_labels: bool,
    console: Console,
) -> Labelled:
    """Refuse a set that cannot be scored, and say what could make its scores flatter."""
    labels = texts["label"].unique().sort().to_list()
    if not 2 <= len(labels) <= MOST_LABELS:
        raise CanenError(
            f"A classification set has 2 to {MOST_LABELS} labels, and this has {len(labels):,}: "
            f"{listed((one[:30] for one in labels), 5)}. Check the column, with --map label=COLUMN."
        )
    if classifier not in (None, *CLASSIFIERS):
        raise unknown("classifier", str(classifier), CLASSIFIERS)
    names = {label: pattern for label in labels if (pattern := _name_in_text(label))}
    if hide_labels and names:
        every = "|".join(names.values())
        texts = texts.with_columns(pl.col("text").str.replace_all(every, " "))
    holding = (texts.filter(label=one)["text"].str.contains(names[one]).sum() for one in names)
    if 2 * (n_holding := int(sum(holding))) > len(texts):
        console.warn(
            f"{n_holding:,} of the {len(texts):,} texts have their own label in them, so any model "
            "will score well. --hide-labels removes the labels' names from the texts."
        )
    classifier = classifier or ("liblinear" if len(labels) == 2 else "smo")
    found = Labelled(name, synthetic, origin, classifier, texts)
    _check_splits(found, console)
    return found


def _name_in_text(label: str) -> str | None:
    """Return the pattern of a word, hashtag or mention that has a label's name in it."""
    words = re.findall(r"[^\W_]+", label)
    if not re.search(r"[^\W\d]{2}", name := "".join(words)):
        return None
    # A short name is inside too many other words.
    around = r"\w*" if len(name) > 4 else r"\b"
    return rf"(?i:[#@]?{around}{'[ _&-]*'.join(words)}{around})"


def _check_splits(found: Labelled, console: Console) -> None:
    texts = found.texts.with_columns(wording=found.wordings)
    if 10 * (n_torn := len(texts.filter(pl.col("label").n_unique().over("text") > 1))) > len(texts):
        console.warn(
            f"{n_torn:,} of the texts come again with another label, and a classifier gives each "
            "text one. For several labels a text, make a set for each label."
        )
    splits = set(texts["split"].drop_nulls())
    if splits and (lacking := sorted({"train", "test"} - splits)):
        raise CanenError(
            f"No text is for {' or '.join(lacking)}. Give both, or no splits, to cross-validate."
        )
    learned = texts.filter(split="train") if splits else texts
    fewest = 1 if "dev" in splits else N_FOLDS - bool(splits)
    if "dev" not in splits:
        learned = learned.group_by("wording").agg(pl.col("label").min())
    sizes = dict(learned["label"].value_counts().rows())
    if rare := sorted(label for label in set(texts["label"]) if sizes.get(label, 0) < fewest):
        raise CanenError(
            f"Each label needs {counted(fewest, 'different text')} to learn from, and these have "
            f"fewer: {listed(rare, 10)}. Add texts, or name the labels to keep with --label."
        )
    seen = texts.filter(pl.col("split") != "test")["wording"].implode()
    if n_seen := len(texts.filter(pl.col("wording").is_in(seen), split="test")):
        console.warn(
            f"The wording of {counted(n_seen, 'test text')} is also in another split. The splits "
            "are kept as given."
        )
