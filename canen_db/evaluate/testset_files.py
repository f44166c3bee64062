"""Reading a test set's file: one or two words and a number on each line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from canen_db.base.errors import CanenError
from canen_db.files import sniffing
from canen_db.files.file_reader import FileReader
from canen_db.ingest.readers import dialects

KINDS = {
    "similarity": "two words and a rating, as in: tiger cat 7.35",
    "change": "a word and its class (1 changed, 0 stable) or graded score, as in: chalet N 1",
}

_MOST_LINES = 200_000
_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d\d?)?")
# MEN's sun-n and SemEval's attack_nn.
_TAGGED = re.compile(r"(.+)[-_](n|v|j|a|r|nn|vb|jj|adj|adv)")
_GOLD_NAMES = re.compile(r"simlex999|score|sim(ilarity)?|rating|(human)?mean|gold|class|label")
_SPOILED = re.compile(r"(?i)^(#.*|n/?a|nan|null|none|-?inf(inity)?|\W*)$|\d\W\d|^\D*\s\d+$")
_WORD_NAMES = re.compile(r"(w|word|term|target|lemma)[12ab]?")
_POS_NAMES = re.compile(r"pos|partofspeech")
_POS_TAG = re.compile(r"[A-Z]{1,5}|[a-z]|nn|vb|jj|adj|adv|noun|verb")

_Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Item:
    word: str
    other_word: str | None
    pos: str | None
    gold: float


def read(path: Path, kind: str, encoding: str = "utf-8") -> tuple[list[Item], list[str]]:
    """Return the items, and the lines above the first that were taken for a title or a header."""
    n_words = 2 if kind == "similarity" else 1
    lines = _split(path, encoding, n_words)
    shapes = Counter(_shape(cells) for _, cells in lines if _is_item(cells, n_words))
    if not shapes:
        raise CanenError(f"{path} is not a {kind} test set. Each line needs {KINDS[kind]}")
    shape = shapes.most_common(1)[0][0]
    start = next(
        i
        for i, (_, cells) in enumerate(lines)
        if _is_like(cells, shape) or _is_broken_item(cells, shape)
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
    items = _without_tags(items)
    _check(path, kind, items)
    return items, [" ".join(cells) for _, cells in lines[:start]]


def _lines(content: FileReader) -> Iterator[str]:
    if content.start(len(sniffing.ZIP)) == sniffing.ZIP:
        from canen_db.ingest.readers import workbook

        filled = [
            name for name in workbook.sheet_names(content) if any(workbook.rows_of(content, name))
        ]
        if len(filled) > 1:
            raise CanenError(f"{content} has {len(filled)} sheets. Save the test set's on its own.")
        yield from ("\t".join(row) for name in filled for row in workbook.rows_of(content, name))
    else:
        yield from content.lines()
    if content.is_cut_off:
        raise CanenError(f"{content} is cut off: it ends too soon. Copy it again.")


def _split(path: Path, encoding: str, n_words: int) -> list[_Line]:
    """Split the lines at the separator that makes the most of them items of one width."""
    texts = []
    for number, line in enumerate(_lines(FileReader(path, encoding)), start=1):
        if number > _MOST_LINES:
            raise CanenError(f"{path} has over {_MOST_LINES:,} lines, the limit for a test set.")
        # "#metoo" is a word.
        if not re.match(r"\s*#(?![^\W_])", line):
            texts.append((number, line))
    readings = [
        [(number, dialects.split(text, separator)) for number, text in texts]
        for separator in ("\t", ";", "|", ",")
    ]
    # Spaces go before commas, which may be decimal ones, unless the cells are set off by both.
    has_commas = any(re.match(r"[^\s,]+,\s+[^\s,]+(?:,|\s*$)", text) for _, text in texts)
    readings.insert(4 if has_commas else 3, [(number, text.split()) for number, text in texts])
    best = max(readings, key=lambda lines: _n_alike(lines, n_words))
    for _, cells in best:
        while cells and not cells[-1]:
            cells.pop()
    return [(number, cells) for number, cells in best if cells]


def _n_alike(lines: Sequence[_Line], n_words: int) -> int:
    widths = Counter(sum(map(bool, cells)) for _, cells in lines if _is_item(cells, n_words))
    return max(widths.values(), default=0)


def _shape(cells: Sequence[str]) -> str:
    """Spell a line as n for each number, w for each word and - for each empty cell."""
    return "".join("n" if _NUMBER.fullmatch(cell) else "w" if cell else "-" for cell in cells)


def _is_item(cells: Sequence[str], n_words: int) -> bool:
    shape = _shape(cells)
    return shape.count("w") >= n_words and "n" in shape


def _is_like(cells: Sequence[str], shape: str) -> bool:
    """Whether a line has numbers wherever the items have them."""
    own = _shape(cells)
    return len(own) == len(shape) and all(
        a == "n" for a, b in zip(own, shape, strict=True) if b == "n"
    )


def _is_broken_item(cells: Sequence[str], shape: str) -> bool:
    """Whether a line that could pass for a header is an item whose number is missing or spoiled."""
    if len(cells) != len(shape):
        return len(cells) == len(shape) - 1 > 1 and not any(" " in cell for cell in cells)
    after_a_word = (i for i in range(shape.index("w"), len(shape)) if shape[i] == "n")
    return all(_SPOILED.search(cells[i]) for i in after_a_word) and shape[-1] == "n"


def _choose_columns(
    path: Path, shape: str, header: Sequence[str], lines: Sequence[_Line], n_words: int
) -> tuple[list[int], int | None, int]:
    """Return the columns of the words, the part of speech and the gold value."""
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
            "Check --kind, remove the other columns, or head a part of speech 'POS'."
        )
    numbers = [i for i, mark in enumerate(shape) if mark == "n"]
    # Numbers before the words are row numbers, unless there are no others.
    numbers = [i for i in numbers if i > words[0]] or numbers
    golds = (
        numbers if len(numbers) == 1 else [i for i in numbers if _GOLD_NAMES.fullmatch(names[i])]
    )
    if len(golds) != 1:
        raise CanenError(
            f"{path} has {len(numbers)} columns of numbers. Head the one to use 'score', or remove "
            "the others. Decimal commas need another separator, or quotes."
        )
    return words, tags[0] if tags else None, golds[0]


def _without_tags(items: list[Item]) -> list[Item]:
    """Take the part of speech off the words, if every one of them ends in one."""
    words = {word for item in items for word in (item.word, item.other_word) if word}
    parts = {word: found.groups() for word in words if (found := _TAGGED.fullmatch(word))}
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
    golds = {item.gold for item in items}
    if len(golds) < 2:
        raise CanenError(
            f"Every line of {path} has the same value, so no model can be scored on it."
        )
    is_tagged = all(_POS_TAG.fullmatch(item.other_word or "") for item in items)
    if kind == "similarity" and golds == {0, 1} and is_tagged:
        raise CanenError(f"{path} holds words, parts of speech and classes. Give --kind change.")
    if (
        kind == "change"
        and len(golds) <= 3
        and golds - {0, 1}
        and all(map(float.is_integer, golds))
    ):
        raise CanenError(
            f"{path} has the classes {', '.join(f'{gold:g}' for gold in sorted(golds))}. "
            "Write 1 for changed and 0 for stable."
        )
    word, count = Counter(item.word.lower() for item in items).most_common(1)[0]
    if kind == "change" and count > 1:
        raise CanenError(
            f"{path} lists '{word}' {count} times, but a model has one vector for it. Keep one."
        )
