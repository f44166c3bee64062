"""Estimates of a model's memory and disk space, from its size before it is trained."""

from canen_db.engines.params import Params
from canen_db.spool.reader import SpooledSelection

# Python with an engine loaded.
PROCESS_BYTES = 300_000_000


def memory(subset: SpooledSelection, n_words: int, params: Params, n_groups: int = 1) -> int:
    """Return the peak bytes of a process that trains this model, without the spool."""
    # Each group's word vectors and their copy for the output, the contexts, and any tree's nodes.
    n_matrices = 2 * n_groups + 1 + int(params.hs)
    # A word also has a string, a count and entries in a few tables.
    per_word = n_matrices * 4 * (params.vector_size + 16) + 300
    # A text has a start and a length in the spool and in the streamer, and a place in two orders.
    for_texts = 40 * (subset.n_tweets + subset.n_documents)
    # With phrases, the text is written again and mapped into memory like the spool.
    for_phrases = 4 * subset.n_tokens if params.phrases else 0
    return PROCESS_BYTES + n_words * per_word + for_texts + for_phrases


def disk(n_words: int, params: Params) -> int:
    """Return the bytes by which the database grows when this model is stored."""
    return n_words * (4 * params.vector_size + 20)
