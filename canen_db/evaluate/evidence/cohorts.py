"""Cohorts: the current runs whose scores are judged together."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from canen_db.evaluate import testsets
from canen_db.evaluate.testsets import Testset
from canen_db.store.database import Connection
from canen_db.store.rows import records
from canen_db.store.sql_files import query

Value = TypeVar("Value")
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class CohortRun:
    """A row of internal.cohort_runs. A control has the `filter` of the selection it matches."""

    cohort_id: str
    model_id: int
    embedding_id: int | None
    filter: str
    expression: str
    recipe_id: str
    profile: str
    is_control: bool
    group_name: str
    is_compared: bool
    seed: int
    reason: str | None
    # The models of the run's comparison, if it is in one.
    model_ids: list[int] | None
    is_in_learning_curve: bool
    # For a control, the SQL that selects its tweets.
    control_sql: str | None
    n_tokens: int
    n_tokens_before_min_count: int

    @property
    def selection(self) -> tuple[str, str]:
        """What the run shares with its other seeds and groups, and with its controls."""
        return self.expression, self.recipe_id


@dataclass(frozen=True)
class Cohort:
    """A cohort's runs, and the test sets of one task on which they are judged."""

    runs: list[CohortRun]
    testsets: list[Testset]
    task: str
    lookup: str
    # None means every focus that has been scored.
    focus: str | None
    scores_stamp: str

    @property
    def columns(self) -> dict[str, object]:
        """The columns that every row of the cohort's evidence has."""
        cohort_id = self.runs[0].cohort_id
        return {"cohort_id": cohort_id, "lookup": self.lookup, "scores_stamp": self.scores_stamp}

    @property
    def comparisons(self) -> list[list[CohortRun]]:
        members = (run for run in self.runs if run.model_ids)
        return list(grouped(members, lambda run: tuple(run.model_ids or ())).values())


def read(con: Connection, inputs: Iterable[Mapping[str, Any]]) -> Iterator[Cohort]:
    """Yield a cohort for each of some rows of internal.evidence_inputs."""
    stored = testsets.stored(con, "similarity") + testsets.stored(con, "change")
    every_run = (CohortRun(**row) for row in records(con, query("evaluate/evidence/runs")))
    runs = grouped(every_run, lambda run: run.cohort_id)
    for row in inputs:
        yield Cohort(
            runs=runs[row["cohort_id"]],
            testsets=[testset for testset in stored if testset.name in row["testset_names"]],
            **{name: row[name] for name in ("task", "lookup", "focus", "scores_stamp")},
        )


def grouped(values: Iterable[Value], key: Callable[[Value], Key]) -> dict[Key, list[Value]]:
    lists = defaultdict(list)
    for value in values:
        lists[key(value)].append(value)
    return dict(lists)
