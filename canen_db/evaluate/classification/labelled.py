"""A classification set, and its folds for training, tuning and testing."""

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
MAX_LABELS = 200

Rows = NDArray[np.intp]

# A text's wording is the text without retweet marks, links, mentions, case, punctuation and spaces.
# Texts with the same wording must not be divided between training and testing.
_WORDING = (
    pl.col("text")
    .str.replace_all(rf"(?i:\bRT):?\s*@\w+|{LINK}|{MENTION}", "")
    .str.to_lowercase()
    .str.replace_all(r"[\pP\s]+", "")
)


@dataclass(frozen=True)
class Fold:
    """C is chosen by fitting on `fit` and scoring on `tune`. The final fit is on `train`."""

    fit: Rows
    tune: Rows
    train: Rows
    test: Rows


@dataclass(frozen=True, eq=False)
class ClassificationSet:
    name: str
    is_synthetic: bool
    origin: str
    classifier: str
    # The columns are `text`, `label` and `split`.
    texts: pl.DataFrame

    kind = "classification"

    @cached_property
    def stamp(self) -> str:
        return stamp(self.kind, str(self.is_synthetic), self.classifier, self.texts.write_csv())

    @property
    def description(self) -> str:
        def sizes(column: str) -> str:
            counts = self.texts[column].drop_nulls().value_counts().sort(column)
            return listed((f"{value}: {n:,}" for value, n in counts.rows()), 12)

        n_texts = counted(len(self.texts), "text")
        splits = sizes("split") or f"cross-validation in {N_FOLDS} folds"
        return f"{n_texts} ({sizes('label')}), for {self.classifier} ({splits})"

    @cached_property
    def labels(self) -> NDArray[np.intp]:
        return np.unique(self.texts["label"].to_numpy(), return_inverse=True)[1]

    @cached_property
    def wordings(self) -> NDArray[np.intp]:
        """The number of each text's wording. Wordings are numbered in a pseudo-random order."""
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
        return [Fold(*next(self._parts(rest, N_FOLDS - 1)), rest, part) for rest, part in outer]

    @cached_property
    def tested(self) -> Rows:
        """The rows that are in the test part of a fold."""
        return np.sort(np.concatenate([fold.test for fold in self.folds]))

    def _parts(self, rows: Rows, n_parts: int) -> Iterator[tuple[Rows, Rows]]:
        """Split rows into parts that are stratified by label, and yield (the rest, the part).

        Each wording goes to a single part. The split does not depend on the order of the rows.
        """
        frame = pl.DataFrame({"wording": self.wordings[rows], "label": self.labels[rows]})
        ordered = (
            frame.group_by("wording")
            .agg(pl.col("label").min(), size=pl.len())
            .sort(["label", "size", "wording"], descending=[False, True, False])
            .with_row_index("position")
        )
        positions = frame.join(ordered, on="wording", maintain_order="left")["position"].to_numpy()
        for part in range(n_parts):
            yield rows[positions % n_parts != part], rows[positions % n_parts == part]


def build(
    name: str,
    texts: pl.DataFrame,
    origin: str,
    synthetic: bool,
    classifier: str | None,
    hide_labels: bool,
    console: Console,
) -> ClassificationSet:
    """Refuse a set that cannot be scored, and warn of anything that could inflate its scores."""
    labels = texts["label"].unique().sort().to_list()
    if not 2 <= len(labels) <= MAX_LABELS:
        raise CanenError(
            f"A classification set has 2 to {MAX_LABELS} labels, and this has {len(labels):,}: "
            f"{listed((label[:30] for label in labels), 5)}. "
            "Name the column of labels with --map label=COLUMN."
        )
    if classifier not in (None, *CLASSIFIERS):
        raise unknown("classifier", str(classifier), CLASSIFIERS)
    patterns = {label: pattern for label in labels if (pattern := _label_pattern(label))}
    if hide_labels and patterns:
        texts = texts.with_columns(pl.col("text").str.replace_all("|".join(patterns.values()), " "))
    n_with_label = sum(
        int(texts.filter(label=label)["text"].str.contains(pattern).sum())
        for label, pattern in patterns.items()
    )
    if n_with_label > len(texts) / 2:
        console.warn(
            f"{n_with_label:,} of the {len(texts):,} texts have their own label in them, so any "
            "model will score well. --hide-labels removes the labels' names from the texts."
        )
    classifier = classifier or ("liblinear" if len(labels) == 2 else "smo")
    testset = ClassificationSet(name, synthetic, origin, classifier, texts)
    _check_splits(testset, console)
    return testset


def _label_pattern(label: str) -> str | None:
    """Return a pattern for the words, hashtags and mentions that contain a label's name."""
    words = re.findall(r"[^\W_]+", label)
    if not re.search(r"[^\W\d]{2}", name := "".join(words)):
        return None
    # A short name must be a whole word, because it occurs inside too many other words.
    around = r"\w*" if len(name) > 4 else r"\b"
    return rf"(?i:[#@]?{around}{'[ _&-]*'.join(words)}{around})"


def _check_splits(testset: ClassificationSet, console: Console) -> None:
    texts = testset.texts.with_columns(wording=testset.wordings)
    n_ambiguous = len(texts.filter(pl.col("label").n_unique().over("text") > 1))
    if n_ambiguous > len(texts) / 10:
        console.warn(
            f"{n_ambiguous:,} of the texts also occur with another label, but a classifier gives "
            "each text one label. For multi-label data, make a separate set for each label."
        )
    splits = set(texts["split"].drop_nulls())
    if splits and (lacking := sorted({"train", "test"} - splits)):
        raise CanenError(
            f"No text is for {' or '.join(lacking)}. Give both, or no splits, to cross-validate."
        )
    training, minimum = texts.filter(split="train") if splits else texts, 1
    if "dev" not in splits:
        # Each part of the training texts needs a wording of every label.
        training = training.group_by("wording").agg(pl.col("label").min())
        minimum = N_FOLDS - 1 if splits else N_FOLDS
    sizes = dict(training["label"].value_counts().rows())
    if rare := sorted(label for label in set(texts["label"]) if sizes.get(label, 0) < minimum):
        raise CanenError(
            f"Each label needs {counted(minimum, 'different text')} to learn from, and these have "
            f"fewer: {listed(rare, 10)}. Add texts, or name the labels to keep with --label."
        )
    seen = texts.filter(pl.col("split") != "test")["wording"].implode()
    if n_seen := len(texts.filter(pl.col("wording").is_in(seen), split="test")):
        console.warn(
            f"The wording of {counted(n_seen, 'test text')} is also in another split. The splits "
            "are kept as given."
        )
