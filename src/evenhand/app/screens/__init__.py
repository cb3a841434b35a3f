"""One module a screen. Each has a Flask `blueprint`, and a `TAB` if it has a place in the bar."""

from flask import Flask

from evenhand.app.screens import (
    album,
    cast,
    corrections,
    files,
    flags,
    missed,
    people,
    pictures,
    reader,
    result,
    running,
    start,
    swaps,
    taking,
    turns,
)

SCREENS = (
    start,
    running,
    files,
    result,
    reader,
    people,
    missed,
    turns,
    cast,
    flags,
    swaps,
    pictures,
    album,
    corrections,
    taking,
)
"""In the order of their tabs."""


def register(app: Flask) -> None:
    app.config["TABS"] = [module.TAB for module in SCREENS if hasattr(module, "TAB")]
    for module in SCREENS:
        app.register_blueprint(module.blueprint)
