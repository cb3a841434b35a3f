"""One audit, open in the app."""

import json
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import evenhand
from evenhand.app.runs import Run

APP_FOLDER = ".evenhand-app"
_QUIET_SECONDS = 15
"""Writing the report and the workbook would slow the next correction, so it waits for a pause."""

Made = TypeVar("Made")


class Desk:
    """It only remembers what is slow to work out from the folder, and checks that the folder is the same."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.name = folder, folder.name
        self.run = Run(folder, folder / APP_FOLDER)
        self.unsaved: str | None = None
        """Why the folder's report lags behind its corrections, if writing it failed."""
        self._mutex = threading.RLock()
        self._review: evenhand.Review | None = None
        self._kind: str | None = None
        self._made: dict[object, tuple[evenhand.Audit, Any]] = {}
        self._timer: threading.Timer | None = None

    @property
    def kind(self) -> str | None:
        """As audit.json has it. None until the first run has finished."""
        if self._kind is None and (self.folder / "audit.json").exists():
            try:
                self._kind = json.loads((self.folder / "audit.json").read_bytes())["kind"]
            except (ValueError, LookupError, TypeError):
                evenhand.load(self.folder)  # says what is wrong with it
        return self._kind

    @property
    def review(self) -> evenhand.Review:
        with self._mutex:
            if self._review is None:
                review = self._review = evenhand.Review(self.folder)
                # The first correction needs the uncorrected counts, and should not wait for them.
                _after(1, lambda: review.original)
                self._save_soon()  # in case the app was killed with corrections waiting
            return self._review

    @property
    def audit(self) -> evenhand.Audit:
        return self.review.audit

    @property
    def sources(self) -> Path | None:
        """Our copies of the audited files. Naming them lets the audit's folder be moved."""
        return self.run.sources if self.run.sources.is_dir() else None

    def result(self) -> Any:
        """Of whatever kind the folder holds."""
        return self.audit if self.kind == "audit" else evenhand.load(self.folder)

    def derived(self, make: Callable[..., Made], **fixed: object) -> Made:
        """`make(audit, **fixed)`, kept until the audit changes."""
        audit = self.audit
        known = self._made.get(make)
        if known is None or known[0] is not audit:
            known = self._made[make] = audit, make(audit, **fixed)
        made: Made = known[1]
        return made

    @contextmanager
    def keeping(self, make: Callable[..., object]) -> Iterator[None]:
        """Around one more correction, which leaves what `make` derived as good as it was."""
        before, made = self._made[make]
        yield
        if (audit := self.audit).corrections.head(-1).equals(before.corrections):
            self._made[make] = audit, made

    def amend(self, add: Any = (), remove: Any = ()) -> evenhand.Audit:
        audit = self.review.amend(add, remove)
        self._save_soon()
        return audit

    def save(self) -> None:
        if self.kind == "audit":
            self.review.save()
            self.unsaved = None

    def close(self) -> None:
        self.run.cancel()
        if self._timer:
            self._timer.cancel()
            self._try_to_save()
        if self.unsaved:
            logging.getLogger("evenhand").warning(
                f"warning: the corrections of {self.name} are saved, but its report is not yet rewritten: "
                f"{self.unsaved}"
            )

    def _save_soon(self) -> None:
        with self._mutex:
            if self._timer:
                self._timer.cancel()
            self._timer = _after(_QUIET_SECONDS, self._save_or_retry)

    def _save_or_retry(self) -> None:
        self._try_to_save()
        if self.unsaved:
            self._save_soon()

    def _try_to_save(self) -> None:
        try:
            self.save()
        except evenhand.EvenhandError as error:
            self.unsaved = str(error)


def _after(seconds: float, action: Callable[[], object]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer
