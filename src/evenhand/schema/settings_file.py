"""Builds the settings from `evenhand.toml` and the caller's own choices, which win."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import as_path
from evenhand.schema.progress import log
from evenhand.schema.settings import Settings

FILE_NAME = "evenhand.toml"
_DEFAULTS = {field.name: field.default for field in fields(Settings)}
_FLAG_NAMES = {"text_column": "text_columns"}


def load_settings(config: str | os.PathLike[str] | None = None, **overrides: Any) -> Settings:
    """An override of None is no choice, and leaves the file's value or the default in place."""
    path = find_config(config)
    saved = _validated(_read(path), path.parent, f"{path}: ") if path else {}
    return Settings(**saved | choices(overrides))


def announced_settings(config: str | os.PathLike[str] | None, **overrides: Any) -> Settings:
    """`load_settings` for a long run, which says what file it follows."""
    if path := find_config(config):
        log.info(f"Settings from {path}")
    return load_settings(config, **overrides)


def choices(overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The keyword arguments that were given, checked and converted to the types of `Settings`."""
    return _validated(overrides, Path(), "")


def find_config(config: str | os.PathLike[str] | None = None) -> Path | None:
    """The named file, else the nearest `evenhand.toml` in the working folder or above it."""
    if config is not None:
        return as_path(config)
    here = Path.cwd()
    return next((path for folder in (here, *here.parents) if (path := folder / FILE_NAME).is_file()), None)


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise EvenhandError(f"{path}: {error.strerror}. Check the path of the settings file.") from error
    except UnicodeDecodeError as error:
        raise EvenhandError(f"{path}: not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise EvenhandError(
            f'{path}: not valid TOML: {error}. Write one setting a line, such as by = ["grade"].'
        ) from error


def _validated(given: Mapping[str, Any], folder: Path, where: str) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in given.items():
        name = _setting_name(key, where)
        if name in values:
            raise EvenhandError(f"{where}{key} is set twice, in two spellings. Keep one.")
        if isinstance(value, str) and isinstance(_DEFAULTS[name], tuple):
            values[name] = (value,)
        elif isinstance(value, str | os.PathLike) and name in (
            "agency_lexicon",
            "categories",
            "metadata_sheet",
        ):
            # `evenhand report` reads the file again, perhaps from another working folder.
            values[name] = str((folder / as_path(value)).absolute())
        elif isinstance(value, str) and name in ("method", "ocr"):
            values[name] = value.lower()
        elif value is not None:
            values[name] = value
    try:
        settings = TypeAdapter(Settings).validate_python(values)
    except ValidationError as error:
        raise refusal(error, where) from error
    return {name: getattr(settings, name) for name in values}


def refusal(error: ValidationError, where: str = "") -> EvenhandError:
    problem = error.errors()[0]
    advice = problem["msg"].replace("Input", "It").replace("tuple", "list")
    return EvenhandError(f"{where}{problem['loc'][0]} cannot be {problem['input']!r}. {advice}.")


def _setting_name(key: str, where: str) -> str:
    name = key.lower().replace("-", "_")
    name = _FLAG_NAMES.get(name, name)
    if name in _DEFAULTS:
        return name
    close = get_close_matches(name, _DEFAULTS, n=1, cutoff=0.7)
    fix = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(_DEFAULTS)}."
    raise EvenhandError(f"{where}there is no setting {key!r}. {fix}")
