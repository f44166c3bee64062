"""A topic model of conversational messages and tweets, which finds the topics that are chat."""

import warnings
from collections.abc import Sequence

import numpy as np
import polars as pl
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer

from canen_db.base.errors import CanenError

N_TOPICS = 20
# A topic is chat if at least this share of it is in the messages: twice the share in the tweets.
CHAT_SHARE = 2 / 3
_MIN_TEXTS_PER_WORD = 3
_N_ITERATIONS = 60
_N_TOP_WORDS = 10


def learn(messages: Sequence[str], tweets: Sequence[str], seed: int) -> tuple[pl.DataFrame, ...]:
    """Fit probabilistic latent semantic analysis (PLSA) to texts of space-separated words.

    PLSA is equivalent to non-negative matrix factorisation with a Kullback-Leibler loss. Counts are
    scaled so that the messages and the tweets have the same total weight.

    Return two frames. The first has each word's `chat_share`, P(a chat topic | word). The second
    has each topic's `message_share`, P(a message | topic), with `is_chat` and `top_words`.
    """
    counter = CountVectorizer(analyzer=str.split, min_df=_MIN_TEXTS_PER_WORD, dtype=np.float64)
    is_message = np.arange(len(messages) + len(tweets)) < len(messages)
    try:
        counts = counter.fit_transform([*messages, *tweets])
    except ValueError as error:
        raise _too_few_words() from error
    n_tokens = np.array([counts[is_message].sum(), counts[~is_message].sum()])
    if not n_tokens.all():
        raise _too_few_words()
    counts = counts.multiply(np.where(is_message, *n_tokens.mean() / n_tokens)[:, None]).tocsr()
    model = NMF(
        N_TOPICS,
        init="random",
        solver="mu",
        beta_loss="kullback-leibler",
        max_iter=_N_ITERATIONS,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        weights = model.fit_transform(counts)
    totals = np.maximum(weights.sum(axis=0), 1e-12)
    message_shares = weights[is_message].sum(axis=0) / totals
    is_chat = message_shares >= CHAT_SHARE
    # uses[t, w] is the expected number of uses of word w that come from topic t.
    uses = np.maximum(model.components_ * totals[:, None], 1e-12)
    words = counter.get_feature_names_out()
    chat_shares = (uses[is_chat].sum(axis=0) / uses.sum(axis=0)).round(6)
    top_words = words[np.argsort(-uses, axis=1, kind="stable")[:, :_N_TOP_WORDS]].tolist()
    return (
        pl.DataFrame({"word": words.tolist(), "chat_share": chat_shares}),
        pl.DataFrame({"message_share": message_shares, "is_chat": is_chat, "top_words": top_words}),
    )


def _too_few_words() -> CanenError:
    return CanenError(
        f"The messages or the tweets have no word that occurs in {_MIN_TEXTS_PER_WORD} texts, so "
        "there are no topics to learn. Use more messages or tweets."
    )
