"""A topic model of conversational messages and tweets, and which of its topics are chat."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer

from canen_db.base.errors import CanenError

N_TOPICS = 20
# A topic is chat if the messages use it twice as much as the tweets do.
CHAT_SHARE = 2 / 3
_FEWEST_TEXTS_A_WORD = 3
_N_ROUNDS = 60
_N_TOP_WORDS = 10


@dataclass(frozen=True)
class Topics:
    words: list[str]
    # How many uses of each word, across, come from each topic, down.
    uses: NDArray[np.float64]
    message_shares: NDArray[np.float64]

    @property
    def is_chat(self) -> NDArray[np.bool_]:
        return self.message_shares >= CHAT_SHARE

    @property
    def chat_shares(self) -> NDArray[np.float64]:
        """The probability that a use of each word comes from a chat topic."""
        return np.asarray(self.uses[self.is_chat].sum(axis=0) / self.uses.sum(axis=0))

    @property
    def top_words(self) -> list[list[str]]:
        best = np.argsort(-self.uses, axis=1, kind="stable")[:, :_N_TOP_WORDS]
        return [[self.words[place] for place in row] for row in best]


def learn(messages: Sequence[str], tweets: Sequence[str], seed: int) -> Topics:
    """Fit probabilistic latent semantic analysis, as its equal: factorising by KL divergence.

    Each text is words between spaces. The two kinds weigh the same, however many words each has.
    """
    counter = CountVectorizer(analyzer=str.split, min_df=_FEWEST_TEXTS_A_WORD, dtype=np.float64)
    is_message = np.arange(len(messages) + len(tweets)) < len(messages)
    try:
        counts = counter.fit_transform([*messages, *tweets])
    except ValueError as error:
        raise _too_few_words() from error
    sizes = np.array([counts[is_message].sum(), counts[~is_message].sum()])
    if not sizes.all():
        raise _too_few_words()
    counts = counts.multiply(np.where(is_message, *sizes.mean() / sizes)[:, None]).tocsr()
    model = NMF(
        N_TOPICS,
        init="random",
        solver="mu",
        beta_loss="kullback-leibler",
        max_iter=_N_ROUNDS,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        weights = model.fit_transform(counts)
    totals = np.maximum(weights.sum(axis=0), 1e-12)
    uses = np.maximum(model.components_ * totals[:, None], 1e-12)
    return Topics(
        counter.get_feature_names_out().tolist(), uses, weights[is_message].sum(axis=0) / totals
    )


def _too_few_words() -> CanenError:
    return CanenError(
        f"No word is in {_FEWEST_TEXTS_A_WORD} of the messages or of the tweets, so there are no "
        "topics to learn. Give more of them."
    )
