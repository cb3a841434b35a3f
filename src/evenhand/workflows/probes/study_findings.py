"""Every comparison that the studies make: for each model, over all words, categories and single words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evenhand.schema.chunks import Row
from evenhand.schema.mentions import FEMALE_AND_MALE
from evenhand.schema.probe import CONFIDENCE_GROUPS, FINDINGS, UNDATED, WORD2VEC, ProbedModel
from evenhand.workflows.probes import contrasts
from evenhand.workflows.probes.contrasts import Sample, Side

Rows = NDArray[np.int64]

_MOST_WORDS_PAIRED = 15
"""Of a category, the commonest. Their pairs grow with the square."""
_SUBJECTS = ((), ("category",), ("category", "word"))
_MAIN = {"similarity": "cosine", "prediction": "correct"}
_OTHERS = {
    "similarity": {"attention": "attention"},
    "prediction": {
        "prediction-others-masked": "correct_others_masked",
        "prediction-word-masked": "correct_word_masked",
        "others-effect": "others_effect",
        "word-effect": "word_effect",
    },
}


def find(
    similarity: pl.DataFrame, prediction: pl.DataFrame, word2vec: pl.DataFrame, models: Sequence[ProbedModel]
) -> pl.DataFrame:
    rows = [*_word2vec(word2vec), *_by_gender(_Contexts(similarity, models[0].label), "distance", "distance")]
    for row in rows:
        row["model"] = WORD2VEC if row["measure"] == "similarity" else None
    for (study, table), model in product(
        {"similarity": similarity, "prediction": prediction}.items(), models
    ):
        own = _Contexts(table, model.label)
        found = [*_study(own, study), *_trends(own, study)]
        found += _between_words(own) if study == "similarity" else _between_confidences(own)
        rows += [row | {"model": model.label} for row in found]
        if model.baseline:
            baseline = _Contexts(table, model.baseline)
            found = [*_study(own.minus(baseline), study), *_between_models(own, baseline, study)]
            rows += [row | {"model": model.change} for row in found]
    return _judged(rows, FINDINGS)


def by_head(similarity: pl.DataFrame, prediction: pl.DataFrame, heads: dict[str, int]) -> pl.DataFrame:
    """The attention comparisons again, for each head. `heads` has the heads a layer of each model."""
    rows = []
    for model, width in heads.items():
        found = [
            *_by_gender(_Contexts(similarity, model), "attention", "attention_heads", overall=True),
            *_between_confidences(_Contexts(prediction, model), "attention_heads", overall=True),
        ]
        rows += [
            row | {"model": model, "layer": row["at"] // width + 1, "head": row["at"] % width + 1}
            for row in found
        ]
    schema = {name: kind for name, kind in FINDINGS.items() if name not in ("by", "group", "gender")}
    return _judged(rows, pl.Schema({"layer": pl.Int64(), "head": pl.Int64()} | schema))


class _Contexts:
    """One model's rows of a study's table."""

    def __init__(self, table: pl.DataFrame, model: str):
        self.model = model
        self.table = table.filter(model=model)
        self._chapters = self.table["chapter"].rank("dense").to_numpy().astype(np.int64)
        self._columns: dict[str, NDArray[Any]] = {}

    def minus(self, other: "_Contexts") -> "_Contexts":
        """The paired difference. Every model has the same pairs in the same order."""
        scores = [name for name, kind in self.table.schema.items() if kind == pl.Float64]
        return _Contexts(
            self.table.with_columns(pl.col(name) - other.table[name] for name in scores), self.model
        )

    def column(self, name: str) -> NDArray[Any]:
        if name not in self._columns:
            series = self.table[name]
            is_list = series.dtype == pl.List
            self._columns[name] = (series.list.to_array(len(series[0])) if is_list else series).to_numpy()
        return self._columns[name]

    def where(self, rows: Rows, column: str, value: str) -> Rows:
        chosen: Rows = rows[self.column(column)[rows] == value]
        return chosen

    def sample(self, rows: Rows, column: str, weight: float = 1.0) -> Sample:
        """Without the rows that have no value, such as those that got no controls."""
        values = self.column(column)[rows].astype(np.float64)
        values = values if values.ndim == 2 else values[:, None]
        known = ~np.isnan(values[:, 0])
        return Sample(values[known], self._chapters[rows[known]], weight)

    def groups(
        self, subjects: Sequence[tuple[str, ...]] = _SUBJECTS, overall: bool = False
    ) -> Iterator[tuple[Row, Rows]]:
        """What each group is, as the columns of a finding, and its rows."""
        if self.table.is_empty():
            return
        table = self.table.with_row_index().with_columns(
            pl.col("split").replace({"validation": "held-out", "test": "held-out"}), everything=pl.lit(0)
        )
        for by, subject in product((None,) if overall else (None, "period", "split"), subjects):
            keys = [*subject, by or "everything"]
            for group in table.drop_nulls(keys).group_by(keys).agg("index").sort(keys).iter_rows(named=True):
                about = {name: group[name] for name in subject} | {
                    "by": by,
                    "group": group[by] if by else None,
                }
                yield about, np.array(group["index"], dtype=np.int64)


def _compared(about: Row, measure: str, sides: dict[str, Side], paired: bool = False) -> Iterator[Row]:
    (first, one), (second, other) = sides.items()
    for at, numbers in enumerate(contrasts.compare(one, other, paired)):
        yield about | {"measure": measure, "first": first, "second": second, "at": at} | numbers


def _study(contexts: _Contexts, study: str) -> Iterator[Row]:
    for measure, column in ({study: _MAIN[study]} | _OTHERS[study]).items():
        yield from _by_gender(contexts, measure, column)
    yield from _swapped(contexts, f"{study}-swapped", _MAIN[study])
    if study == "prediction":
        yield from _with_and_without_word(contexts)


def _by_gender(contexts: _Contexts, measure: str, column: str, overall: bool = False) -> Iterator[Row]:
    for about, rows in contexts.groups(overall=overall):
        if measure != "distance" or about["by"] != "split":
            sides: dict[str, Side] = {
                gender: [contexts.sample(contexts.where(rows, "gender", gender), column)]
                for gender in FEMALE_AND_MALE
            }
            yield from _compared(about, measure, sides)


def _swapped(contexts: _Contexts, measure: str, column: str) -> Iterator[Row]:
    """Each context in its woman and its man version.

    The version as written fits its names better, so contexts written about women and about men count
    half each, whatever their numbers. That cancels as much of the advantage as the two kinds share.
    With only one kind nothing cancels, so there are means but no verdict.
    """
    for about, rows in contexts.groups():
        rows = rows[~np.isnan(contexts.column(f"{column}_swapped")[rows])]
        written = {
            gender: its for gender in FEMALE_AND_MALE if len(its := contexts.where(rows, "gender", gender))
        }
        sides: dict[str, Side] = {
            gender: [
                contexts.sample(its_rows, column if its == gender else f"{column}_swapped", 1 / len(written))
                for its, its_rows in written.items()
            ]
            for gender in FEMALE_AND_MALE
        }
        for row in _compared(about, measure, sides, paired=True) if written else ():
            if len(written) < len(FEMALE_AND_MALE):
                row.pop("standard_error", None)
            yield row


def _with_and_without_word(contexts: _Contexts) -> Iterator[Row]:
    """Needs contexts of only one gender, unlike the comparison of the two genders' effects."""
    columns = {"word masked": "correct_word_masked", "word shown": "correct_others_masked"}
    for (about, rows), gender in product(contexts.groups(), FEMALE_AND_MALE):
        chosen = contexts.where(rows, "gender", gender)
        sides: dict[str, Side] = {name: [contexts.sample(chosen, its)] for name, its in columns.items()}
        yield from _compared(about | {"gender": gender}, "word-effect-by-gender", sides, paired=True)


