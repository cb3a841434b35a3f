"""The Python face of fine-tuning and probing, and a probe's folder. Opening a folder needs no torch."""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, fields
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import polars as pl
from pydantic import TypeAdapter, ValidationError

from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import PathLike, listed
from evenhand.schema.probe import ProbeResults, ProbeSettings, ProbeSummary
from evenhand.schema.probe_training import DEFAULT_MODEL, FineTuning, TrainingSettings
from evenhand.schema.settings_file import load_settings, refusal
from evenhand.storage import folders, saved_audit
from evenhand.storage.cache import Kept, open_kept
from evenhand.workflows.probes import corpus
from evenhand.workflows.probes import periods as dating
from evenhand.workflows.probes import words as word_lists
from evenhand.workflows.probes.running import Watcher

Chosen = TypeVar("Chosen", ProbeSettings, TrainingSettings)

KIND = "probe"
_TABLES = ("chapters", "similarity", "prediction", "word2vec", "findings", "heads")
_OF_READING = ("text_columns", "include", "config")
_CHARACTERS_A_TOKEN = 6
"""Generous, so that a short text is not cut into parts smaller than a window."""
_ON_STDERR = Watcher(lambda step, done, total: None, lambda text: print(text, file=sys.stderr))


class Probe:
    """The result of `probe`. docs/probes.md describes each table."""

    def __init__(self, results: ProbeResults):
        self._results = results

    def __repr__(self) -> str:
        summary = self._results.summary
        return f"Probe({summary.name!r}, models={[model.label for model in summary.models]})"

    @property
    def chapters(self) -> pl.DataFrame:
        """Each chapter's period, and whether a model was trained on it."""
        return self._results.chapters

    @property
    def similarity(self) -> pl.DataFrame:
        """One row for each model and each pair of a gender word and an interest word in a sentence."""
        return self._results.similarity

    @property
    def prediction(self) -> pl.DataFrame:
        """One row for each model and each pair of a masked gender word and an interest word near it."""
        return self._results.prediction

    @property
    def word2vec(self) -> pl.DataFrame:
        """One row for each run of the baseline and each interest word."""
        return self._results.word2vec

    @property
    def findings(self) -> pl.DataFrame:
        """One row for each comparison of two means."""
        return self._results.findings

    @property
    def heads(self) -> pl.DataFrame:
        """The comparisons of attention, for each head of each layer."""
        return self._results.heads

    @property
    def settings(self) -> dict[str, Any]:
        return asdict(self._results.summary.settings)

    def save(self, folder: PathLike) -> None:
        """Write the report and the tables to a new or empty folder, or over an earlier probe."""
        from evenhand.report.probe_page import write_probe_report

        summary = TypeAdapter(ProbeSummary).dump_python(self._results.summary, mode="json")
        with folders.writing(Path(folder), KIND, summary) as staging:
            for name in _TABLES:
                saved_audit.write_table(staging, name, getattr(self._results, name))
            write_probe_report(self._results, staging)


def finetune(
    paths: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    model: PathLike = DEFAULT_MODEL,
    **settings: Any,
) -> FineTuning:
    """Fine-tune a masked language model on a text, and save it in `output`. A stopped run resumes.

    `settings` are `epochs`, `learning_rate`, `batch_size`, `block_size`, `eval_steps` and `seed`, and
    `text_columns`, `include` and `config` as for `audit`.
    """
    return run_finetune(listed(paths), Path(output), os.fspath(model), settings, _ON_STDERR)


def probe(
    paths: PathLike | Iterable[PathLike],
    output: PathLike | None = None,
    *,
    models: PathLike | Iterable[PathLike] = DEFAULT_MODEL,
    words: word_lists.Words | None = None,
    periods: dating.Periods | None = None,
    **settings: Any,
) -> Probe:
    """Run Lam and Zhang's studies. With `output`, the result is saved there and a stopped run resumes.

    A folder that `finetune` wrote brings the model that it came from. `words` maps categories to their
    words and `periods` maps chapters to years; either may be a file. `settings` are `window`,
    `max_distance`, `sample`, `controls`, `bootstraps`, `fp32` and `seed`, and `text_columns`, `include`
    and `config` as for `audit`.
    """
    folder = None if output is None else Path(output)
    overrides = dating.read_overrides(periods)
    return Probe(run_probe(listed(paths), folder, listed(models), words, overrides, settings, _ON_STDERR))


def load_probe(folder: PathLike) -> Probe:
    summary = saved_audit.read_summary(Path(folder), KIND, ProbeSummary)
    return Probe(ProbeResults(summary, *(saved_audit.read_table(Path(folder), name) for name in _TABLES)))


def run_finetune(
    paths: list[str], output: Path, model: str, choices: Mapping[str, Any], watcher: Watcher
) -> FineTuning:
    settings = _checked(TrainingSettings, choices)
    _require_extra()
    from evenhand.workflows.probes import finetuning, models

    with folders.working(output, finetuning.KIND) as work:
        text = _read(paths, choices, watcher)
        with folders.explained(output):
            return finetuning.run(text, models.find(model), settings, output, work, watcher)


def run_probe(
    paths: list[str],
    output: Path | None,
    models: list[str],
    words: word_lists.Words | None,
    overrides: Mapping[str, str],
    choices: Mapping[str, Any],
    watcher: Watcher,
) -> ProbeResults:
    settings, lists = _checked(ProbeSettings, choices), word_lists.load(words)
    _require_extra()
    from evenhand.workflows.probes import lineup
    from evenhand.workflows.probes import run as pipeline

    with _kept_work(output) as kept:
        text = _read(paths, choices, watcher, settings.window * _CHARACTERS_A_TOKEN)
        chosen = lineup.assemble(models or [DEFAULT_MODEL])
        results = pipeline.probe(text, chosen, lists, overrides, settings, kept, watcher)
        if output:
            watcher.progress("Writing the report", 0, None)
            Probe(results).save(output)
    return results


def _require_extra() -> None:
    try:
        for package in ("torch", "transformers", "accelerate", "gensim"):
            import_module(package)
    except ImportError as error:
        raise EvenhandError(
            f"finetune and probe need the extra evenhand[bert] ({error}). "
            "In Evenhand's folder, run: .venv/bin/pip install -e '.[bert]'"
        ) from error


@contextmanager
def _kept_work(output: Path | None) -> Iterator[Kept]:
    folder = folders.working(output, KIND) if output else tempfile.TemporaryDirectory()
    with folder as work, open_kept(Path(work)) as kept:
        yield kept


def _read(
    paths: list[str], choices: Mapping[str, Any], watcher: Watcher, shortest_part: int = 1
) -> corpus.Corpus:
    from evenhand.reading import read

    watcher.progress("Reading", 0, None)
    settings = load_settings(**{name: choices.get(name) for name in _OF_READING})
    items = read([Path(path) for path in paths], settings)
    others = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
    text = corpus.gather(Path(paths[0]).resolve().name + others, items, shortest_part)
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
