"""Reading vectors in the formats of word2vec and GloVe, and naming the files beside an export.

gensim's reader believes a header's sizes, and stops at GloVe's words that have spaces in them.
"""

import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from canen_db.base.errors import CanenError
from canen_db.files import limits
from canen_db.files.file_reader import FileReader

# The key by which a description is known as ours.
MARK = "canen_db"
MOST_DIMENSIONS = 10_000
_LONGEST_WORD = 2**19
_FRACTION = r"-?\d+\.\d+(?:e-?\d+)?"
_FORMS = "word2vec's binary or text format, or GloVe's: a word and its numbers on each line"

Entry = tuple[str, NDArray[np.float32]]


def uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in (".gz", ".zst", ".bz2", ".xz") else path


@dataclass(frozen=True)
class Sidecars:
    """The files that go with a file of vectors, compressed or not."""

    vectors: Path

    @property
    def description(self) -> Path:
        return self._named("json")

    @property
    def counts(self) -> Path:
        return self._named("vocab")

    @property
    def phrases(self) -> Path:
        return self._named("phrases.jsonl")

    @property
    def every(self) -> tuple[Path, ...]:
        return self.description, self.counts, self.phrases

    def _named(self, ending: str) -> Path:
        return self.vectors.with_name(f"{uncompressed(self.vectors).name}.{ending}")


def entries(content: FileReader) -> Iterator[Entry]:
    """Yield each word with its vector. A file that is damaged anywhere is refused."""
    start = content.start(2**18).removeprefix(b"\xef\xbb\xbf")
    if re.match(rb"\xba\x16O/|\x80[\x02-\x05]", start):
        raise CanenError(
            f"{content} is a whole model of fastText or gensim. Give fastText's .vec file, or what "
            "gensim's save_word2vec_format writes."
        )
    header = re.match(rb"\s*(\d+)[ \t]+(\d+)[ \t\r]*\n", start)
    n_words, n_dimensions = map(int, header.groups()) if header else (None, None)
    if n_dimensions is not None and not 1 <= n_dimensions <= MOST_DIMENSIONS:
        raise CanenError(
            f"{content} has {n_dimensions:,} dimensions. The limit is {MOST_DIMENSIONS:,}."
        )
    if header and n_dimensions and _is_binary(start[header.end() :], n_dimensions):
        with content.open() as stream:
            stream.read(content.start(2**18).index(header[0]) + header.end())
            n_read = yield from _binary(content, stream, n_dimensions)
    else:
        n_read = yield from _text(content, n_dimensions)
    if content.is_cut_off or n_words not in (None, n_read):
        said = (
            f"its header says {n_words:,}" if n_words not in (None, n_read) else "it ends too soon"
        )
        raise CanenError(f"{content} is cut off or damaged: it has {n_read:,} vectors, and {said}.")
    if not n_read:
        raise CanenError(f"{content} has no vectors. Give {_FORMS}.")


def _is_binary(body: bytes, n_dimensions: int) -> bool:
    """In text, the first line ends in numbers. A float's bytes may by chance look like one."""
    last = body.lstrip().partition(b"\n")[0].split()[1:][-2:]
    n_numbers = sum(
        bool(re.fullmatch(rb"[-+.,\d]+(?:[eE][-+]?\d+)?|-?nan|-?inf", one)) for one in last
    )
    return n_numbers < min(n_dimensions, 2)


def _binary(
    content: FileReader, stream: BinaryIO, n_dimensions: int
) -> Generator[Entry, None, int]:
    size, n_read = 4 * n_dimensions, 0
    block, at = b"", 0
    while True:
        if len(block) - at < _LONGEST_WORD + size:
            block, at = block[at:] + stream.read(8 * _LONGEST_WORD), 0
        space = block.find(b" ", at, at + _LONGEST_WORD)
        if space < 0 or space + size >= len(block):
            content.is_cut_off |= bool(block[at:].strip())
            return n_read
        # word2vec cuts a long word short, which may be in the middle of a character.
        word = block[at:space].lstrip(b"\n").decode(content.encoding, "replace")
        yield word, np.frombuffer(block, "<f4", n_dimensions, space + 1)
        at, n_read = space + 1 + size, n_read + 1


def _lines(content: FileReader) -> Iterator[str]:
    """A byte-order mark after the first line is part of a word."""
    with content.text() as text:
        read = partial(text.readline, limits.LONGEST_RECORD)
        yield read().removeprefix("\ufeff")
        yield from iter(read, "")


def _text(content: FileReader, n_dimensions: int | None) -> Generator[Entry, None, int]:
    lines = ((n, line.rstrip(" \t\r\n")) for n, line in enumerate(_lines(content), 1))
    lines = (one for one in lines if one[1])
    if n_dimensions:
        next(lines)
    n_read = 0
    for number, line in lines:
        cells = [cell for cell in line.replace("\t", " ").split(" ") if cell]
        if not n_dimensions:
            # A frame's header numbers its columns.
            if cells[-3:] in ([str(len(cells) - back + n) for n in range(3)] for back in (3, 4)):
                continue
            if len(cells) == 2 or re.fullmatch(_FRACTION, cells[0]):
                raise CanenError(f"{content} has no words with vectors. Give {_FORMS}.")
            n_dimensions = len(cells) - 1
        try:
            if not 0 < n_dimensions <= MOST_DIMENSIONS or len(cells) <= n_dimensions:
                raise ValueError
            words, vector = cells[:-n_dimensions], np.array(cells[-n_dimensions:], np.float32)
            # A word may have spaces, but one that ends in a fraction is a vector that is too long.
            if words[1:] and re.fullmatch(_FRACTION, words[-1]):
                raise ValueError
        except ValueError:
            like = f"a word and {n_dimensions or 'its'} numbers"
            raise CanenError(
                f"Line {number} of {content} is not {like}: {line[:60]}\nGive {_FORMS}."
            ) from None
        yield " ".join(words), vector
        n_read += 1
    return n_read
