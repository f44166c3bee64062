"""Reading the files of a classification set into texts, labels and splits."""

import dataclasses
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import polars as pl

from canen_db.base.console import Console
from canen_db.base.errors import CanenError, unknown
from canen_db.base.wording import counted, listed
from canen_db.evaluate.classification import semeval
from canen_db.files import inputs
from canen_db.files.file_reader import FileReader
from canen_db.files.inputs import Input
from canen_db.ingest import columns, small_tables
from canen_db.ingest.formats.format import mended
from canen_db.ingest.options import IngestOptions
from canen_db.ingest.table import Table
from canen_db.ingest.validate import ESCAPES

MOST_TEXTS = 200_000
FIELDS = ("text", "label", "split")
# The paper's task on SemEval's files.
_POLARITIES = ("positive", "negative")

# How R and pandas write that there is no label.
_MISSING = ("NA", "NaN", "nan")
_LABEL_NAMES = (
    "label labels gold goldlabel",
    "class category topic sentiment polarity target stance emotion",
)
_SPLIT_NAMES = {
    "train": "train(?:ing)?",
    "dev": "dev(?:elopment)?|val(?:id(?:ation)?)?",
    "test": "test(?:ing)?",
}
_LABEL, _SPLIT = pl.col("label"), pl.col("split")


@dataclasses.dataclass(frozen=True)
class TestsetFiles:
    """A test set's files, and the options for reading them."""

    # Those whose split, if any, is in a column or in the name.
    main: Sequence[str]
    encoding: str = "utf-8"
    dev: Sequence[str] = ()
    test: Sequence[str] = ()
    map: Mapping[str, str] = dataclasses.field(default_factory=dict)
    # The labels to keep. With none named, all, or in SemEval's layout the two polarities.
    labels: Sequence[str] = ()
    hide_labels: bool = False
    classifier: str | None = None

    @property
    def is_one_plain_file(self) -> bool:
        options = (self.dev, self.test, self.map, self.labels, self.hide_labels, self.classifier)
        return len(self.main) == 1 and not any(options)


def read(files: TestsetFiles, console: Console) -> tuple[pl.DataFrame, list[str]]:
    """Return each text with its label and split, and the files' names."""
    for field in files.map:
        if field not in FIELDS:
            raise unknown("field of a classification set named", field, FIELDS)
    main = list(inputs.expand(files.main, []))
    are_given = bool(files.dev or files.test)
    splits = [(one, _in_name(one) if main[1:] else None) for one in main]
    if are_given:
        splits = [(one, split or "train") for one, split in splits]
    for split, given in (("dev", files.dev), ("test", files.test)):
        splits += [(one, split) for one in inputs.expand(given, [])] if given else []
    for name, n_times in Counter(one.name for one, _ in splits).items():
        if n_times > 1:
            raise CanenError(
                f"{name} is given {n_times} times. Name each file once, for one split."
            )
    if not splits:
        raise CanenError("No file of labelled texts was found there.")
    parts = [_read_one(one, split, files, console) for one, split in splits]
    texts = pl.concat(parts)
    if len(texts) > MOST_TEXTS:
        raise CanenError(f"That is {len(texts):,} texts, and the limit is {MOST_TEXTS:,}.")
    lacking = [
        one.name for (one, _), part in zip(splits, parts, strict=True) if part["split"].has_nulls()
    ]
    if lacking and texts["split"].count():
        raise CanenError(
            f"Some texts have a split, but not those of {listed(lacking, 5)}. Put train, dev or "
            "test in each file's name, or name the others with --dev and --test."
        )
    # Labels that differ only in letter case are one, spelled as most are.
    texts = texts.with_columns(_LABEL.mode().sort().first().over(_LABEL.str.to_lowercase()))
    wanted = files.labels or (_POLARITIES if texts["is_semeval"].all() else ())
    return _with_labels(texts, wanted, console).select(FIELDS), [one.name for one, _ in splits]


def _in_name(one: Input) -> str | None:
    name = Path(one.name).name.lower()
    found = [
        s
        for s, spelled in _SPLIT_NAMES.items()
        if re.search(rf"(?<![a-z])(?:{spelled})(?![a-z])", name)
    ]
    if len(found) > 1 or "devtest" in name:
        raise CanenError(f"The name of {one.name} has two splits. Use --dev and --test.")
    return found[0] if found else None


