"""A filter set against its controls, whatever the task, and its row of filter_effects."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from canen_db.evaluate.evidence.rows import EvidenceRows
from canen_db.evaluate.evidence.stored import Run, grouped
from canen_db.evaluate.testsets import Testset
from canen_db.spool.controls import TOO_CLOSE
from canen_db.stats import verdicts
from canen_db.stats.effects import Contrast, Pool
from canen_db.stats.influence import Items

# A test set on which the models share fewer items takes no part.
FEWEST_ITEMS = 10
NO_CONTROL = "a region has no control"
ONE_SEED = "one seed shows no spread"


@dataclass(frozen=True)
class Finding:
    filter: str
    # None is overall.
    region: str | None
    regions: Sequence[str]
    runs: Sequence[Run]
    # One for each of the regions that the effect is a mean of. With none, there is a reason.
    contrasts: Sequence[Contrast] = ()
    reason: str | None = None
    used: Mapping[Testset, Sequence[int]] = field(default_factory=dict)
    # The filter's own and its controls'.
    missing_pcts: tuple[float, float] | None = None

    @property
    def identity(self) -> Hashable:
        """What is equal for two filters that select the same tweets, and so are one test."""
        return self.region, frozenset(run.embedding_id for run in self.runs)


def matched(runs: Sequence[Run]) -> list[Run]:
    """Return one filter's runs of the seeds with which every region has a run and a control.

    A random filter may be too close to its control with some seeds only. Those are left out.
    """
    n_runs = 2 * len({run.region for run in runs})
    seeds = [own for own in grouped(runs, lambda run: run.seed).values() if len(own) == n_runs]
    apart = [own for own in seeds if all(run.reason != TOO_CLOSE for run in own)]
    return [run for own in (apart if len(apart) > 1 else seeds) for run in own]


def obstacle(runs: Sequence[Run]) -> str | None:
    """Say why a filter's runs and their controls cannot be compared, if they cannot."""
    if not runs:
        return NO_CONTROL
    for run in sorted(runs, key=lambda run: run.is_control):
        if run.reason == TOO_CLOSE:
            return TOO_CLOSE
        if run.reason:
            return f"there is no model{' of the control' * run.is_control}, as {run.reason}"
    return None


def is_redrawn(runs: Iterable[Run]) -> bool:
    sizes = {(run.region, run.n_tokens_before_min_count) for run in runs if not run.is_control}
    return len(sizes) > len({region for region, _ in sizes})


def pool_of(found: Iterable[Finding], items: Items) -> Pool:
    distinct = {one.identity: one for one in found}.values()
    # A filter has the same controls' tweets with other parameters, and with general text.
    alike = grouped(distinct, lambda one: (one.region, frozenset(run.draw for run in one.runs)))
    copies = {c: len(group) for group in alike.values() for one in group for c in one.contrasts}
    return Pool([contrast for one in distinct for contrast in one.contrasts], items, copies)


def add(
    ledger: EvidenceRows, family: Sequence[Finding], pool: Pool, about: Mapping[str, object]
) -> None:
    """Add the rows of findings whose verdicts allow for one another."""
    distinct = {one.identity: one for one in family if one.contrasts}
    testable = {
        identity: (fmean(contrast.effect for contrast in one.contrasts), uncertainty)
        for identity, one in distinct.items()
        if (uncertainty := pool.uncertainty(one.contrasts))
    }
    judged = dict(zip(testable, verdicts.judge(list(testable.values())), strict=True))
    for one in family:
        row: dict[str, object] = {
            "filter": one.filter,
            "region": one.region,
            "regions": ", ".join(one.regions),
            "model_ids": sorted(run.model_id for run in one.runs),
            "reason": one.reason,
        }
        if one.contrasts:
            verdict = judged.get(one.identity)
            row |= _measured(ledger, one) | (vars(verdict) if verdict else {"reason": ONE_SEED})
            if verdict:
                widest = 1 if about["measure"] == "accuracy" else 2
                row |= {"low": max(verdict.low, -widest), "high": min(verdict.high, widest)}
        ledger.add("filter_effects", **{**about, **row})


def _measured(ledger: EvidenceRows, one: Finding) -> dict[str, object]:
    missing_pct, control_missing_pct = one.missing_pcts or (None, None)
    return {
        "score": fmean(contrast.filter.scores.mean() for contrast in one.contrasts),
        "control_score": fmean(contrast.controls.scores.mean() for contrast in one.contrasts),
        "effect": fmean(contrast.effect for contrast in one.contrasts),
        "n_seeds": min(contrast.n_seeds for contrast in one.contrasts),
        "n_tokens": round(fmean(run.n_tokens for run in one.runs if not run.is_control)),
        "n_items": sum(map(len, one.used.values())),
        "items_id": ledger.items_id(one.used),
        "testsets": ", ".join(sorted(testset.name for testset in one.used)),
        "missing_pct": missing_pct,
        "control_missing_pct": control_missing_pct,
    }
