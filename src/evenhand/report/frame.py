"""The page frame that audits, comparisons and dictionaries share: one file that needs no network."""

import json
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from evenhand.english.plurals import plural
from evenhand.report import filters
from evenhand.report.drawer import Drawer
from evenhand.stats.phrasing import CHANCE, caveat, in_brief

# Teal and amber differ in lightness as well as hue, so they survive colour blindness and grey print.
COLOURS = {"female": "#0b6b62", "male": "#e09a26", "nonbinary": "#54408c", "unknown": "#b9b5ab"}


def write_page(
    path: Path, template: str, *, title: str, drawer: Drawer | None = None, **context: Any
) -> None:
    """Render a template that extends page.html."""
    write_template(path, template, title=title, drawer=drawer or Drawer(), **context)


def write_template(path: Path, template: str, **context: Any) -> None:
    text = environment().get_template(template).render(context)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(filters.writable(text), encoding="utf-8", newline="\n")


@cache
def _static(name: str) -> Markup:
    return Markup((files(__package__) / "static" / name).read_text(encoding="utf-8"))


def _script_data(value: object) -> Markup:
    """Jinja's `tojson` escapes every curly quote and apostrophe, which swells a book by megabytes."""
    return Markup(json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))


def _with_marks(message: str) -> Markup:
    """A correction quotes its text with the [[word]] in brackets."""
    return Markup(re.sub(r"\[\[(.+?)\]\]", r"<mark>\1</mark>", str(escape(message))))


@cache
def environment() -> Environment:
    """The templates, with their filters. The app's own pages are drawn with these too."""
    made = Environment(
        loader=PackageLoader("evenhand.report"),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,  # trim_blocks would join a sentence to the one on the next line
        auto_reload=False,
    )
    made.globals.update(static=_static, colours=COLOURS, chance=CHANCE, enumerate=enumerate)
    made.filters.update(
        number=filters.number,
        plural=plural,
        percent=filters.percent,
        ratio=filters.ratio,
        p_value=filters.p_value,
        label=filters.label,
        sentence_case=filters.sentence_case,
        in_brief=in_brief,
        caveat=caveat,
        with_marks=_with_marks,
        script_data=_script_data,
    )
    return made
