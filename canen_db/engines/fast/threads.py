"""Sharing one model's batches among threads, which update it without locks, as gensim's do."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import TypeVar

Batch = TypeVar("Batch")

_SECONDS_BETWEEN_REPORTS = 0.1


def share_out(
    batches: Iterator[Batch],
    learn: Callable[[Batch], Iterator[int]],
    threads: int,
    advance: Callable[[int], None],
) -> None:
    """Give each batch to one thread, and report their progress from this one.

    `learn` must pause often, to yield how much it has done since it last paused. An error, whether
    in a thread or from `advance`, stops every thread at its next pause.
    """
    taking, stopped = threading.Lock(), threading.Event()
    done = [0] * threads

    def take() -> Batch | None:
        with taking:
            return next(batches, None)

    def work(thread: int) -> None:
        while (batch := take()) is not None:
            for amount in learn(batch):
                done[thread] += amount
                if stopped.is_set():
                    return

    with ThreadPoolExecutor(threads) as pool:
        try:
            running = {pool.submit(work, thread) for thread in range(threads)}
            reported = 0
            while running:
                ended, running = wait(running, _SECONDS_BETWEEN_REPORTS, FIRST_EXCEPTION)
                for future in ended:
                    future.result()
                advance(news := sum(done) - reported)
                reported += news
        finally:
            stopped.set()
