"""The two models of a discovery.

The joint model has word vectors for each group and one set of context vectors, so the groups'
vectors are in one space. The pooled model is an ordinary model of all the groups' tweets.
"""

from dataclasses import dataclass

from canen_db.base.digests import stamp
from canen_db.base.errors import CanenError
from canen_db.compare.options import DiscoveryOptions
from canen_db.jobs.pending_models import PendingModels
from canen_db.jobs.resources import Resources
from canen_db.models import vectors
from canen_db.models.vectors import Embedding
from canen_db.spool.reader import SpooledSelection
from canen_db.store.database import Connection, Database
from canen_db.store.rows import records


@dataclass(frozen=True)
class JointModels:
    # All have the same words, in the same order. The groups are in order of name.
    pooled: Embedding
    by_group: list[Embedding]


def pooled_content(content: str) -> str:
    """Return the pooled model's content, given the joint model's."""
    return stamp(content, "pooled")


def read(con: Connection, content: str) -> JointModels | None:
    pooled = vectors.read_content(con, pooled_content(content))
    by_group = vectors.read_content(con, content)
    return JointModels(pooled[0], by_group) if pooled and by_group else None


def read_groups(con: Connection, discovery_id: int | None) -> dict[str, Embedding]:
    """Return each group's vectors in a current discovery, which by default is the latest."""
    current = "from internal.stamped_discoveries where is_current order by discovery_id desc"
    for run in records(con, current):
        if discovery_id in (None, run["discovery_id"]):
            by_group = vectors.read_content(con, run["content"])
            return dict(zip(run["group_names"], by_group, strict=True))
    which = "" if discovery_id is None else f" {discovery_id}"
    raise CanenError(f"There is no current discovery{which}. `canen discover` makes one.")


def train(
    db: Database,
    content: str,
    text: SpooledSelection,
    shape: tuple[int, int],
    options: DiscoveryOptions,
    resources: Resources,
) -> JointModels:
    """Train and store both models. `shape` is the number of groups and the most words there are."""
    # Imported here, so that looking a word up does not load the job runner.
    from canen_db.jobs import executors, footprint
    from canen_db.jobs.batch import run_jobs
    from canen_db.jobs.job import Job

    (n_groups, n_words), recipe = shape, options.recipe
    jobs = [
        Job(
            label=f"the {'joint' if is_joint else 'pooled'} model",
            content=job_content,
            subset=text,
            engine=recipe.engine,
            params=recipe.params,
            seed=options.seed,
            threads=resources.threads,
            memory=footprint.memory(text, n_words, recipe.params, n_groups if is_joint else 1),
            output=PendingModels(db).path(job_content),
            is_joint=is_joint,
        )
        for job_content, is_joint in ((content, True), (pooled_content(content), False))
    ]
    with executors.on_cluster(resources, db.console) as cluster:
        result = run_jobs(db, jobs, resources, cluster, in_threads=True)
    for failure in result.failures.values():
        raise CanenError(f"A model of the discovery could not be trained. {failure}")
    for reason in result.reasons.values():
        raise CanenError(f"There is nothing to compare once authors are capped, because {reason}.")
    with db.without_timeout().read() as con:
        if not (models := read(con, content)):
            raise CanenError("Another program deleted the new models. Run the discovery again.")
    return models
