"""Applies the rows that code pictures. A row knows its picture by its look, wherever that now stands."""

from collections import defaultdict
from collections.abc import Sequence, Set
from functools import lru_cache

import polars as pl

from evenhand.english.plurals import plural
from evenhand.review.matching import NoMatch
from evenhand.schema import codings
from evenhand.schema.audit import Results
from evenhand.schema.chunks import Row, streamed
from evenhand.schema.codings import Coding, parse_coding
from evenhand.schema.corrections import Correction, Outcome
from evenhand.schema.errors import EvenhandError
from evenhand.schema.picture_tables import DRAWN, PICTURES, SIDES
from evenhand.schema.pictures import ALIKE_BITS, Box, bits_apart

_BY_REVIEWER = "by a reviewer"
_CODED = ("coding", "first_coding", "second_coding", "carried_from")


def region_row(results: Results, document: str, position: int, box: Box) -> Correction:
    value = f"page {position}: {' '.join(f'{min(max(side, 0), 1):.3f}' for side in box)}"
    views = _views(results, document).filter(position=position)
    if views.is_empty():
        raise EvenhandError(f"{document} has no page {position} with anything drawn on it.")
    return Correction(
        codings.REGION, _look_in(views["image"][0], codings.parse_region(value)[1]), value, document
    )


def apply_codings(
    corrections: Sequence[tuple[int, Correction]], results: Results, activities: Sequence[str]
) -> tuple[pl.DataFrame, list[Outcome]]:
    """Every picture, offered or not, as these rows alone leave it."""
    album = _Album(results, activities)
    outcomes = {}
    # A region must be there before the looks are paired off.
    for is_region in (True, False):
        if not is_region:
            album.pair([correction for _, correction in corrections])
        for index, (row, correction) in enumerate(corrections):
            if (correction.action == codings.REGION) == is_region:
                try:
                    message = album.draw(correction) if is_region else album.code(correction)
                    outcomes[index] = Outcome(correction, row, True, message)
                except NoMatch as reason:
                    outcomes[index] = Outcome(correction, row, False, str(reason))
    table = pl.DataFrame(album.rows, schema=PICTURES).sort("number", maintain_order=True)
    return table, [outcomes[index] for index in range(len(corrections))]


