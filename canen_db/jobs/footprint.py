"""How much memory and disk a model takes, told from its size before it is trained."""

from canen_db.models.runs import PreparedRequest

# Python with an engine loaded.
PROCESS_BYTES = 300_000_000


def memory(prepared: PreparedRequest) -> int:
    """Return the most bytes that a process holds while it trains this, the spool aside."""
    params = prepared.request.recipe.params
    # The word and context matrices, the copy that is written out, and the tree's if there is one.
    n_matrices = 3 + params.hs
    # Besides its rows, a word has a string, a count and a place in a few tables.
    a_word = n_matrices * 4 * (params.vector_size + 16) + 300
    # A tweet has a start and a length in the spool and in the streamer, and a place in two orders.
    n_texts = prepared.subset.n_tweets + prepared.subset.n_documents
    # The text is written again with its phrases joined, and mapped as the spool is.
    for_phrases = params.phrases * 4 * prepared.subset.n_tokens
    return PROCESS_BYTES + prepared.likely_vocabulary * a_word + n_texts * 40 + for_phrases


def disk(prepared: PreparedRequest) -> int:
    """Return the bytes by which the database grows when this is stored."""
    return prepared.likely_vocabulary * (4 * prepared.request.recipe.params.vector_size + 20)
