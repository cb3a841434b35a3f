"""The models of a probe: those asked for, and beside each fine-tuned one the model that it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from evenhand.schema.errors import EvenhandError
from evenhand.schema.probe import WORD2VEC, ProbedModel
from evenhand.schema.probe_training import FineTuning
from evenhand.storage import folders, stored
from evenhand.workflows.probes import splits
from evenhand.workflows.probes.corpus import Chapter
from evenhand.workflows.probes.models import Source, find


@dataclass(frozen=True)
class Lineup:
    models: list[ProbedModel]
    sources: dict[str, Source]
    """By label."""
    notes: list[str]

    def splits(self, model: ProbedModel, chapters: Sequence[Chapter]) -> Sequence[str | None]:
        """A pretrained model takes the split of its fine-tuned copy, so that the two can be compared."""
        copies = (other for other in self.models if other.baseline == model.label)
        trained = next((its for its in (model, *copies) if its.training), None)
        if trained is None:
            return [None] * len(chapters)
        return splits.recognise(
            chapters, stored.read_table(Path(trained.name), splits.TABLE, stored.Layout({"split": pl.String}))
        )


def assemble(names: Sequence[str]) -> Lineup:
    """A model whose origin is not on record is compared with the first of the others that has none."""
    given = [find(name) for name in names]
    sources: dict[str, Source] = {}
    origins = {}
    notes = []
    for source in given:
        if training := _training(source):
            try:
                origin = find(training.base_model)
                origins[source.identity] = sources.setdefault(origin.identity, origin).identity
            except EvenhandError as error:
                notes.append(
                    f"{source.name} came from a model that is not at hand; name it with --model. {error}"
                )
        sources.setdefault(source.identity, source)
    labels = _labels(sources)
    probed = {
        key: ProbedModel(labels[key], source.name, None, _training(source)) for key, source in sources.items()
    }
    first = next((key for key, model in probed.items() if not model.training), None)
    lineup = [
        replace(model, baseline=labels[baseline])
        if (baseline := origins.get(key, first)) and baseline != key
        else model
        for key, model in probed.items()
    ]
    notes += [
        f"{model.label} has no record of fine-tuning. The rows on fine-tuning show it minus "
        f"{model.baseline}, which means little unless it was trained from that model."
        for model in lineup
        if model.baseline and not model.training
    ]
    lineup.sort(key=lambda model: model.baseline is not None)
    return Lineup(lineup, {labels[key]: source for key, source in sources.items()}, notes)


def _training(source: Source) -> FineTuning | None:
    folder = Path(source.name)
    return stored.read_summary(folder, "model", FineTuning) if (folder / folders.SUMMARY).is_file() else None


def _labels(sources: dict[str, Source]) -> dict[str, str]:
    """The last part of the name, unless that would be ambiguous."""
    short = [WORD2VEC, *(Path(source.name).name for source in sources.values())]
    return {
        key: name if short.count(name := Path(source.name).name) == 1 else source.name
        for key, source in sources.items()
    }
