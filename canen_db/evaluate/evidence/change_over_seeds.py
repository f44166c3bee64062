"""Change scores of distances that are averaged over seeds, which makes the ranking more stable."""

from collections.abc import Iterator

from canen_db.evaluate.change import metrics, scores
from canen_db.evaluate.evidence.cohorts import Cohort, CohortRun, grouped
from canen_db.evaluate.evidence.rows import EvidenceRows
from canen_db.evaluate.evidence.stored import StoredDistances
from canen_db.evaluate.testsets import Testset

_BASELINES = ("frequency", "rarity")


def add(rows: EvidenceRows, cohort: Cohort, testset: Testset, distances: StoredDistances) -> None:
    indices = {item.word: index for index, item in enumerate(testset.items)}
    measure = "spearman" if testset.is_graded else "accuracy"
    for comparisons, foci in _seeds_and_foci(cohort, testset, distances):
        seeds = [distances.within(comparison, cohort.lookup) for comparison in comparisons]
        words, run = metrics.common_words(seeds, testset.gold), comparisons[0][0]
        columns = cohort.columns | {
            "filter": run.filter,
            "profile": run.profile,
            "recipe_id": run.recipe_id,
            "measure": measure,
            "is_synthetic": testset.is_synthetic,
            "n_seeds": len(seeds),
            "items_id": rows.items_id({testset: [indices[word] for word in words]}),
            "model_ids": sorted(run.model_id for runs in comparisons for run in runs),
        }
        every_row = scores.comparison_rows(seeds, foci, testset)
        for focus_rows in grouped(every_row, lambda row: row["focus"]).values():
            baselines = [row.get(measure) for row in focus_rows if row["metric"] in _BASELINES]
            best = max((score for score in baselines if score is not None), default=None)
            for row in focus_rows:
                row |= {"score": row.get(measure), "frequency_baseline": best}
                rows.add("change_evidence", columns | row)


def _seeds_and_foci(
    cohort: Cohort, testset: Testset, distances: StoredDistances
) -> Iterator[tuple[list[list[CohortRun]], list[str]]]:
    """Yield comparisons that differ only in their seed, with the foci that were scored for them."""
    by_selection = grouped(
        (runs for runs in cohort.comparisons if not runs[0].is_control),
        lambda runs: (runs[0].selection, tuple(run.group_name for run in runs)),
    )
    for (_, group_names), comparisons in by_selection.items():
        scored = [distances.scored_foci(runs, cohort.lookup, testset.name) for runs in comparisons]
        seeds = {
            focus: tuple(i for i, foci in enumerate(scored) if focus in foci)
            for focus in ([cohort.focus] if cohort.focus else group_names)
        }
        for indices, foci in grouped(seeds, seeds.__getitem__).items():
            if indices:
                yield [comparisons[i] for i in indices], foci
