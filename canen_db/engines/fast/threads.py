"""Training one model on several threads, which update it without locks (Hogwild), as in gensim."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import TypeVar

Batch = TypeVar("Batch")

_SECONDS_BETWEEN_REPORTS = 0.1


def run_batches(
    batches: Iterator[Batch],
    learn: Callable[[Batch], Iterator[int]],
    threads: int,
    advance: Callable[[int], None],
) -> None:
    """Give each batch to one worker thread, and call `advance` from the calling thread.

    `learn` must often yield the amount of work done since its last yield. An error in a worker or
    in `advance` stops every worker at its next yield.
    """
    batches_lock, stopped = threading.Lock(), threading.Event()
    done = [0] * threads

    def take() -> Batch | None:
        with batches_lock:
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
                advance(amount := sum(done) - reported)
                reported += amount
        finally:
            stopped.set()
