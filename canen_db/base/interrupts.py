"""Handling Ctrl-C around libraries that would swallow it or turn it into another error."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def caught(on_interrupt: Callable[[], None] | None = None) -> Iterator[Callable[[], None]]:
    """Make sure that Ctrl-C during the block ends in a KeyboardInterrupt.

    With `on_interrupt`, the signal handler calls that function and raises at once. Without it, the
    exception is deferred to the end of the block, or until the yielded function is called. Signal
    handlers that the program has installed itself are left in place.
    """
    was_interrupted = False

    def handle(*_: object) -> None:
        nonlocal was_interrupted
        was_interrupted = True
        if on_interrupt:
            # Restore the default handler first, since the exception may skip the `finally` below.
            install(signal.default_int_handler)
            on_interrupt()
            raise KeyboardInterrupt

    def install(handler: Callable[[int, FrameType | None], object]) -> None:
        for number in signals:
            signal.signal(number, handler)

    def raise_if_interrupted() -> None:
        if was_interrupted:
            raise KeyboardInterrupt

    is_main_thread = threading.current_thread() is threading.main_thread()
    signals = [
        number
        for number in (signal.SIGINT, signal.SIGTERM)
        if is_main_thread and signal.getsignal(number) is signal.default_int_handler
    ]
    try:
        install(handle)
        yield raise_if_interrupted
    finally:
        install(signal.default_int_handler)
        raise_if_interrupted()
