"""The process that `runs` starts: it carries out the folder's order, and notes how far it is."""

import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import evenhand
from evenhand.app.runs import Order, Progress, Run
from evenhand.english.assets import import_spacy_alone

_SECONDS_BETWEEN_NOTES = 0.25


class Watch:
    def __init__(self, run: Run) -> None:
        self._run, self._progress = run, Progress()
        self._noted = 0.0
        self._first: tuple[float, int] | None = None

    def __call__(self, step: str, done: int, total: int | None) -> None:
        now = time.time()
        if step != self._progress.step:
            self._progress, self._first, self._noted = Progress(step), None, 0
        self._progress.done, self._progress.total = done, total
        # The first piece of work also loads the models, so the pace is taken from there on.
        if self._first is None:
            self._first = (now, done) if done else None
        elif total and done > self._first[1]:
            self._progress.seconds_left = (total - done) * (now - self._first[0]) / (done - self._first[1])
        if now - self._noted > _SECONDS_BETWEEN_NOTES:
            self._noted = now
            with suppress(OSError):  # The audit's own writes will meet a full disk, and explain it.
                self._run.note(self._progress)


def _carry_out(order: Order, run: Run) -> None:
    os.chdir(run.sources)  # so that the report calls the files by their own names
    tops = {Path(upload.path).parts[0] for upload in order.files}
    path = f"./{tops.pop()}" if len(tops) == 1 else "."
    if order.is_glossary:
        evenhand.audit_dictionary(path, output=run.audit, progress=Watch(run), **order.settings)
        return
    with evenhand.locked(run.audit, create=True):
        corrections = run.own / "corrections.csv" if (run.audit / "audit.json").exists() else None
        if corrections:
            evenhand.load(run.audit).write_corrections(corrections)
        evenhand.audit(path, output=run.audit, corrections=corrections, progress=Watch(run), **order.settings)


def _end_with_the_app() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main(audit: str, own: str) -> None:
    threading.Thread(target=_end_with_the_app, daemon=True).start()
    import_spacy_alone()
    run = Run(Path(audit), Path(own))
    try:
        _carry_out(run.order or Order([]), run)
    except evenhand.EvenhandError as error:
        run.note(Progress(error=str(error)))
    except Exception as error:
        run.note(Progress(error=f"Evenhand met a fault of its own ({type(error).__name__}: {error})."))
        raise
    else:
        run.note(None)


if __name__ == "__main__":
    main(*sys.argv[1:])