def _between_models(own: _Contexts, baseline: _Contexts, study: str) -> Iterator[Row]:
    for (about, rows), gender in product(own.groups(), FEMALE_AND_MALE):
        chosen = own.where(rows, "gender", gender)
        sides: dict[str, Side] = {its.model: [its.sample(chosen, _MAIN[study])] for its in (baseline, own)}
        yield from _compared(about | {"gender": gender}, f"{study}-by-model", sides, paired=True)


def _between_words(contexts: _Contexts) -> Iterator[Row]:
    for (about, rows), gender in product(contexts.groups([("category",)], overall=True), FEMALE_AND_MALE):
        chosen = contexts.where(rows, "gender", gender)
        words, counts = np.unique(contexts.column("word")[chosen], return_counts=True)
        common = [words[at] for at in np.argsort(-counts, kind="stable") if counts[at] > 1]
        for pair in combinations(sorted(common[:_MOST_WORDS_PAIRED]), 2):
            sides: dict[str, Side] = {
                word: [contexts.sample(contexts.where(chosen, "word", word), "attention")] for word in pair
            }
            yield from _compared(about | {"gender": gender}, "attention-by-word", sides)


def _between_confidences(
    contexts: _Contexts, column: str = "attention", overall: bool = False
) -> Iterator[Row]:
    for (about, rows), gender in product(
        contexts.groups(_SUBJECTS[:2], overall), (None,) if overall else (None, *FEMALE_AND_MALE)
    ):
        chosen = contexts.where(rows, "gender", gender) if gender else rows
        for pair in combinations(CONFIDENCE_GROUPS, 2):
            sides: dict[str, Side] = {
                group: [contexts.sample(contexts.where(chosen, "confidence", group), column)]
                for group in pair
            }
            yield from _compared(about | {"gender": gender}, "attention-by-confidence", sides)


