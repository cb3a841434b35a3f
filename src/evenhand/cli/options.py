"""Arguments and flags that several commands share. A flag that was not typed is None."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

READING = "What is read"
COUNTING = "What is counted"
FLAGS = "What is flagged"

Paths = Annotated[list[Path], Argument(metavar="PATH...", help="Files or folders to read.", show_default=False)]
AuditFolder = Annotated[
    Path, Argument(metavar="DIR", help="A folder that `evenhand audit` wrote.", show_default=False)
]
Output = Annotated[
    Path,
    Option("--output", "-o", metavar="DIR", help="A new or empty folder, or an earlier result to replace."),
]
Config = Annotated[
    Path | None, Option(metavar="FILE", help="Settings to use in place of the nearest evenhand.toml.")
]
Workers = Annotated[
    int | None, Option(metavar="N", help="Processes to use. By default one a core, and fewer for a short text.")
]
Corrections = Annotated[
    Path | None, Option(metavar="FILE", help="A corrections.csv, from the report or from a spreadsheet.")
]


def _names(flag: str, metavar: str, help: str, panel: str) -> Any:
    return Option(flag, metavar=metavar, help=f"{help} May be repeated.", rich_help_panel=panel)


TextColumns = Annotated[
    list[str] | None, _names("--text-column", "NAME", "A column of a table that holds text to read.", READING)
]
Include = Annotated[
    list[str] | None,
    _names("--include", "PART", "Read a part that is left out by default, such as index.", READING),
]
By = Annotated[
    list[str] | None,
    _names("--by", "FIELD", "Also measure each chapter, file, part or value of a column.", COUNTING),
]
ClusterBy = Annotated[
    str | None,
    Option(
        metavar="FIELD",
        help="Take each value of this field, not each person, as one independent observation.",
        rich_help_panel=COUNTING,
    ),
]
NameGuess = Annotated[
    bool | None,
    Option(
        "--name-guess/--no-name-guess",
        help="Let a first name alone give a gender. On by default.",
        rich_help_panel=COUNTING,
    ),
]
Enable = Annotated[list[str] | None, _names("--enable", "RULE", "Turn on a rule that is off by default.", FLAGS)]
Disable = Annotated[list[str] | None, _names("--disable", "RULE", "Turn off a rule.", FLAGS)]
Allow = Annotated[list[str] | None, _names("--allow", "WORD", "Never flag this word.", FLAGS)]


def given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None and value != []}
