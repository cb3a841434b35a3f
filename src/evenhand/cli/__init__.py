"""The command line: parses, calls the API, prints. Each module of `commands` is one command."""

import importlib
import pkgutil
import sys

import typer

from evenhand.cli import commands
from evenhand.model.errors import EvenhandError

app = typer.Typer(
    help="Audit English textbooks, exam items and dictionaries for gender bias.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _group() -> None:
    pass


for _module in pkgutil.iter_modules(commands.__path__):
    app.command(_module.name)(importlib.import_module(f"{commands.__name__}.{_module.name}").command)


def main() -> None:
    try:
        app()
    except EvenhandError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
