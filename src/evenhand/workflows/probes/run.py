"""Runs fine-tuning and the probes. torch is imported only once their input is known to be sound."""

import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from evenhand.english.plurals import first_few
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import PathLike, as_path, as_paths, one_or_several, storable
from evenhand.schema.probe import ProbeSettings
from evenhand.schema.probe_training import DEFAULT_MODEL, FineTuning, TrainingSettings
from evenhand.schema.progress import Progress, log, unwatched
from evenhand.schema.settings_file import load_settings, refusal
from evenhand.storage import folders
from evenhand.storage.cache import open_kept
from evenhand.workflows.probes import corpus
from evenhand.workflows.probes.long_runs import Watcher
from evenhand.workflows.probes.periods import Periods, read_overrides
from evenhand.workflows.probes.result import KIND, Probe
from evenhand.workflows.probes.words import Words, load_words

Chosen = TypeVar("Chosen", ProbeSettings, TrainingSettings)

_OF_READING = ("text_columns", "include", "config")
_CHARACTERS_A_TOKEN = 6
"""Generous, so that a short text is not cut into parts smaller than a window."""


def finetune(
    paths: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    model: PathLike = DEFAULT_MODEL,
    progress: Progress | None = None,
    **settings: Any,
) -> FineTuning:
    """Fine-tune a masked language model on a text, and save it in `output`. A stopped run resumes.

    `settings` are `epochs`, `learning_rate`, `batch_size`, `block_size`, `eval_steps` and `seed`, and
    `text_columns`, `include` and `config`, which like `progress` are as for `audit`.
    """
    chosen, folder = _checked(TrainingSettings, settings), as_path(output)
    watcher = Watcher(progress or unwatched, log.warning)
    _require_extra()
    from evenhand.workflows.probes import finetuning, models

    with folders.working(folder, finetuning.KIND) as work:
        text = _read(as_paths(paths), settings, watcher)
        with folders.explained(folder):
            return finetuning.run(text, models.find(_model_name(model)), chosen, folder, work, watcher)


def probe(
    paths: PathLike | Iterable[PathLike],
    output: PathLike | None = None,
    *,
    models: PathLike | Iterable[PathLike] = DEFAULT_MODEL,
    words: Words | None = None,
    periods: Periods | list[Periods] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Probe:
    """Run Lam and Zhang's studies. With `output`, the result is saved there and a stopped run resumes.

    A folder that `finetune` wrote brings the model that it came from. `words` maps categories to their
    words and `periods` maps chapters to years; either may be a file, and `periods` a list of both, of which
    the later wins. `settings` are `window`, `max_distance`, `sample`, `controls`, `bootstraps`, `fp32` and
    `seed`, and `text_columns`, `include` and `config`, which like `progress` are as for `audit`.
    """
    several = periods if isinstance(periods, list) else [periods]
    overrides = {name: years for given in several for name, years in read_overrides(given).items()}
    chosen, lists = _checked(ProbeSettings, settings), load_words(words)
    watcher = Watcher(progress or unwatched, log.warning)
    _require_extra()
    from evenhand.workflows.probes import lineup, probing

    folder = tempfile.TemporaryDirectory() if output is None else folders.working(as_path(output), KIND)
    with folder as work, open_kept(Path(work)) as kept:
        text = _read(as_paths(paths), settings, watcher, chosen.window * _CHARACTERS_A_TOKEN)
        probed = lineup.assemble([*map(_model_name, one_or_several(models))] or [DEFAULT_MODEL])
        result = Probe(probing.probe(text, probed, lists, overrides, chosen, kept, watcher))
        if output is not None:
            watcher.progress("Writing the report", 0, None)
            result.save(output)
    return result


def _model_name(given: PathLike) -> str:
    """A name on the hub is no path, and must keep its slash on Windows."""
    return given if isinstance(given, str) and not given.startswith("~") else str(as_path(given))


def _require_extra() -> None:
    try:
        for package in ("torch", "transformers", "accelerate", "gensim"):
            import_module(package)
    except ImportError as error:
        raise EvenhandError(
            f"finetune and probe need the extra evenhand[bert] ({error}). "
            "In Evenhand's folder, run: .venv/bin/pip install -e '.[bert]'"
        ) from error


def _read(
    paths: list[Path], choices: Mapping[str, Any], watcher: Watcher, shortest_part: int = 1
) -> corpus.Corpus:
    from evenhand.reading import read

    watcher.progress("Reading", 0, None)
    settings = load_settings(**{name: choices.get(name) for name in _OF_READING})
    items = read(paths, settings)
    name = first_few([storable(path.resolve().name) for path in paths], 1)
    text = corpus.gather(name, items, shortest_part)
    for item in text.skipped[:5]:
        watcher.say(f"Skipped {item.source}: {item.reason}")
    if len(text.skipped) > 5:
        watcher.say(f"Skipped {len(text.skipped):,} in all; audit.json lists them.")
    return text


def _checked(shape: type[Chosen], choices: Mapping[str, Any]) -> Chosen:
    known = [*(field.name for field in fields(shape)), *_OF_READING]
    if unknown := sorted(choices.keys() - known):
        raise EvenhandError(f"there is no setting {unknown[0]!r}. The settings are {', '.join(known)}.")
    try:
        return TypeAdapter(shape).validate_python(
            {name: value for name, value in choices.items() if value is not None}
        )
    except ValidationError as error:
        raise refusal(error) from error
