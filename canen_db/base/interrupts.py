"""Ctrl-C around libraries that would lose it, or turn it into an error of their own."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def caught(react: Callable[[], None] | None = None) -> Iterator[Callable[[], None]]:
    """End the block with KeyboardInterrupt if Ctrl-C came during it, however else it would end.

    Given `react`, Ctrl-C calls that and raises at once. Otherwise it waits for the block's end,
    or for a call to the function that is yielded. A program's own signal handlers are left alone.
    """
    has_come = False

    def handle(*_: object) -> None:
        nonlocal has_come
        has_come = True
        if react:
            # What is raised here may skip the block's own clearing up.
            use(signal.default_int_handler)
            react()
            raise KeyboardInterrupt

    def use(handler: Callable[[int, FrameType | None], object]) -> None:
        for number in stopping:
            signal.signal(number, handler)

    def raise_if_come() -> None:
        if has_come:
            raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    stopping = [
        number
        for number in (signal.SIGINT, signal.SIGTERM)
        if is_main and signal.getsignal(number) is signal.default_int_handler
    ]
    try:
        use(handle)
        yield raise_if_come
    finally:
        use(signal.default_int_handler)
        raise_if_come()
