from itertools import chain, islice
from typing import Annotated

from typer import Option

import evenhand
from evenhand.cli import options
from evenhand.cli.console import say


def command(
    paths: options.Paths,
    text_columns: options.TextColumns = None,
    include: options.Include = None,
    ocr: options.Ocr = None,
    encoding: options.Encoding = None,
    places: Annotated[
        bool, Option("--places", help="Put each section's chapter, page and kind on a line above it.")
    ] = False,
    config: options.Config = None,
) -> None:
    """Print the text as it will be audited, to check that a file is read rightly."""
    texts = evenhand.extract(**options.given(**locals()))
    first = list(islice(texts, 2))
    for name, text in chain(first, texts):
        say(f"==> {name} <==\n{text}\n" if len(first) > 1 else text)
