"""Training with gensim, the reference engine."""

from collections.abc import Iterator

import numpy as np
from gensim.models import Word2Vec
from gensim.models.callbacks import CallbackAny2Vec

from canen_db.base.arrays import Matrix
from canen_db.base.errors import CanenError
from canen_db.engines.divergence import DivergenceCheck, NothingLearned
from canen_db.engines.params import Params
from canen_db.engines.registry import Advance
from canen_db.spool.streamer import Streamer


def train(streamer: Streamer, params: Params, seed: int, threads: int, advance: Advance) -> Matrix:
    if params.hs and len(streamer.words) == 1:  # gensim would hang.
        raise NothingLearned("hierarchical softmax needs two words that reach the minimum count")
    model = Word2Vec(
        vector_size=params.vector_size,
        window=params.window,
        min_count=params.min_count,
        negative=params.negative,
        alpha=params.alpha,
        min_alpha=params.min_alpha,
        sample=params.sample,
        ns_exponent=params.ns_exponent,
        sg=int(not params.cbow),
        hs=int(params.hs),
        seed=seed,
        workers=threads,
        sorted_vocab=0,  # The streamer's words are already sorted, with ties in a fixed order.
    )
    model.build_vocab_from_freq(dict(zip(streamer.words, streamer.counts.tolist(), strict=True)))
    check = DivergenceCheck(streamer, params, model.wv.vectors)
    sentences = _Sentences(streamer, advance)
    _, n_seen = model.train(
        sentences, total_words=streamer.n_tokens, epochs=params.epochs, callbacks=[sentences]
    )
    # If its input ends early, gensim silently returns an undertrained model.
    if n_seen != streamer.n_tokens * params.epochs:
        raise CanenError(f"gensim saw {n_seen:,} of {streamer.n_tokens * params.epochs:,} words.")
    check.check_moved()
    if params.negative:
        check.check_negative_sampling(model.syn1neg)
    if params.hs:
        tree = model.wv.expandos
        check.check_hierarchical_softmax(model.syn1, tree["point"], tree["code"])
    return np.asarray(model.wv[streamer.words])


class _Sentences(CallbackAny2Vec):  # type: ignore[misc]
    """The corpus that gensim iterates over, once per epoch.

    gensim iterates in a separate thread, and hangs if that thread raises. So an error ends the
    iteration quietly, and is raised again from the callback at the end of the epoch.
    """

    def __init__(self, streamer: Streamer, advance: Advance) -> None:
        self._streamer, self._advance = streamer, advance
        self._epoch = 0
        self._error: Exception | None = None

    def on_epoch_end(self, model: Word2Vec) -> None:
        if self._error:
            raise self._error

    def __iter__(self) -> Iterator[list[str]]:
        self._epoch += 1
        try:
            for ranks, bounds in self._streamer.batches(self._epoch - 1):
                yield from self._streamer.sentences(ranks, bounds)
                self._advance(len(ranks))
        except Exception as error:
            self._error = error
