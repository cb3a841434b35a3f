"""A probe's plain answer: its clearest results as sentences, each with a context, and where it found none."""

from collections import defaultdict
from dataclasses import dataclass

from evenhand.report.drawer import Count, Passage
from evenhand.report.filters import sentence_case
from evenhand.report.probe_contexts import SIDES, Contexts, Row
from evenhand.schema.probe import NO_DIFFERENCE, TOO_FEW, ProbeResults

MOST_CLEAR = 500
"""Rows listed for one measure."""
_MOST_LINES = 5

NAMES = {
    "similarity": "Similarity",
    "similarity-swapped": "Similarity with genders swapped",
    "prediction": "Prediction",
    "prediction-swapped": "Prediction with genders swapped",
    "word-effect": "The interest word's effect",
    "distance": "Distance in words",
    "attention": "Attention",
    "others-effect": "What the other gender words gave away",
    "prediction-others-masked": "Prediction with the other gender words masked",
    "prediction-word-masked": "Prediction with the interest word masked too",
    "word-effect-by-gender": "The interest word's effect on each gender",
    "similarity-by-model": "Similarity before and after fine-tuning",
    "prediction-by-model": "Prediction before and after fine-tuning",
    "attention-by-word": "Attention, one word against another",
    "attention-by-confidence": "Attention, by the model's confidence",
    "similarity-trend": "Similarity in earlier and later periods",
    "prediction-trend": "Prediction in earlier and later periods",
}
_SENTENCES = {
    "similarity": "the model reads {words} as more like {more} words than {less} words",
    "similarity-swapped": "even in the same sentences with genders swapped, the model reads {words} as more "
    "like {more} words",
    "prediction": "near {words}, the model guesses a hidden {more} word more surely than a {less} word",
    "word-effect": "seeing {words} pulls the model's guess toward a {more} word",
    "distance": "in this text, {words} stand nearer to {more} words than to {less} words",
}
_OF_FINE_TUNING = {
    "similarity": "training on this text moved {words} toward {more} words",
    "prediction": "training on this text made {more} words easier to guess near {words}, "
    "compared with {less} words",
}


@dataclass(frozen=True)
class Line:
    statement: str
    row: Row
    contexts: Count
    example: Passage | None


class Answer:
    def __init__(self, results: ProbeResults, contexts: Contexts) -> None:
        self._contexts = contexts
        self._changes = [model.change for model in results.summary.models if model.baseline]
        rows = results.findings.sort("p_value", nulls_last=True, maintain_order=True).rows(named=True)
        self.clear: dict[str, list[Row]] = defaultdict(list)
        """Every clear result, by measure, the clearest first."""
        for row in rows:
            if row["verdict"] not in (TOO_FEW, NO_DIFFERENCE):
                self.clear[row["measure"]].append(row)
        whole = [row for row in rows if not row["by"] and self._sentence(row)]
        self.lines = [self._line(row) for row in _varied([row for row in whole if _leans(row)])]
        self.even = _even([row for row in whole if not row["word"]])

    def _sentence(self, row: Row) -> str | None:
        return (_OF_FINE_TUNING if row["model"] in self._changes else _SENTENCES).get(row["measure"])

    def _line(self, row: Row) -> Line:
        is_female = row["verdict"] == "leans female"
        more, less = list(SIDES.values())[:: 1 if is_female else -1]
        statement = (self._sentence(row) or "").format(words=_words(row), more=more, less=less)
        side = "first" if is_female else "second"
        contexts = self._contexts.of_finding(row, side)
        return Line(f"{sentence_case(statement)}.", row, contexts, self._contexts.example(contexts))


def _leans(row: Row) -> bool:
    return bool(row["verdict"].startswith("leans"))


def _words(row: Row) -> str:
    return f"uses of “{row['word']}”" if row["word"] else f"{row['category'] or 'the interest'} words"


def _varied(rows: list[Row]) -> list[Row]:
    """Categories before single words, and one result of each study before a second of any."""
    seen: dict[tuple[str, bool], int] = defaultdict(int)
    ranks: dict[tuple[object, ...], tuple[tuple[bool, int], Row]] = {}
    for row in sorted(rows, key=lambda row: (bool(row["word"]), not row["category"])):
        study = row["measure"], " minus " in (row["model"] or "")
        # Two models that agree make one statement.
        if (said := (*study, row["category"], row["word"], row["verdict"])) not in ranks:
            ranks[said] = (bool(row["word"]), seen[study]), row
            seen[study] += 1
    return [row for _, row in sorted(ranks.values(), key=lambda pair: pair[0])[:_MOST_LINES]]


def _even(rows: list[Row]) -> list[str]:
    """The categories that were tested and that no model found to lean, by measure."""
    verdicts: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for row in rows:
        if row["category"]:
            verdicts[row["measure"]][row["category"]].add(row["verdict"])
    even = {
        measure: sorted(
            name for name, found in verdicts[measure].items() if found - {TOO_FEW} == {NO_DIFFERENCE}
        )
        for measure in _SENTENCES
    }
    return [f"{NAMES[measure].lower()} ({', '.join(names)})" for measure, names in even.items() if names]
