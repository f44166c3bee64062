"""Messages and progress bars, on standard error."""

import re
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import rich.console
from rich.progress import (
    BarColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from canen_db.base.option_names import for_python

# Control characters other than the line feed, and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Escape the characters that a terminal would act on."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


class Console:
    """Tells the user what is happening. `quiet` silences all but warnings."""

    def __init__(self, quiet: bool = False) -> None:
        self._quiet = quiet
        self._warned: set[str] = set()
        self._console = rich.console.Console(
            stderr=True, markup=False, emoji=False, highlight=False
        )

    def note(self, message: str) -> None:
        if not self._quiet:
            self.show(message)

    def warn(self, message: str) -> None:
        """Say something that affects how the results should be read."""
        self.show(message, style="yellow")

    def show(self, message: str, style: str | None = None) -> None:
        """Print a message. On a terminal, long lines are broken between words."""
        lines = printable(for_python(message)).split("\n")
        if self._console.is_terminal:
            wrapper = textwrap.TextWrapper(
                self._console.width, break_long_words=False, break_on_hyphens=False
            )
            lines = [wrapper.fill(line) for line in lines]
        self._console.print("\n".join(lines), style=style, soft_wrap=True)

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.warn(message)

    @contextmanager
    def bars(self) -> Iterator[Progress]:
        """Show progress bars, which disappear when the work is done. Labels must be `printable`."""
        with Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(show_speed=True),
            TimeElapsedColumn(),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=self._quiet or not (self._console.is_terminal or self._console.is_jupyter),
        ) as progress:
            yield progress

    @contextmanager
    def bar(self, label: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
        """Show one bar, and yield the function that advances it by some amount."""
        with self.bars() as progress:
            task = progress.add_task(printable(label), total=total)
            yield lambda amount: progress.advance(task, amount)
