"""PowerPoint, which has no tracked changes."""

from copy import deepcopy
from typing import Any

from evenhand.revising.archives import OfficeArchive
from evenhand.revising.cells import Cell, Changes
from evenhand.revising.formats.runs import edit_runs, text_of
from evenhand.revising.views import View


class Slides:
    def __init__(self, data: bytes) -> None:
        self._file = file = OfficeArchive(data)
        links = file.links(file.main)
        keys = (key for it in file.xml(file.main).iter("{*}sldId") for key in it.values() if key in links)
        slides = [links[key][1] for key in keys]
        names = [name for it in slides for name in (it, *file.linked(it, "notesSlide", "diagramData"))]
        self._parts = {name: file.xml(name) for name in names}
        self._places = {
            Cell(View(text_of(line))): (name, number)
            for name, root in self._parts.items()
            for number, line in enumerate(_lines(root))
        }
        self.cells = list(self._places)

    def written(self, changes: Changes) -> bytes:
        changed = [cell for cell in self.cells if cell in changes]
        parts = {name: deepcopy(self._parts[name]) for name in {self._places[cell][0] for cell in changed}}
        lines = {name: _lines(root) for name, root in parts.items()}
        for cell in changed:
            name, number = self._places[cell]
            edit_runs(lines[name][number], (edit for edit, _ in changes[cell]))
        return self._file.with_parts(parts)


def _lines(root: Any) -> list[list[Any]]:
    lines: list[list[Any]] = [[]]
    for element in root.iter("{*}p", "{*}br", "{*}t"):
        if element.tag.endswith("}t"):
            lines[-1].append(element)
        else:
            lines.append([])
    return lines
