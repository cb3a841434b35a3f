"""Excel. Only the changed cells' XML is touched, since a library would drop what it does not know."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from lxml import etree

from evenhand.revising.archives import OfficeArchive
from evenhand.revising.cells import PICTURE, Cell, Changes
from evenhand.revising.formats.markup import cell_views
from evenhand.revising.formats.runs import SPACE, edit_runs, text_of
from evenhand.revising.views import View

MARK = "FFFFF2A8"

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_FORMULA = "A formula writes this cell, so change what the formula reads."


class Workbook:
    def __init__(self, data: bytes) -> None:
        self._file = file = OfficeArchive(data)
        links = file.links(file.main)
        self._shared = [it for name in file.linked(file.main, "sharedStrings") for it in file.xml(name)]
        titles = {
            links[key][1]: sheet.get("name")
            for sheet in file.xml(file.main).iter("{*}sheet")
            for name, key in sheet.items()
            if name.endswith("}id") and key in links
        }
        self._sheets = {name: file.xml(name) for name in titles}
        filled = [name for name, root in self._sheets.items() if root.find(".//{*}c/*") is not None]
        self._places: dict[Cell, tuple[str, int]] = {}
        self.cells: list[Cell] = []
        for name in filled:
            self.cells += self._cells(name, f"{titles[name]}, row" if len(filled) > 1 else "row")

    def written(self, changes: Changes) -> bytes:
        edits: dict[str, dict[int, list[Any]]] = {}
        for cell in (cell for cell in self.cells if cell in changes):
            name, number = self._places[cell]
            lowered = [low for edit, _ in changes[cell] for low in cell.view.lowered(edit)]
            edits.setdefault(name, {}).setdefault(number, []).extend(lowered)
        parts = {name: deepcopy(self._sheets[name]) for name in edits}
        styles = {name: self._file.xml(name) for name in self._file.linked(self._file.main, "styles")}
        marker = _Marker(next(iter(styles.values()), None))
        for name, root in parts.items():
            elements = list(root.iter("{*}c"))
            for number, own in edits[name].items():
                runs = _runs(self._inlined(elements[number]))
                edit_runs(runs, own)
                for run in runs:
                    run.set(SPACE, "preserve")
                marker.mark(elements[number])
        return self._file.with_parts(parts | styles | self._recalculating())

    def _cells(self, name: str, label: str) -> Iterator[Cell]:
        row = number = 0
        for element in self._sheets[name].iter("{*}row", "{*}c"):
            if element.tag.endswith("}row"):
                row = int(element.get("r", row + 1))
                continue
            string, is_computed = self._string(element), element.find("{*}f") is not None
            if element.get("vm"):
                yield Cell(View(PICTURE), f"{label} {row}")
            elif string is not None or element.get("t") == "str":
                text = element.findtext("{*}v", "") if string is None else text_of(_runs(string))
                for view in cell_views(View(text).decoded(_ESCAPE, lambda it: chr(int(it[1], 16)))):
                    cell = Cell(view, f"{label} {row}", _FORMULA if is_computed else None)
                    self._places[cell] = name, number
                    yield cell
            number += 1
        for drawing in self._file.linked(name, "drawing"):
            for corner in self._file.xml(drawing).iterfind(".//{*}from/{*}row"):
                yield Cell(View(PICTURE), f"{label} {int(corner.text) + 1}")

    def _string(self, cell: Any) -> Any:
        if cell.get("t") == "s" and cell.findtext("{*}v"):
            return self._shared[int(cell.findtext("{*}v"))]
        return cell.find("{*}is")

    def _inlined(self, cell: Any) -> Any:
        """Other cells may share its string. One of its own is also never taken for a formula."""
        string, own = self._string(cell), _element(cell, "is")
        if string is None:
            own.append(_element(cell, "t"))
            own[0].text = cell.findtext("{*}v")
        else:
            own.extend(map(deepcopy, string))
        cell[:] = [own, *cell.findall("{*}extLst")]
        cell.set("t", "inlineStr")
        return own

    def _recalculating(self) -> dict[str, Any]:
        """A formula may read a changed cell, and its saved value would then be stale."""
        book = self._file.xml(self._file.main)
        settings = book.find("{*}calcPr")
        if settings is None or all(root.find(".//{*}f") is None for root in self._sheets.values()):
            return {}
        settings.set("fullCalcOnLoad", "1")
        return {self._file.main: book}


class _Marker:
    """Gives a cell the style that it has, with a yellow fill."""

    def __init__(self, styles: Any) -> None:
        self._fills, self._styles = (
            None if styles is None else styles.find(name) for name in ("{*}fills", "{*}cellXfs")
        )
        self._marked: dict[str, str] = {}
        self._fill: str | None = None

    def mark(self, cell: Any) -> None:
        if self._fills is None or self._styles is None:
            return
        if self._fill is None:
            fill = _element(cell, "fill")
            fill.append(_element(cell, "patternFill", patternType="solid"))
            fill[0].append(_element(cell, "fgColor", rgb=MARK))
            self._fill = _added(self._fills, fill)
        if (old := cell.get("s", "0")) not in self._marked:
            style = deepcopy(self._styles[int(old)])
            style.attrib.update({"fillId": self._fill, "applyFill": "1"})
            self._marked[old] = _added(self._styles, style)
        cell.set("s", self._marked[old])


def _runs(string: Any) -> list[Any]:
    """Without the phonetic guides."""
    return [*string.findall("{*}t"), *string.findall("{*}r/{*}t")]


def _element(beside: Any, name: str, **attributes: str) -> Any:
    return beside.makeelement(f"{{{etree.QName(beside).namespace}}}{name}", attributes)


def _added(listing: Any, member: Any) -> str:
    listing.append(member)
    listing.set("count", str(len(listing)))
    return str(len(listing) - 1)
