import os
import signal
import time

import polars  # noqa: F401  (its handler for Ctrl-C is part of what is tested)
import pytest

from evenhand import EvenhandError, execution
from evenhand.execution import Workers

QUARTER = execution.BATCH_CHARACTERS // 4
JOBS = [letter * QUARTER for letter in "abcdefghijkl"]


def run(work, workers, jobs=JOBS):
    finished = list(execution.run(work, iter(jobs), sum(map(len, jobs)), Workers(workers)))
    assert sorted(job for job, _ in finished) == jobs
    return {job[0]: result for job, result in finished}


def test_a_small_input_stays_in_this_process_and_a_pool_does_not():
    assert set(run(lambda _: os.getpid(), None).values()) == {os.getpid()}
    assert os.getpid() not in run(lambda _: os.getpid(), 2).values()


def test_even_two_jobs_that_may_crash_are_kept_out_of_this_process():
    jobs = [letter * execution.BATCH_CHARACTERS for letter in "ab"]
    finished = execution.run(lambda _: os.getpid(), jobs, sum(map(len, jobs)), Workers(), may_crash=True)
    assert [process != os.getpid() for _, process in finished] == [True, True]


def test_jobs_are_taken_only_as_workers_come_free():
    taken = []
    jobs = (taken.append(number) or "x" * execution.BATCH_CHARACTERS for number in range(1000))
    finished = execution.run(len, jobs, 1000 * execution.BATCH_CHARACTERS, Workers(2))
    next(finished)
    finished.close()
    assert 2 <= len(taken) < 10


def test_a_job_that_kills_its_worker_costs_no_other_job():
    results = run(lambda job: os.kill(os.getpid(), signal.SIGKILL) if job[0] == "f" else job[0], 2)
    assert "worker stopped" in results.pop("f").cause
    assert all(letter == result for letter, result in results.items())


def test_a_worker_killed_by_chance_costs_nothing(tmp_path):
    def work(job):
        if job[0] == "f" and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os._exit(1)
        return job[0]

    assert all(letter == result for letter, result in run(work, 2).items())
    assert (tmp_path / "killed").exists()


def test_workers_that_always_die_end_the_run(monkeypatch):
    monkeypatch.setattr(execution, "MOST_CRASHES_IN_A_ROW", 3)
    with pytest.raises(EvenhandError, match="fewer --workers"):
        run(lambda _: os._exit(1), 2)


@pytest.mark.parametrize("workers", [1, 2])
def test_an_error_costs_only_its_job(workers):
    results = run(lambda job: 1 // (job[0] != "c"), workers)
    assert results.pop("c").cause.startswith("ZeroDivisionError")
    assert set(results.values()) == {1}


def test_ctrl_c_does_not_wait_for_the_jobs_in_hand(tmp_path):
    parent = os.getpid()

    def work(job):
        if job[0] == "a":
            time.sleep(0.5)
            os.kill(parent, signal.SIGINT)
        time.sleep(60)
        (tmp_path / job[0]).touch()

    # A run in the background starts with Ctrl-C ignored.
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        pytest.skip("this process does not take Ctrl-C")
    with pytest.raises(KeyboardInterrupt):
        run(work, 2)
    assert list(tmp_path.iterdir()) == []
