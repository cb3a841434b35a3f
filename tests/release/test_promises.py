"""promises.txt lists all that users' scripts may rely on.

A line that is lost breaks somebody's script. A new line is a new promise: add it to the file on purpose,
or run this test with EVENHAND_REFRESH=1 and read the difference.
"""

import inspect
import json
import os
from dataclasses import fields, is_dataclass
from enum import Enum
from pathlib import Path
from typing import get_args, get_origin, get_type_hints

import polars as pl
import typer

import evenhand
from evenhand.cli import app
from evenhand.rules import RULES
from evenhand.schema.settings import Settings

PROMISES = Path(__file__).with_name("promises.txt")


def parameters(name, function):
    yield f"{name}()"
    own = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for number, parameter in enumerate(own, 1):
        place = f"argument {number}" if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else "keyword"
        yield f"{name}() {place}: {parameter.replace(annotation=parameter.empty)}"


def python_names():
    for name in evenhand.__all__:
        public = getattr(evenhand, name)
        if not inspect.isclass(public):
            yield from parameters(name, public)
            continue
        # A base class of our own is no promise, but what it gives its subclasses is.
        ours = [each for each in public.__mro__ if each.__module__.startswith("evenhand")]
        yield f"class {name}({'Exception' if issubclass(public, Exception) else 'object'})"
        members = dict.fromkeys(field.name for field in fields(public)) if is_dataclass(public) else {}
        for each in reversed(ours):
            members |= vars(each)
        for member, value in members.items():
            if not member.startswith("_"):
                full = f"{name}.{member}"
                yield from parameters(full, value) if inspect.isfunction(value) else [full]
    yield from (f"setting {field.name} = {field.default!r}" for field in fields(Settings))
    yield from (f"rule {rule.name}: {'on' if rule.default else 'off'}" for rule in RULES)


def command_line():
    group = typer.main.get_command(app)
    for name, command in {"": group, **group.commands}.items():
        prefix, hints = f"evenhand {name}".strip(), get_type_hints(command.callback)
        yield prefix
        for parameter in command.params:
            is_argument = parameter.param_type_name == "argument"
            default = "required" if parameter.required else f"default {parameter.default}"
            for flag in ["ARGUMENT"] if is_argument else (*parameter.opts, *parameter.secondary_opts):
                yield f"{prefix} {flag}: {takes(hints[parameter.name])}, {default}"


def takes(hint):
    if get_args(hint):
        return ("several of " if get_origin(hint) is list else "") + takes(get_args(hint)[0])
    return "|".join(hint) if issubclass(hint, Enum) else hint.__name__


def columns(name, schema):
    # A finding's counts have a field for each thing that its corpus had to count.
    return (
        f"{name} column {column}: {'Struct' if kind == pl.Struct else kind}"
        for column, kind in schema.items()
    )


def tables(folder):
    audit, dictionary = (evenhand.load(folder / name) for name in ("new-audit", "new-dictionary"))
    for result in (audit, dictionary, evenhand.compare([audit, audit])):
        for member in vars(type(result)):
            if not member.startswith("_") and isinstance(table := getattr(result, member), pl.DataFrame):
                yield from columns(f"{type(result).__name__}.{member}", table.schema)
    yield from columns("Audit.export()", audit.export(folder / "commented").schema)
    yield from columns("check()", evenhand.check(folder / "sources" / "harbour.md").schema)


def folders(folder):
    for kind in ("audit", "dictionary"):
        summary = json.loads((folder / f"new-{kind}" / "audit.json").read_bytes())
        yield from (f"{kind} folder: {name.partition('/')[0]}" for name in summary["files"])
        yield from (f"{kind} folder: audit.json key {key}" for key in summary)
        yield from (f"{kind} folder: audit.json finding {key}" for key in summary["findings"][0])
        yield f"{kind} folder: format {summary['format_version']}"


def surface(folder):
    return {*python_names(), *command_line(), *tables(folder), *folders(folder)}


def test_the_public_surface_is_the_promised_one(renewed):
    promised, found = set(PROMISES.read_text(encoding="utf-8").splitlines()), surface(renewed)
    assert not promised - found, "Promises broken:\n" + "\n".join(sorted(promised - found))
    if os.environ.get("EVENHAND_REFRESH"):
        PROMISES.write_text("\n".join(sorted(promised := found)) + "\n", encoding="utf-8")
    assert not found - promised, f"Not yet in {PROMISES.name}:\n" + "\n".join(sorted(found - promised))
