"""A real scheduler and real workers on loopback, each in a folder of its own."""

import json
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

import evenhand
from evenhand import execution
from evenhand.reading import books
from evenhand.workflows.audit import label_cache, labelling

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")

# Dask's own command, without the seconds that spaCy would spend importing torch.
DASK = "import sys; sys.modules['torch'] = None; from dask.__main__ import main; main()"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, until):
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-c", DASK, *arguments, "--host", "127.0.0.1", "--no-dashboard"]
            process = subprocess.Popen(
                command, cwd=tmp_path_factory.mktemp("dask"), stderr=subprocess.DEVNULL
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        note = tmp_path_factory.mktemp("scheduler") / "address.json"
        scheduler = start(
            "scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", note
        )
        address = json.loads(
            until(lambda: note.exists() and note.read_text().endswith("}") and note.read_text())
        )["address"]
        workers = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=180)
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers)


def test_a_worker_killed_mid_run_changes_nothing(
    cli, cluster, book, unbroken, tmp_path, monkeypatch, labelled, assert_same
):
    put, results = label_cache.KeptLabels.put, []

    def put_and_kill(self, key, packed):
        put(self, key, packed)
        results.append(key)
        if len(results) == 5:
            cluster.workers[0].kill()

    monkeypatch.setattr(label_cache.KeptLabels, "put", put_and_kill)
    monkeypatch.setattr(execution, "BATCH_CHARACTERS", 100)
    monkeypatch.setattr(books, "read_source", None)  # The workers read the files too.
    run = cli("audit", book, "-o", tmp_path, "--scheduler", cluster.address)

    assert (run.code, run.err) == (0, "")
    assert (len(results), labelled) == (24, [])
    assert cluster.workers[0].wait(10) != 0
    assert_same(tmp_path, unbroken)


def test_a_worker_with_another_version_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(labelling, "_build", lambda: "another")
    with pytest.raises(evenhand.EvenhandError, match="another version"):
        evenhand.audit_texts("Ada sings.", scheduler=cluster.address)


def test_a_scheduler_that_stops_is_named_and_the_work_is_kept(
    cli, cluster, book, tmp_path, monkeypatch, labelled
):
    from evenhand.execution import cluster as module

    put = label_cache.KeptLabels.put
    with monkeypatch.context() as patch:
        patch.setattr(module, "CONNECT_SECONDS", 2)
        patch.setattr(execution, "BATCH_CHARACTERS", 100)
        patch.setattr(label_cache.KeptLabels, "put", lambda *given: (put(*given), cluster.scheduler.kill()))
        stopped, absent = (
            cli("audit", book, "-o", tmp_path, "--scheduler", cluster.address) for _ in range(2)
        )
    assert (stopped.code, absent.code) == (2, 2)
    assert "stopped answering" in stopped.err
    assert "no Dask scheduler answers" in absent.err
    assert cli("audit", book, "-o", tmp_path).code == 0
    assert 0 < len(labelled) < 24