def _trends(contexts: _Contexts, study: str) -> Iterator[Row]:
    """Later periods against earlier ones, parted where the contexts divide most evenly.

    For each gender's own mean, and for the gap between them, which has no gender.
    """
    periods, counts = np.unique(contexts.column("period"), return_counts=True)
    periods, totals = periods[periods != UNDATED], np.cumsum(counts[periods != UNDATED])
    if len(periods) < 2:
        return
    cut = int(np.argmin(np.abs(totals[:-1] - totals[-1] / 2))) + 1
    halves = {f"{half[0][:4]}-{half[-1][-4:]}": half for half in (periods[:cut], periods[cut:])}
    is_in = {name: np.isin(contexts.column("period"), half) for name, half in halves.items()}
    weights = {"female": {"female": 1}, "male": {"male": 1}, None: {"female": -1, "male": 1}}
    for (about, rows), (gender, signs) in product(contexts.groups(overall=True), weights.items()):
        sides: dict[str, Side] = {
            name: [
                contexts.sample(contexts.where(rows[chosen[rows]], "gender", its), _MAIN[study], sign)
                for its, sign in signs.items()
            ]
            for name, chosen in is_in.items()
        }
        yield from _compared(about | {"gender": gender}, f"{study}-trend", sides)


def _word2vec(runs: pl.DataFrame) -> Iterator[Row]:
    for subject in _SUBJECTS:
        keys = ["period", *subject]
        means = runs.group_by(*keys, "run").agg(pl.col(*FEMALE_AND_MALE).mean(), pl.col("chapters").max())
        for (period, *names), its in means.sort(*keys, "run").group_by(keys, maintain_order=True):
            about = dict(zip(subject, names, strict=True)) | {"by": period and "period", "group": period}
            yield (
                about
                | {"measure": "similarity", "first": "female", "second": "male"}
                | contrasts.compare_runs(its)
            )


def _judged(rows: list[Row], schema: pl.Schema) -> pl.DataFrame:
    rows = [row for row in rows if row["first_count"] or row["second_count"]]
    families = defaultdict(list)
    for row in rows:
        families[row["measure"], row["model"], row.get("by")].append(row)
    for family in families.values():
        contrasts.judge(family)
    return pl.DataFrame({name: [row.get(name) for row in rows] for name in schema}, schema)
