"""The two models of a discovery: one with word vectors for each group, and one of all together."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from canen_db.base.arrays import Codes, Matrix
from canen_db.base.console import Console
from canen_db.base.errors import CanenError
from canen_db.base.wording import in_bytes
from canen_db.engines import divergence
from canen_db.engines.params import Params
from canen_db.jobs.resources import Resources
from canen_db.spool.streamer import Streamer


@dataclass(frozen=True)
class Vectors:
    words: list[str]
    pooled: Matrix
    # A matrix for each group, all in one space, which is not that of `pooled`.
    by_group: list[Matrix]


def train(
    text: Streamer,
    groups: Codes,
    params: Params,
    seed: int,
    resources: Resources,
    console: Console,
) -> Vectors:
    """Train the two side by side, if there are the cores."""
    from canen_db.engines.fast.engine import train_by_group

    n_groups = int(groups.max()) + 1
    # Each model's contexts, the vectors, and the copy that is stored.
    need = (2 + 2 * (n_groups + 1)) * len(text.words) * 4 * (params.vector_size + 16)
    if need > (allowed := resources.local_memory()):
        raise CanenError(
            f"The models need about {in_bytes(need)}, and {in_bytes(allowed)} can be spared. Raise "
            "--min-count, compare fewer groups, or allow more --memory."
        )
    stopped = threading.Event()
    with (
        console.bar("Training two models", 2 * text.n_tokens * params.epochs) as advance,
        ThreadPoolExecutor(min(resources.local_workers(), 2)) as pool,
    ):

        def report(n_tokens: int) -> None:
            if stopped.is_set():
                raise CanenError("Training was stopped.")
            advance(n_tokens)

        try:
            how = (params, seed, resources.threads, report)
            started = [pool.submit(train_by_group, text, own, *how) for own in (groups, None)]
            stacked, pooled = (one.result() for one in started)
        except divergence.NothingLearned as reason:
            raise CanenError(f"There is nothing to compare, as {reason}.") from reason
        finally:
            stopped.set()
    if not (np.isfinite(stacked).all() and np.isfinite(pooled).all()):
        raise divergence.diverged(params)
    return Vectors(text.words, pooled, np.split(stacked, n_groups))
