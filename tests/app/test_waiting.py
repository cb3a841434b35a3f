from unittest import mock

from playwright.sync_api import expect

from evenhand.app import worker
from evenhand.app.runs import Run


def test_the_time_left_goes_by_the_pace_after_the_models_have_loaded(visit, shelf):
    own = shelf / "slow" / ".evenhand-app"
    own.mkdir(parents=True)
    watch = worker.Watch(Run(own.parent, own))
    for second, done in [(1000, 0), (1500, 100), (1530, 200)]:
        with mock.patch.object(worker, "time", mock.Mock(time=lambda second=second: second)):
            watch("Finding people", done, 1000)
    with mock.patch.object(Run, "is_running", True):
        page = visit(own.parent)
        expect(page.locator("#progress")).to_contain_text("Finding people: 20% About 4 minutes left.")
    expect(page.locator("h1")).to_have_text("Stopped")
