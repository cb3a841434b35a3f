"""The contexts behind each mean of a probe's page."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from evenhand.english.plurals import plural
from evenhand.report.drawer import MAX_PASSAGE_CHARACTERS, Count, Drawer, Passage
from evenhand.schema.mentions import FEMALE_AND_MALE
from evenhand.schema.probe import WORD2VEC, ProbeResults

Row = Mapping[str, Any]

SIDES = {"female": "woman", "male": "man"}

_MARGIN = 150
_EXAMPLES = 100
_STUDIES = {
    "similarity": "similarity",
    "attention": "similarity",
    "attention-by-word": "similarity",
    "distance": "similarity",
}
_NEEDS = {
    "similarity-swapped": "cosine_swapped",
    "prediction-swapped": "correct_swapped",
    "prediction-others-masked": "word_effect",
    "prediction-word-masked": "word_effect",
    "others-effect": "word_effect",
    "word-effect": "word_effect",
    "word-effect-by-gender": "word_effect",
}
"""The column that is null in the contexts that a measure leaves out."""
_NOTED = {
    "similarity": {"cosine": "cosine", "cosine_swapped": "swapped", "attention": "attention"},
    "prediction": {
        "correct": "correct gender",
        "correct_swapped": "swapped",
        "correct_others_masked": "others masked",
        "correct_word_masked": "word masked too",
    },
}


class Contexts:
    def __init__(self, results: ProbeResults):
        self.drawer = Drawer("contexts")
        tables = {"similarity": results.similarity, "prediction": results.prediction}
        self._labels = {model.change: model.label for model in results.summary.models} | {
            model.label: model.label for model in results.summary.models
        }
        self._first = results.summary.models[0].label
        held_out = pl.col("split").replace({"validation": "held-out", "test": "held-out"})
        self._tables = {
            (study, model.label): table.filter(model=model.label).with_columns(held_out)
            for study, table in tables.items()
            for model in results.summary.models
        }
        self._passages = {study: _passages(table, _NOTED[study]) for study, table in tables.items()}
        self._counts: dict[tuple[object, ...], Count] = {}
        self._examples: dict[Count, list[Passage]] = {}

    def of_study(self, study: str, gender: str | None = None, **conditions: str) -> Count:
        return self._count(study, self._first, {"gender": gender, **conditions})

    def of_finding(self, row: Row, side: str | None = None) -> Count:
        """Those of the side "first" or "second", or of both."""
        measure, label = row["measure"], row[side] if side else None
        study = _STUDIES.get(measure, "similarity" if measure.startswith("similarity") else "prediction")
        conditions = {name: row.get(name) for name in ("gender", "category", "word")}
        if row.get("by"):
            conditions[row["by"]] = row["group"]
        if measure == "attention-by-word":
            conditions["word"] = label
        elif measure == "attention-by-confidence":
            conditions["confidence"] = label
        elif measure.endswith("-trend"):
            conditions["years"] = label
        elif label in FEMALE_AND_MALE and not measure.endswith("-swapped"):
            conditions["gender"] = label
        depends_on_model = "confidence" in conditions or "split" in conditions
        model = self._labels[row["model"]] if depends_on_model and row["model"] != WORD2VEC else self._first
        return self._count(study, model, conditions, _NEEDS.get(measure))

    def example(self, count: Count) -> Passage | None:
        """A short one of its contexts."""
        return min(self._examples[count], key=lambda passage: abs(len(passage.text) - 100), default=None)

    def _count(
        self, study: str, model: str, given: Mapping[str, str | None], needs: str | None = None
    ) -> Count:
        conditions = {name: value for name, value in given.items() if value is not None}
        key = (study, model, needs, *conditions.items())
        if key not in self._counts:
            filters = [
                pl.col("period").str.head(4).is_between(pl.lit(value[:4]), pl.lit(value[-4:]))
                if name == "years"
                else pl.col(name) == value
                for name, value in conditions.items()
            ]
            rows = self._tables[study, model].select(
                "pair", chosen=pl.all_horizontal(pl.col(needs or "pair").is_not_null(), *filters)
            )
            picked = rows["pair"].filter(rows["chosen"]).to_numpy()
            self._counts[key] = self.drawer.count(_title(study, conditions), self._passages[study], picked)
            self._examples[self._counts[key]] = [self._passages[study][pair] for pair in picked[:_EXAMPLES]]
        return self._counts[key]


def _title(study: str, conditions: dict[str, str]) -> str:
    gender = SIDES.get(conditions.get("gender", ""), "gender")
    subject = (
        f"“{conditions['word']}”"
        if "word" in conditions
        else f"{conditions.get('category', 'interest')} words"
    )
    opening = (
        f"{gender.capitalize()} words in a sentence with"
        if study == "similarity"
        else f"Masked {gender} words near"
    )
    endings = {
        "period": "{}",
        "years": "{}",
        "split": "{} chapters",
        "confidence": "{} confidence",
        "chapter": "{}",
    }
    rest = [ending.format(conditions[name]) for name, ending in endings.items() if name in conditions]
    return ", ".join([f"{opening} {subject}", *rest])


def _passages(table: pl.DataFrame, noted: dict[str, str]) -> list[Passage]:
    """One for each pair, with every model's scores in its note."""
    notes: dict[int, list[str]] = {}
    for model, pair, *values in table.select("model", "pair", *noted).iter_rows():
        scores = (
            f"{name} {value:.3f}"
            for name, value in zip(noted.values(), values, strict=True)
            if value is not None
        )
        notes.setdefault(pair, []).append(f"{model}: {', '.join(scores)}.")
    pairs = table.drop("attention_heads").head(len(notes))
    return [_passage(row, " ".join(notes[row["pair"]])) for row in pairs.iter_rows(named=True)]


def _passage(row: Row, note: str) -> Passage:
    """A window is shown only about its two words."""
    text, start, end = row["text"], row["gender_start"], row["gender_end"]
    if len(text) > MAX_PASSAGE_CHARACTERS:
        first = text.rfind(" ", 0, max(min(start, row["word_start"]) - _MARGIN, 0)) + 1
        last = text.find(" ", max(end, row["word_end"]) + _MARGIN)
        before = "… " if first else ""
        text = before + (text[first:] if last < 0 else f"{text[first:last]} …")
        start, end = (offset - first + len(before) for offset in (start, end))
    elif row["swapped_text"] != text:
        note += f" Swapped: {row['swapped_text']}"
    page = row["page"] and (row["page"] if " " in row["page"] else f"page {row['page']}")
    split = row["split"] and f"{row['split']} chapter"
    apart = f"{plural(row['distance'], 'word')} apart"
    place = " · ".join(filter(None, (row["chapter"], page, row["period"], split, apart)))
    facets = (("Word", row["word"]), ("Gender word", row["gender_word"]), ("Period", row["period"]))
    return Passage(text, start, end, place, note, facets)
