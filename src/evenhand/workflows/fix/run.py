"""Revises the sources of an audit."""

import os
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import polars as pl

from evenhand import revising
from evenhand.execution import Workers
from evenhand.schema.audit import Results
from evenhand.schema.documents import Document
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import PathLike, as_path, storable
from evenhand.schema.progress import Progress, unwatched
from evenhand.schema.revision import NOT_CHANGED, Copy, Rewording
from evenhand.storage import folders
from evenhand.workflows.audit.result import Audit
from evenhand.workflows.fix import listing, rechecking
from evenhand.workflows.fix.result import Revised, Revision, Summary, check_replaceable, digests_of
from evenhand.workflows.fix.sources import Original, copy_names, originals
from evenhand.workflows.saved import load

_NO_FILE = "The text was not read from a file. Make the change by hand."


def fix(
    audit: PathLike | Audit,
    *,
    output: PathLike | None = None,
    all: bool = False,
    rebalance: bool = False,
    source: PathLike | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Revision:
    """Revise copies of an audit's sources. Give the audit, or its folder.

    It makes the rewrites that are safe and those that the corrections accept or type; with `all`, every
    one that was not dismissed. It makes the swaps that the corrections accept; with `rebalance`, all that
    `propose_swaps` lists. `source` is where the file or its folder is now, if it has moved. With `output`,
    the copies and changes.xlsx are saved to that folder.
    """
    results, where, progress = _results(audit), Workers(workers, None), progress or unwatched
    progress("Reading", 0, None)
    sources = originals(results, None if source is None else as_path(source))
    paths = [storable(os.path.realpath(original.path)) for original in sources if original.path]
    with _workspace(output, paths) as (scratch, keep):
        rewordings = _rewordings(results, sources, all)
        plan = _plan(results, sources, rewordings, rebalance)
        rewordings += plan.swaps
        writer = _Writer(sources, rewordings, scratch, progress)
        documents, balance = writer.write(), []
        if rebalance or plan.swaps:
            if not isinstance(audit, Audit):
                rechecking.borrow_labels(folders.work_of(as_path(audit)), scratch)
            recheck = partial(
                rechecking.audited_again, results, work=scratch, workers=where, progress=progress
            )
            while rechecking.drop_flagged_swaps(results, after := recheck(documents), plan, rewordings):
                documents = writer.write()
            balance = rechecking.balances(results, after, plan)
        audited = {document.id: document for original in sources for document in original.documents}
        changes = listing.changes_table(rewordings, plan, audited)
        summary = Summary(writer.copies(changes), balance, paths, digests_of(writer.folder))
        revision = Revision(Revised(summary, changes, listing.swaps_table(plan), writer.folder, keep))
        if output is None:
            return revision
        revision.save(output)
    return Revision._load(as_path(output))


def propose_swaps(audit: PathLike | Audit, *, source: PathLike | None = None) -> pl.DataFrame:
    """The swaps that `fix(rebalance=True)` would make, item by item, and the items that it would leave.

    It loads no model and writes nothing. A correction accepts a swap ("swap") or refuses it ("keep").
    """
    results = _results(audit)
    sources = originals(results, None if source is None else as_path(source))
    rewordings = _rewordings(results, sources, everything=False)
    return listing.swaps_table(_plan(results, sources, rewordings, balances=True))


class _Writer:
    """Writes the copies, with the rewordings that have not been given up."""

    def __init__(
        self, sources: Sequence[Original], rewordings: Sequence[Rewording], scratch: Path, progress: Progress
    ) -> None:
        self._sources, self._scratch, self._progress = sources, scratch, progress
        self.folder = scratch / "copies"
        self._names = copy_names(sources)
        holders = {document.id: original.name for original in sources for document in original.documents}
        self._rewordings = defaultdict(list)
        for rewording in rewordings:
            self._rewordings[holders[rewording.document]].append(rewording)
        self._problems: dict[str, str] = {}

    def write(self) -> list[Document]:
        """The documents as they now read."""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        documents: list[Document] = []
        for done, original in enumerate(self._sources):
            self._progress("Revising", done, len(self._sources))
            wanted = [rewording for rewording in self._rewordings[original.name] if not rewording.why_not]
            try:
                documents += self._copy(original, wanted)
            except revising.Refusal as refusal:
                documents += original.documents
                self._problems[original.name] = str(refusal)
                for rewording in wanted:
                    rewording.why_not = str(refusal)
        return documents

    def copies(self, changes: pl.DataFrame) -> list[Copy]:
        made = Counter(changes.filter(pl.col("status") != NOT_CHANGED)["document"])
        return [
            Copy(
                original.name,
                None
                if original.is_typeset or original.name in self._problems
                else self._names[original.name],
                sum(made[document.id] for document in original.documents),
                self._problems.get(original.name),
            )
            for original in self._sources
        ]

    def _copy(self, original: Original, rewordings: Sequence[Rewording]) -> Sequence[Document]:
        if original.is_typeset:
            return rechecking.as_typeset(original.documents, rewordings)
        if (manuscript := original.manuscript) is None:
            raise revising.Refusal(_NO_FILE)
        if original.documents[0].source == original.name:
            manuscript.check(original.documents[0])
        read = partial(original.read_back, scratch=self._scratch)
        proof = revising.proofed(manuscript, original.documents, rewordings, read)
        original.write(proof.files, self.folder / self._names[original.name])
        return proof.documents


def _results(audit: PathLike | Audit) -> Results:
    loaded = load(audit) if isinstance(audit, str | os.PathLike) else audit
    if not isinstance(loaded, Audit):
        raise EvenhandError(
            f"{audit!s:.80} is not an audit of text. Give the folder that `evenhand audit -o` wrote."
        )
    return loaded._results


@contextmanager
def _workspace(output: PathLike | None, sources: list[str]) -> Iterator[tuple[Path, object]]:
    """A folder for the work, inside the output if there is one, since the text may be secret."""
    if output is None:
        with folders.explained(Path(tempfile.gettempdir())):
            keep = tempfile.TemporaryDirectory()
            yield Path(keep.name), keep
        return
    folder = as_path(output)
    with Revision._holding(folder), folders.explained(folder):
        check_replaceable(folder, sources)
        with tempfile.TemporaryDirectory(dir=folders.scratch_of(folder)) as scratch:
            yield Path(scratch), None


def _rewordings(results: Results, sources: Sequence[Original], everything: bool) -> list[Rewording]:
    flags = results.flags
    if results.corrections:
        gone = results.corrections.original_flags.join(flags, on=("document", "start", "rule"), how="anti")
        flags = pl.concat([flags, gone.with_columns(decision=pl.lit("dismissed"))])
    by_document = flags.collect().rows_by_key("document", named=True, include_key=True)
    return [
        rewording
        for original in sources
        for document in original.documents
        for rewording in revising.rewordings_of(by_document.get(document.id, []), document.text, everything)
    ]


def _plan(
    results: Results, sources: Sequence[Original], rewordings: Sequence[Rewording], balances: bool
) -> revising.Plan:
    manuscripts = {
        document.id: original.manuscript for original in sources for document in original.documents
    }
    documents = [document for original in sources for document in original.documents]
    return revising.plan_swaps(results, documents, manuscripts, rewordings, balances)
