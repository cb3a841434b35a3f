"""Arguments and flags that several commands share. A flag that was not typed is None."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import evenhand

Paths = Annotated[list[Path], Argument(metavar="PATH", help="Files or folders to read.", show_default=False)]
AuditFolder = Annotated[
    Path, Argument(metavar="DIR", help="A folder that `evenhand audit` wrote.", show_default=False)
]
Output = Annotated[
    Path,
    Option("--output", "-o", metavar="DIR", help="A new or empty folder, or an earlier result to replace."),
]
Source = Annotated[
    Path | None, Option(metavar="PATH", help="Where the audited file or folder is now, if it has moved.")
]
Config = Annotated[
    Path | None, Option(metavar="FILE", help="Settings to use in place of the nearest evenhand.toml.")
]
Workers = Annotated[
    int | None,
    Option(metavar="N", help="Processes to use. By default one a core, and fewer for a short text."),
]
Corrections = Annotated[
    Path | None, Option(metavar="FILE", help="A corrections.csv, from the report or from a spreadsheet.")
]
Cast = Annotated[
    Path | None, Option(metavar="FILE", help="A sheet of the book's people: name, gender, other names.")
]


class Method(StrEnum):
    default = "default"
    paper = "paper"


def _names(flag: str, metavar: str, help: str) -> Any:
    return Option(flag, metavar=metavar, help=f"{help} May be repeated.")


TextColumns = Annotated[
    list[str] | None, _names("--text-column", "NAME", "A column of a table that holds text to read.")
]
IdColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column of a table that holds each item's id.")
]
Include = Annotated[
    list[str] | None,
    _names("--include", "PART", "Read a part that is left out by default, such as index."),
]
Ocr = Annotated[
    str | None,
    Option(
        metavar="auto|always|never",
        help="Which pages of a PDF to read by OCR. By default auto: those with no usable text.",
    ),
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="The encoding of text files that are not UTF-8, such as mac-roman."),
]
By = Annotated[
    list[str] | None,
    _names("--by", "FIELD", "Also measure each chapter, file, part or value of a column."),
]
ClusterBy = Annotated[
    str | None,
    Option(
        metavar="FIELD",
        help="Take each value of this field, not each person, as one independent observation.",
    ),
]
NameGuess = Annotated[
    bool | None,
    Option("--name-guess/--no-name-guess", help="Let a first name alone give a gender. On by default."),
]
Animals = Annotated[
    bool | None,
    Option(
        "--animals/--no-animals",
        help="Count animal characters, such as a talking fox, as people. On by default.",
    ),
]
AgencyLexicon = Annotated[
    Path | None,
    Option(metavar="FILE", help="Verb ratings to use in place of ours, such as Sap et al.'s."),
]
MetadataSheet = Annotated[
    Path | None,
    Option(
        "--metadata",
        "--metadata-sheet",
        metavar="FILE",
        help="A table with a column 'file' and others, such as country or grade, for --by to name.",
    ),
]
Categories = Annotated[
    Path | None,
    Option(metavar="FILE", help="A table of your own rules for activities and traits, to come before ours."),
]
EvenBand = Annotated[
    float | None,
    Option(metavar="POINTS", help="How far from 50% is still about even. By default 10: from 40 to 60%."),
]
Enable = Annotated[list[str] | None, _names("--enable", "RULE", "Turn on a rule that is off by default.")]
Disable = Annotated[list[str] | None, _names("--disable", "RULE", "Turn off a rule.")]
Allow = Annotated[list[str] | None, _names("--allow", "WORD", "Never flag this word.")]


def given(**flags: Any) -> dict[str, Any]:
    """Those that were typed. A command's parameters have the API's names, so it opens with its `locals()`."""
    return {name: value for name, value in flags.items() if value is not None and value != []}


@contextmanager
def held_audit(folder: Path) -> Iterator["evenhand.Audit"]:
    """The audit that an `AuditFolder` names, with other runs kept out of it."""
    with evenhand.locked(folder):
        if not isinstance(audit := evenhand.load(folder), evenhand.Audit):
            raise evenhand.EvenhandError(f"{folder} is not an audit of text. Give another folder.")
        yield audit
