import os
import signal
import time

import polars  # noqa: F401  (its handler for Ctrl-C is part of what is tested)
import pytest

from evenhand import EvenhandError, execution
from evenhand.model.documents import Document

BATCHES = [Document(name, name, "x" * execution.BATCH_CHARACTERS) for name in "ab"]


def test_a_small_input_stays_in_this_process():
    assert [pid for _, pid in execution.run(lambda *_: os.getpid(), BATCHES, None)] == [os.getpid()] * 2


def test_progress_moves_within_a_batch_and_ends_at_the_total():
    seen, size = [], execution.BATCH_CHARACTERS
    list(execution.run(lambda _, advance: advance(5), BATCHES, 1, lambda *told: seen.append(told)))
    assert seen == [(done, 2 * size) for done in (0, 5, size, size + 5, 2 * size)]


def test_a_worker_that_dies_gives_a_message():
    with pytest.raises(EvenhandError, match="fewer --workers"):
        list(execution.run(lambda *_: os._exit(1), BATCHES, 2))


def test_ctrl_c_does_not_wait_for_the_batches_in_hand(tmp_path):
    parent = os.getpid()

    def work(batch, _):
        if batch[0].id == "a":
            time.sleep(1)
            os.kill(parent, signal.SIGINT)
        time.sleep(60)
        (tmp_path / batch[0].id).touch()

    # A run in the background starts with Ctrl-C ignored.
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        pytest.skip("this process does not take Ctrl-C")
    with pytest.raises(KeyboardInterrupt):
        list(execution.run(work, BATCHES, 2))
    assert list(tmp_path.iterdir()) == []
