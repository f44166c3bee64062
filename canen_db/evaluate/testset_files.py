"""Reading a similarity or change test set. Each line has one or two words and a gold value."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from canen_db.base.errors import CanenError
from canen_db.files import csv_dialect, sniffing
from canen_db.files.file_reader import FileReader

# What a line must contain, for each kind of test set.
KINDS = {
    "similarity": "two words and a rating, as in: tiger cat 7.35",
    "change": "a word and its class (1 changed, 0 stable) or graded score, as in: chalet N 1",
}

_MAX_LINES = 200_000
_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d\d?)?")
# A word with a part-of-speech suffix, such as MEN's sun-n or SemEval's attack_nn.
_WORD_WITH_TAG = re.compile(r"(.+)[-_](n|v|j|a|r|nn|vb|jj|adj|adv)")
_GOLD_NAMES = re.compile(r"simlex999|score|sim(ilarity)?|rating|(human)?mean|gold|class|label")
_DAMAGED_NUMBER = re.compile(r"(?i)^(#.*|n/?a|nan|null|none|-?inf(inity)?|\W*)$|\d\W\d|^\D*\s\d+$")
_WORD_NAMES = re.compile(r"(w|word|term|target|lemma)[12ab]?")
_POS_NAMES = re.compile(r"pos|partofspeech")
_POS_TAG = re.compile(r"[A-Z]{1,5}|[a-z]|nn|vb|jj|adj|adv|noun|verb")

# A line's number and its cells.
_Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Item:
    word: str
    other_word: str | None
    pos: str | None
    gold: float


def read(path: Path, kind: str, encoding: str = "utf-8") -> tuple[list[Item], list[str]]:
    """Return the items, and the lines before the first item, which are titles or a header."""
    n_words = 2 if kind == "similarity" else 1
    lines = _split(path, encoding, n_words)
    shapes = Counter(_shape(cells) for _, cells in lines if _is_item(cells, n_words))
    if not shapes:
        raise CanenError(f"{path} is not a {kind} test set. Each line needs {KINDS[kind]}")
    shape = shapes.most_common(1)[0][0]
    start = next(
        i
        for i, (_, cells) in enumerate(lines)
        if _has_numbers_of(cells, shape) or _is_damaged_item(cells, shape)
    )
    header = lines[start - 1][1] if start and len(lines[start - 1][1]) == len(shape) else []
    words, pos, gold = _choose_columns(path, shape, header, lines[start:], n_words)

    items = []
    for number, cells in lines[start:]:
        fits = len(cells) == len(shape) and all(cells[i] for i in words)
        if not fits or not _NUMBER.fullmatch(cells[gold]):
            raise CanenError(
                f"Line {number} of {path} is not like the others: {' '.join(cells)[:100]}\n"
                f"Each line needs {KINDS[kind]}"
            )
        other_word = cells[words[1]] if n_words == 2 else None
        rating = float(cells[gold].replace(",", "."))
        items.append(Item(cells[words[0]], other_word, None if pos is None else cells[pos], rating))
    items = _split_off_tags(items)
    _check(path, kind, items)
    return items, [" ".join(cells) for _, cells in lines[:start]]


def _lines(reader: FileReader) -> Iterator[str]:
    if reader.start(len(sniffing.ZIP_MAGIC)) == sniffing.ZIP_MAGIC:
        from canen_db.files import workbook

        names = workbook.sheet_names(reader)
        sheets = [name for name in names if any(workbook.rows_of(reader, name))]
        if len(sheets) > 1:
            raise CanenError(f"{reader} has {len(sheets)} sheets. Save only the test set's sheet.")
        yield from ("\t".join(row) for name in sheets for row in workbook.rows_of(reader, name))
    else:
        yield from reader.lines()
    reader.refuse_if_cut_off()


def _split(path: Path, encoding: str, n_words: int) -> list[_Line]:
    """Split the lines at the separator that gives the most items with the same number of cells."""
    texts = []
    for number, line in enumerate(_lines(FileReader(path, encoding)), start=1):
        if number > _MAX_LINES:
            raise CanenError(f"{path} has over {_MAX_LINES:,} lines, the limit for a test set.")
        # Skip comments. A hashtag such as "#metoo" is a word, not a comment.
        if not re.match(r"\s*#(?![^\W_])", line):
            texts.append((number, line))
    splits = [
        [(number, csv_dialect.split(text, separator)) for number, text in texts]
        for separator in ("\t", ";", "|", ",")
    ]
    # In a tie, spaces beat commas, which may be decimal commas, unless cells are like "a, b, 1".
    has_commas = any(re.match(r"[^\s,]+,\s+[^\s,]+(?:,|\s*$)", text) for _, text in texts)
    splits.insert(4 if has_commas else 3, [(number, text.split()) for number, text in texts])
    best = max(splits, key=lambda lines: _n_consistent_items(lines, n_words))
    for _, cells in best:
        while cells and not cells[-1]:
            cells.pop()
    return [(number, cells) for number, cells in best if cells]


def _n_consistent_items(lines: Sequence[_Line], n_words: int) -> int:
    widths = Counter(sum(map(bool, cells)) for _, cells in lines if _is_item(cells, n_words))
    return max(widths.values(), default=0)


def _shape(cells: Sequence[str]) -> str:
    """Return a letter for each cell: n for a number, w for a word and - for an empty cell."""
    return "".join("n" if _NUMBER.fullmatch(cell) else "w" if cell else "-" for cell in cells)


def _is_item(cells: Sequence[str], n_words: int) -> bool:
    shape = _shape(cells)
    return shape.count("w") >= n_words and "n" in shape


def _has_numbers_of(cells: Sequence[str], shape: str) -> bool:
    """Whether a line has the shape's number of cells, and a number wherever the shape has one."""
    return bool(re.fullmatch(re.sub("[w-]", ".", shape), _shape(cells)))


