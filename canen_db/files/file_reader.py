"""A file's bytes and lines: unpacked, decoded, and read as far as a cut-off file goes."""

import bz2
import codecs
import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import IO, Any, BinaryIO

from backports import zstd

from canen_db.base.errors import CanenError
from canen_db.files import limits
from canen_db.files.inputs import File
from canen_db.files.surrogates import HALF_EMOJI

_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    # Reddit's dumps need the largest window.
    b"\x28\xb5\x2f\xfd": partial(
        zstd.open, options={zstd.DecompressionParameter.window_log_max: 31}
    ),
}


class FileReader:
    def __init__(self, file: File, encoding: str = "utf-8") -> None:
        self.file = file
        try:
            b"text".decode(encoding, "replace")
        except (LookupError, UnicodeError):
            raise CanenError(f"There is no encoding '{encoding}'. Try utf-8 or cp1252.") from None
        self.encoding = codecs.lookup(encoding).name.removesuffix("-sig")
        # Set by whoever finds that the file ends in the middle of something.
        self.is_cut_off = False
        # All the bytes of a small file, once `start` has read them.
        self.whole: bytes | None = None

    def __str__(self) -> str:
        return str(self.file)

    def start(self, n_bytes: int) -> bytes:
        with self.open() as stream:
            start = stream.read(n_bytes)
        if len(start) < n_bytes:
            self.whole = start
        return start

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """Yield the unpacked bytes."""
        if self.whole is not None:
            yield io.BytesIO(self.whole)
            return
        with ExitStack() as stack:
            with self.explained():
                stream: Any = stack.enter_context(self.file.open("rb"))
                start = stream.peek(10)
                for magic, unpack in _UNPACKERS.items():
                    if start.startswith(magic):
                        stream = stack.enter_context(unpack(stream))
            yield io.BufferedReader(_UpToTheCut(self, stream))

    @contextmanager
    def text(
        self,
    ) -> Iterator[io.TextIOWrapper]:
        with self.open() as stream:
            try:
                yield io.TextIOWrapper(stream, self.encoding, HALF_EMOJI, newline="")
            except UnicodeError as error:
                raise CanenError(
                    f"{self} is not {self.encoding} text{_where(error)}. "
                    "Name its encoding, as in --encoding cp1252 or --encoding utf-16."
                ) from error

    def lines(self) -> Iterator[str]:
        """Yield the lines with their endings. One over the limit is cut to just over it."""
        with self.text() as text:
            read = partial(text.readline, limits.MAX_RECORD_BYTES + 1)
            for line in iter(read, ""):
                if len(line) > limits.MAX_RECORD_BYTES:
                    self.skip_line(line, read)
                    yield line
                else:
                    # A byte-order mark starts the file, and each part of files that were joined.
                    yield line.removeprefix("\ufeff")

    def skip_line(self, piece: str | bytes, read: Callable[[], str | bytes]) -> None:
        """Read on to the end of the line that starts with this piece."""
        length = len(piece)
        while piece and piece[-1:] not in ("\n", "\r", b"\n"):
            length += len(piece := read())
            if length > limits.LONGEST_SKIP:
                raise CanenError(
                    f"{self} has a line of over {limits.LONGEST_SKIP // 2**20} MB, and the limit "
                    f"for a record is {limits.MAX_RECORD_BYTES // 2**20} MB. Is it the right file?"
                )

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Each unpacker has an exception of its own.
            raise CanenError(f"Could not read {self}: {error}.") from error


class _UpToTheCut(io.RawIOBase):
    """A stream that ends where a compressed file was cut, with all that came before the cut."""

    def __init__(self, content: FileReader, stream: io.BufferedIOBase) -> None:
        self._content, self._stream = content, stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with self._content.explained():
            try:
                return self._stream.readinto1(buffer)
            except EOFError:
                self._content.is_cut_off = True
                return 0


def _where(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return ""
    return f" (at {repr(error.object[max(error.start - 30, 0) : error.end + 10])[1:]})"
