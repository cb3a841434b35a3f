"""Flags alone, for `evenhand check`. Nothing is written, and nothing of the measures is imported."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial

from evenhand import execution
from evenhand.english import assets
from evenhand.schema.documents import Document
from evenhand.schema.errors import EvenhandError
from evenhand.schema.flags import Flag
from evenhand.schema.settings import Settings
from evenhand.workflows.audit import labelling
from evenhand.workflows.audit.segments import Segment, cut


def find_flags(
    documents: Iterable[Document], settings: Settings, workers: execution.Workers
) -> Iterator[tuple[Document, list[Flag]]]:
    """Raises if any text cannot be labelled, so that no flags always means a clean text."""
    plans = [(document, list(cut(document))) for document in documents]
    segments = [segment for _, plan in plans for _, segment in plan]
    assets.locate_parser()  # fetched once here, not by every worker
    work = partial(_flags, settings)
    with closing(execution.run(work, segments, sum(map(len, segments)), workers)) as finished:
        found = {id(segment): result for segment, result in finished}
    for document, plan in plans:
        flags = []
        for offset, segment in plan:
            if isinstance(result := found[id(segment)], execution.Failure):
                raise EvenhandError(f"{document.source} could not be checked ({result.cause}).")
            flags += [labelling.placed(flag, document.id, offset) for flag in result]
        yield document, flags


def _flags(settings: Settings, segment: Segment) -> list[Flag]:
    return labelling.label(segment, settings).flags
