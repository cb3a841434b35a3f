"""The command line: parses, calls the API, prints. Each module of `commands` is one command."""

import atexit
import gc
import importlib
import pkgutil
import sys
from typing import Annotated

import typer

import evenhand
from evenhand.cli import commands
from evenhand.cli.console import printing_the_log, say, warn

app = typer.Typer(
    help="Audit English textbooks, exam items and dictionaries for gender bias.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    pretty_exceptions_enable=False,
)


def _show_version(asked: bool) -> None:
    if asked:
        say(f"evenhand {evenhand.__version__}")
        raise typer.Exit


@app.callback()
def _group(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


for _module in pkgutil.iter_modules(commands.__path__):
    app.command(_module.name)(importlib.import_module(f"{commands.__name__}.{_module.name}").command)


def main() -> None:
    # Loading the models makes half a million lasting objects. Python's default would search them for
    # garbage hundreds of times, and once more on the way out, which is a fifth of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        with printing_the_log():
            app()
    except evenhand.EvenhandError as error:
        warn(f"error: {error}")
        sys.exit(2)
