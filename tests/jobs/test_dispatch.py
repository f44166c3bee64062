from concurrent.futures import Executor, Future
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from canen_db.base.console import Console
from canen_db.engines.params import Params
from canen_db.jobs.dispatch import Claim, Dispatcher, Worker, memory_of
from canen_db.jobs.estimate import simulate
from canen_db.jobs.job import Job
from canen_db.spool.reader import SpooledSelection


def job(name, size, memory, spool=Path("spool"), spool_bytes=0):
    subset = SpooledSelection(spool / "subset", name, 1, 1, size, spool_bytes)
    return Job(name, name, subset, "fast", Params(epochs=1), 0, 1, memory, Path(name))


class ByHand(Executor):
    def __init__(self):
        self.running = {}

    def submit(self, _, job):
        return self.running.setdefault(job, Future())


@given(
    st.lists(st.tuples(st.integers(1, 99), st.integers(1, 12)), max_size=10),
    st.lists(st.tuples(st.integers(1, 3), st.integers(4, 10)), min_size=1, max_size=3),
    st.randoms(use_true_random=False),
)
def test_each_job_runs_once_within_its_sites_limits_and_no_room_is_wasted(
    tmp_path, sizes, limits, rng
):
    waiting = [job(str(n), *pair, tmp_path) for n, pair in enumerate(sizes)]
    workers = [Worker(str(n), *pair, ByHand()) for n, pair in enumerate(limits)]
    dispatcher, ended = Dispatcher(waiting, lambda: workers, None, Console()), []
    while dispatcher.is_busy:
        dispatcher.start(lambda one: waiting.remove(one) or Claim.NOW)
        for worker in workers:
            own = worker.executor.running
            spare = worker.memory - sum(one.memory for one in own)
            assert len(own) <= worker.slots
            assert spare >= 0 or (len(own) == 1 and worker.memory == max(s.memory for s in workers))
            assert len(own) == worker.slots or all(one.memory > spare for one in waiting)
        running = rng.choice(
            [worker.executor.running for worker in workers if worker.executor.running]
        )
        running.pop(rng.choice(list(running))).set_result(None)
        ended += [one.label for one, _ in dispatcher.collect()]
    assert sorted(ended) == sorted(map(str, range(len(sizes))))


def test_the_largest_start_first_and_no_more_than_are_allowed(tmp_path):
    jobs = [job(str(size), size, 1, tmp_path) for size in (2, 9, 4, 7)]
    dispatcher = Dispatcher(jobs, lambda: [Worker("here", 8, 99, ByHand())], 2, Console())
    dispatcher.start(lambda one: Claim.LATER if one.label == "7" else Claim.NOW)
    assert [one.label for one in dispatcher.running] == ["9", "4"]


def test_a_job_too_large_for_every_strict_site_fails_once_the_others_are_done(tmp_path):
    worker = Worker("worker", 2, 5 * 10**8, ByHand(), is_strict=True)
    jobs = [job("large", 2, 6 * 10**8, tmp_path), job("small", 1, 1, tmp_path)]
    dispatcher, ended = Dispatcher(jobs, lambda: [worker], None, Console()), []
    dispatcher.start(lambda _: Claim.NOW)
    (small,) = worker.executor.running.values()
    small.set_result(None)
    while dispatcher.is_busy:
        ended += [(one.label, ending.exception()) for one, ending in dispatcher.collect()]
    assert ended[0] == ("small", None)
    assert "needs about 600 MB, and no worker has over 500 MB" in str(ended[1][1])


def test_a_spool_counts_once_however_many_read_it():
    a, b, c = (job(name, 1, 10, Path(spool), 100) for name, spool in ("ax", "bx", "cy"))
    assert (memory_of([a, b]), memory_of([a, c])) == (120, 220)


def test_a_simulation_takes_longer_where_memory_keeps_jobs_apart():
    jobs = [job("a", 5, 6), job("b", 4, 6), job("c", 3, 2), job("d", 1, 2)]
    # a and then d beside b and then c; or else a and then b, beside c and then d.
    assert simulate(jobs, Worker("", 2, 12, Executor()), lambda one: one.work) == (7, 12)
    assert simulate(jobs, Worker("", 2, 10, Executor()), lambda one: one.work) == (9, 8)