def _is_damaged_item(cells: Sequence[str], shape: str) -> bool:
    """Whether a line is an item with a missing or damaged number, rather than a header."""
    if len(cells) != len(shape):
        return len(cells) == len(shape) - 1 > 1 and not any(" " in cell for cell in cells)
    after_a_word = (i for i in range(shape.index("w"), len(shape)) if shape[i] == "n")
    return all(_DAMAGED_NUMBER.search(cells[i]) for i in after_a_word) and shape[-1] == "n"


def _choose_columns(
    path: Path, shape: str, header: Sequence[str], lines: Sequence[_Line], n_words: int
) -> tuple[list[int], int | None, int]:
    """Return the column indexes of the words, the part of speech and the gold value."""
    names = [re.sub(r"[\W_]", "", name.lower()) for name in header] or [""] * len(shape)
    rows = [cells for _, cells in lines if len(cells) == len(shape)]
    texts = [i for i, mark in enumerate(shape) if mark == "w"]
    tags = [i for i in texts if _POS_NAMES.fullmatch(names[i])] or [
        i for i in texts[n_words:] if all(_POS_TAG.fullmatch(row[i]) for row in rows)
    ]
    named = [i for i in texts if _WORD_NAMES.fullmatch(names[i])]
    words = named if len(named) == n_words else [i for i in texts if i not in tags]
    if len(words) != n_words:
        raise CanenError(
            f"{path} has {len(words)} columns of words, and this kind of test set has {n_words}. "
            "Check --kind, remove the other columns, or name a part-of-speech column 'POS'."
        )
    numbers = [i for i, mark in enumerate(shape) if mark == "n"]
    # Numbers before the words are row numbers, unless there are no others.
    numbers = [i for i in numbers if i > words[0]] or numbers
    gold = [i for i in numbers if len(numbers) == 1 or _GOLD_NAMES.fullmatch(names[i])]
    if len(gold) != 1:
        raise CanenError(
            f"{path} has {len(numbers)} columns of numbers. Name the gold column 'score', or "
            "remove the others. With decimal commas, use quotes or another separator."
        )
    return words, tags[0] if tags else None, gold[0]


def _split_off_tags(items: list[Item]) -> list[Item]:
    """If every word has a part-of-speech suffix, move the suffixes to `pos`."""
    words = {word for item in items for word in (item.word, item.other_word) if word}
    parts = {word: found.groups() for word in words if (found := _WORD_WITH_TAG.fullmatch(word))}
    if len(parts) < len(words):
        return items
    return [
        replace(
            item,
            word=parts[item.word][0],
            pos=parts[item.word][1],
            other_word=item.other_word and parts[item.other_word][0],
        )
        for item in items
    ]


def _check(path: Path, kind: str, items: Sequence[Item]) -> None:
    gold_values = {item.gold for item in items}
    if len(gold_values) < 2:
        raise CanenError(f"Every line of {path} has the same value, so it cannot score a model.")
    is_tagged = all(_POS_TAG.fullmatch(item.other_word or "") for item in items)
    if kind == "similarity" and gold_values == {0, 1} and is_tagged:
        raise CanenError(f"{path} holds words, parts of speech and classes. Give --kind change.")
    are_classes = len(gold_values) <= 3 and all(map(float.is_integer, gold_values))
    if kind == "change" and are_classes and gold_values != {0, 1}:
        raise CanenError(
            f"{path} has the classes {', '.join(f'{gold:g}' for gold in sorted(gold_values))}. "
            "Write 1 for changed and 0 for stable."
        )
    word, count = Counter(item.word.lower() for item in items).most_common(1)[0]
    if kind == "change" and count > 1:
        raise CanenError(
            f"{path} lists '{word}' {count} times, but a model has one vector for it. List it once."
        )