class _Album:
    def __init__(self, results: Results, activities: Sequence[str]) -> None:
        self._results, self._activities = results, activities
        found = results.every_picture.filter(pl.col("found_as").ne_missing(DRAWN))
        uncoded = dict.fromkeys(_CODED, pl.lit(None, pl.String))
        self.rows: list[Row] = found.with_columns(left_out="found_as", settled=False, **uncoded).to_dicts()
        self._by_look: dict[str, list[Row]] = defaultdict(list)
        for row in self.rows:
            self._by_look[row["look"]].append(row)
        self._heirs: dict[bool, dict[str, str]] = {}

    def pair(self, corrections: Sequence[Correction]) -> None:
        """For each reviewer apart, since the two may have coded different editions."""
        for is_second in (False, True):
            named = {it.target for it in corrections if (it.action == codings.SECOND) == is_second}
            self._heirs[is_second] = _heirs(named - self._by_look.keys(), self._by_look.keys() - named)

    def code(self, correction: Correction) -> str:
        heir = self._heirs[correction.action == codings.SECOND].get(correction.target)
        if not (rows := self._by_look.get(heir or correction.target)):
            raise NoMatch("no picture looks like this one; if it was redrawn, code it again")
        changes: Row = {"left_out": None}
        said = "brought back"
        if correction.value != codings.BRING_BACK:
            coding = self._with_known_activities(parse_coding(correction.value))
            said = str(coding)
            changes = {"coding": said, "left_out": None if coding.is_picture else _BY_REVIEWER}
            changes["settled"] = correction.action == codings.SETTLED
            changes["carried_from"] = correction.target if heir else None
            if correction.action == codings.CODE:
                changes["first_coding"] = said
            elif correction.action == codings.SECOND:
                changes, said = {"second_coding": said}, "coded by the second reviewer"
            else:
                said = f"settled as {said}"
        elif rows[0]["coding"] == codings.NOT_A_PICTURE:
            changes |= dict.fromkeys(("coding", "first_coding", "carried_from"))
        for row in rows:
            row.update(changes)
        elsewhere = f" and in {plural(len(rows) - 1, 'other place')}" if len(rows) > 1 else ""
        carried = " (carried over from one that looks alike)" if heir else ""
        return f"{_named(rows[0])}{elsewhere}: {said}{carried}"

    def draw(self, correction: Correction) -> str:
        position, box = codings.parse_region(correction.value)
        views = _views(self._results, correction.document)
        views = views.sort((pl.col("position") - position).abs(), maintain_order=True)
        alike = (
            view
            for view in views.iter_rows(named=True)
            if bits_apart(_look_in(view["image"], box), correction.target) <= ALIKE_BITS
        )
        if (view := next(alike, None)) is None:
            raise NoMatch("no page has this region as it was drawn; draw it again")
        theirs = [row for row in self.rows if row["document"] == view["document"]]
        on_page = [row for row in theirs if row["position"] == view["position"] and not row["left_out"]]
        inside = [row for row in on_page if (_box(row) & box).area > 0.7 * _box(row).area]
        for row in inside:
            row["left_out"] = "inside a drawn region"
        sections = self._results.sections.filter(pl.col("start") <= view["start"], document=view["document"])
        earlier = [row["number"] for row in theirs if (row["position"] or 0) <= view["position"]]
        drawn = {
            **dict.fromkeys(PICTURES),
            **{name: view[name] for name in ("document", "page", "position", "start")},
            **next(iter(streamed(sections.select("chapter", "heading")).tail(1).to_dicts()), {}),
            **dict(zip(SIDES, box, strict=True)),
            "picture": f"{correction.target}-{len(self.rows) + 1}",
            "look": correction.target,
            "found_as": DRAWN,
            "settled": False,
            "number": max(earlier, default=theirs[0]["number"] - 1 if theirs else len(self.rows)),
        }
        self.rows.append(drawn)
        self._by_look[correction.target].append(drawn)
        replaced = f", in place of {plural(len(inside), 'picture')} inside it" if inside else ""
        overlaps = any(not row["left_out"] and (_box(row) & box).area > 0.3 * box.area for row in on_page)
        return f"{_named(drawn)}: drawn{replaced}" + "; it overlaps another, so count nobody twice" * overlaps

    def _with_known_activities(self, coding: Coding) -> Coding:
        figures = []
        for figure in coding.figures:
            known = (it for it in ("", *self._activities) if codings.same_activity(it, figure.activity))
            if (activity := next(known, None)) is None:
                raise NoMatch(
                    f"“{figure.activity}” is no activity; choose from {', '.join(self._activities)}"
                )
            figures.append(figure._replace(activity=activity))
        return Coding(tuple(figures), coding.has_crowd, coding.is_picture)


def _heirs(gone: Set[str], free: Set[str]) -> dict[str, str]:
    """Each look that is gone passes to the nearest that is alike, and that no nearer one has taken."""
    near = ((bits_apart(old, new), old, new) for old in gone for new in free)
    heirs: dict[str, str] = {}
    for _, old, new in sorted(pair for pair in near if pair[0] <= ALIKE_BITS):
        if old not in heirs and new not in heirs.values():
            heirs[old] = new
    return heirs


def _views(results: Results, document: str) -> pl.DataFrame:
    """Of that document or, since a new edition may have another name, of all."""
    views = results.thumbnails.filter(pl.col("look").is_null())
    own = streamed(views.filter(document=document))
    return own if own.height else streamed(views)


@lru_cache(maxsize=1024)
def _look_in(view: bytes, box: Box) -> str:
    from evenhand.storage import images

    image = images.unpacked(view)
    return images.look_of(image, box.scaled(*image.size))


def _box(row: Row) -> Box:
    return Box(*(row[side] for side in SIDES))


def _named(row: Row) -> str:
    if page := row["page"]:
        return f"the picture {'in' if ' ' in page else 'on page'} {page}"
    return f"the picture “{row['caption'][:60]}”" if row["caption"] else f"a picture in {row['chapter']}"
