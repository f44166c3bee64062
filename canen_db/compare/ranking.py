"""Ranking the words that all groups use, by their vectors and by their contexts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import polars as pl

from canen_db.base.arrays import Floats, Matrix, Positions
from canen_db.compare.contexts import Contexts, context_vectors
from canen_db.compare.grouped_text import GroupedText
from canen_db.compare.joint_models import JointModels
from canen_db.compare.options import N_NEIGHBOURS
from canen_db.compare.usage import Usage
from canen_db.evaluate.change.metrics import focus_metrics
from canen_db.spool.streamer import Streamer
from canen_db.stats import permutation, residuals
from canen_db.stats.permutation import AuthorSides
from canen_db.stats.vectors import centred, cosines, nearest_neighbours, unit


@dataclass(frozen=True)
class WordEvidence:
    text: GroupedText
    # The whole text, with no cap on authors. `usage` has a column for each of its words.
    streamer: Streamer
    usage: Usage
    models: JointModels
    focus: int
    min_uses: int

    @cached_property
    def rows(self) -> Positions:
        """Each of the text's words' row in the models, or -1 if the cap left it too rare."""
        row_of = self.models.pooled.index
        return np.array([row_of.get(word, -1) for word in self.streamer.words], dtype=np.int64)

    @cached_property
    def shared(self) -> Positions:
        """The words that are ranked."""
        return np.flatnonzero((self.usage.uses.min(axis=0) >= self.min_uses) & (self.rows >= 0))


def context_distances(
    evidence: WordEvidence, units: AuthorSides, seed: int, advance: Callable[[int], None]
) -> Floats:
    """Return a row for each ranked word: its observed distance, then those under permutation."""
    contexts = Contexts(evidence.streamer, units.of_tweets, _weighted_vectors(evidence))
    labellings = units.labellings(seed)
    distances = np.empty((len(evidence.shared), labellings.shape[1]))
    for row, (users, means) in zip(distances, contexts.of(evidence.shared), strict=True):
        row[:] = permutation.distances(labellings, users, means)
        advance(1)
    return distances


def rank(
    evidence: WordEvidence, distances: Floats, is_tested: bool, capitals: Mapping[str, int]
) -> pl.DataFrame:
    words = [evidence.streamer.words[word] for word in evidence.shared]
    uses = evidence.usage.uses[:, evidence.shared]
    vector_distances = _vector_distances(evidence)
    vector_score = residuals.unit_variance(
        residuals.standardised_residuals(vector_distances, uses, evidence.focus)
    )
    context_z = permutation.z_scores(distances)
    context_score = residuals.unit_variance(context_z)
    other_groups = [group for group in range(len(evidence.text.names)) if group != evidence.focus]
    table = pl.DataFrame(
        {
            "word": words,
            "score": vector_score + context_score,
            "vector_score": vector_score,
            "context_score": context_score,
            "distance": vector_distances,
            "context_z": context_z,
            "q_value": permutation.q_values(distances) if is_tested else None,
            "capitalised_share": np.minimum([capitals.get(w, 0) for w in words] / uses.sum(0), 1),
            "neighbours": _neighbours(evidence, [evidence.focus]),
            "other_neighbours": _neighbours(evidence, other_groups),
            "by_group": _by_group(evidence),
        }
    )
    return table.sort("score", "word", descending=[True, False]).with_row_index("rank", offset=1)


def _weighted_vectors(evidence: WordEvidence) -> Matrix:
    """Return context vectors. Words that few authors use, such as local names, get less weight."""
    rows, counts, pooled = evidence.rows, evidence.streamer.counts, evidence.models.pooled.vectors
    known = np.flatnonzero(rows >= 0)
    vectors = np.zeros((len(rows), pooled.shape[1]), np.float32)
    vectors[known] = context_vectors(pooled[rows[known]], counts[known] / counts.sum())
    vectors /= evidence.usage.concentration[:, None].astype(np.float32)
    return vectors


def _vector_distances(evidence: WordEvidence) -> Floats:
    """Return the change metric diff for each ranked word, or avg if there are only two groups."""
    rows = evidence.rows[evidence.shared]
    spaces = {str(n): centred(m.vectors[rows]) for n, m in enumerate(evidence.models.by_group)}
    distances = {(a, b): 1 - cosines(spaces[a], spaces[b]) for a, b in combinations(spaces, 2)}
    metrics = focus_metrics(distances, str(evidence.focus))
    return metrics.get("diff", metrics["avg"])


def _neighbours(evidence: WordEvidence, groups: list[int]) -> pl.Series:
    """Return each ranked word's nearest neighbours, in the mean of these groups' vectors."""
    models, rows = evidence.models, evidence.rows
    space = np.sum([unit(models.by_group[group].vectors) for group in groups], axis=0)
    is_frequent = evidence.usage.uses[groups].min(axis=0) >= evidence.min_uses
    candidates = np.sort(rows[is_frequent & (rows >= 0)])
    nearest = nearest_neighbours(space, rows[evidence.shared], candidates, N_NEIGHBOURS)
    words = [[models.pooled.words[row] for row in near] for near in nearest]
    return pl.Series(words, dtype=pl.List(pl.String))


def _by_group(evidence: WordEvidence) -> pl.Series:
    usage, shared, names = evidence.usage, evidence.shared, evidence.text.names
    uses, n_authors, top_author_uses = (
        counts[:, shared].T.ravel()
        for counts in (usage.uses, usage.n_authors, usage.top_author_uses)
    )
    by_authors = {"n_authors": n_authors, "top_author_share": top_author_uses / uses}
    rows = pl.DataFrame(
        {"group_name": names * len(shared), "n_uses": uses, "word": shared.repeat(len(names))}
        | (by_authors if evidence.text.has_authors else dict.fromkeys(by_authors))
    )
    of_group = pl.struct("group_name", "n_uses", *by_authors)
    return rows.group_by("word", maintain_order=True).agg(by_group=of_group)["by_group"]