def _read_one(one: Input, split: str | None, files: TestsetFiles, console: Console) -> pl.DataFrame:
    content = FileReader(one.data, files.encoding) if one.path else None
    if is_semeval := bool(content and not files.map and semeval.is_its_layout(content)):
        assert content
        rows = semeval.read(one, content, MOST_TEXTS)
    else:
        # To the reader of tweets, the label and the split are further columns.
        named = {columns.EXTRA * (field != "text") + field: one for field, one in files.map.items()}
        options = IngestOptions(map=named, encoding=files.encoding)
        rows = small_tables.read(one, options, partial(_columns, one.name, files.map), MOST_TEXTS)
    frame = rows.frame.remove(pl.col("text").eq_missing(semeval.GONE))
    if n_gone := len(rows.frame) - len(frame):
        console.warn(f"{one.name}: left out {counted(n_gone, 'tweet')} marked '{semeval.GONE}'.")
    missing = [name for name in _MISSING if name not in files.labels]
    frame = frame.with_columns(pl.when(~_LABEL.is_in(missing)).then(_LABEL.str.normalize("NFC")))
    if frame["label"].str.contains(r"^\[.*,.*\]$").any():
        raise _several_labels(one.name)
    if "split" in frame.columns:
        frame = frame.with_columns(_splits(one, frame, split if files.dev or files.test else None))
    else:
        frame = frame.with_columns(split=pl.lit(split, pl.String))
    for field in ("text", "label"):
        if len(lacking := frame.filter(pl.col(field).is_null())):
            raise CanenError(
                f"The record at position {lacking['position'][0]} of {one.name} has no {field}"
                f"{f', like {len(lacking) - 1:,} more' * (len(lacking) > 1)}. Mend or remove it."
            )
    if frame.is_empty():
        raise CanenError(f"{one.name} has no labelled texts.")
    how = ", ".join(f"{field}={name}" for field, name in rows.mapping.items()) or "SemEval's layout"
    console.note(
        f"{one.name}: {counted(len(frame), 'text')}{f' for {split}' * bool(split)} ({how})"
    )
    for remark in rows.remarks:
        console.warn(f"{one.name}: {remark}")
    text = mended(pl.col("text"), r'\\[u"]', semeval.unescaped).str.replace_many(ESCAPES)
    # A spreadsheet or a frame may write the label 1 as 1.0.
    label = _LABEL.str.replace(r"^(-?\d+)[.,]0+$", "$1")
    return frame.select(text, label, _SPLIT, is_semeval=is_semeval)


def _columns(file: str, chosen: Mapping[str, str], table: Table) -> dict[str, str]:
    """Return the columns of the label and of any split."""
    names = [*table.columns]
    found = {
        field: columns.find(file, name, names, table.nested)
        for field, name in chosen.items()
        if name and field != "text"
    }
    if "label" not in found:
        labels = next(filter(None, (columns.matching(group, names) for group in _LABEL_NAMES)), [])
        if len(labels) != 1:
            what = (
                f"both '{labels[0]}' and '{labels[1]}' could be"
                if labels
                else "no column is recognised as"
            )
            raise CanenError(
                f"In {file}, {what} the label. Its columns are: {listed(names)}. "
                "Name one that has a single label for each text, with --map label=COLUMN."
            )
        found["label"] = labels[0]
    if found["label"].endswith(".0") and f"{found['label'][:-1]}1" in names:
        raise _several_labels(file)
    if "split" not in chosen and (splits := columns.matching("split", names)):
        found["split"] = splits[0]
    return found


def _several_labels(file: str) -> CanenError:
    return CanenError(
        f"Some texts of {file} have several labels, and a classification set has one for each. "
        "Make a set for each label, with 1 or 0 for every text."
    )


def _splits(one: Input, frame: pl.DataFrame, given: str | None) -> pl.Series:
    named = pl.coalesce(
        pl.when(_SPLIT.str.contains(f"(?i)^(?:{spelled})$")).then(pl.lit(split))
        for split, spelled in _SPLIT_NAMES.items()
    )
    if len(wrong := frame.filter(named.is_null())):
        raise CanenError(
            f"The record at position {wrong['position'][0]} of {one.name} has the split "
            f"'{wrong['split'][0] or ''}'. Write train, dev or test, or ignore the column with "
            "--map split="
        )
    splits = frame.select(named.alias("split")).to_series()
    if given and (splits != given).any():
        raise CanenError(
            f"{one.name} is given for {given}, but its split column says otherwise. Leave out "
            "--dev and --test, or ignore the column with --map split="
        )
    return splits


def _with_labels(texts: pl.DataFrame, wanted: Sequence[str], console: Console) -> pl.DataFrame:
    known = texts["label"].unique().sort()
    for label in wanted:
        if label.lower() not in known.str.to_lowercase():
            raise unknown("text with the label", label, known)
    is_kept = _LABEL.str.to_lowercase().is_in([label.lower() for label in wanted])
    if wanted and len(others := texts.remove(is_kept)):
        console.warn(
            f"Left out {counted(len(others), 'text')} labelled "
            f"{listed(others['label'].unique().sort())}. --label names each label to keep."
        )
    return texts.filter(is_kept) if wanted else texts


Files = TestsetFiles
