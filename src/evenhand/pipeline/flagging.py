"""Flags alone, for `evenhand check`. Nothing is written, and nothing of the measures is imported."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial

from evenhand import assets, execution
from evenhand.model.documents import Document
from evenhand.model.errors import EvenhandError
from evenhand.model.flags import Flag
from evenhand.model.settings import Settings
from evenhand.pipeline import labelling
from evenhand.pipeline.parts import Part, cut


def find_flags(
    documents: Iterable[Document], settings: Settings, workers: int | None = 1
) -> Iterator[tuple[Document, list[Flag]]]:
    """Raises if any text cannot be labelled, so that no flags always means a clean text."""
    plans = [(document, list(cut(document))) for document in documents]
    parts = [part for _, plan in plans for _, part in plan]
    assets.locate_parser()  # fetched once here, not by every worker
    work = partial(_flags, settings)
    with closing(execution.run(work, parts, sum(map(len, parts)), execution.Workers(workers))) as finished:
        found = {id(part): result for part, result in finished}
    for document, plan in plans:
        flags = []
        for offset, part in plan:
            if isinstance(result := found[id(part)], execution.Failure):
                raise EvenhandError(f"{document.source} could not be checked ({result.cause}).")
            flags += [labelling.placed(flag, document.id, offset) for flag in result]
        yield document, flags


def _flags(settings: Settings, part: Part) -> list[Flag]:
    return labelling.label(part, settings).flags
