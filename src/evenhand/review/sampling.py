"""A random sample of mentions to check by eye, and the accuracy that the filled sheet shows."""

import csv
import random
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from evenhand.review.cells import Rows, offset, protect, spelled, unprotect
from evenhand.review.matching import plain
from evenhand.schema.audit import Results
from evenhand.schema.chunks import streamed
from evenhand.schema.errors import EvenhandError
from evenhand.schema.mentions import GENDERS, KNOWN_GENDERS
from evenhand.schema.places import in_section
from evenhand.stats import inference

SAMPLE_HEADERS = ("correct", "label", "mention", "start")

_COLUMNS = ("correct", "label", "mention", "name", "passage", "evidence", "page", "document", "start", "note")
_YES = {"yes", "y", "true", "1", "right", "correct", "ok", "✓", "✔"}
_NO = {"no", "n", "false", "0", "wrong", "incorrect", "✗", "✘"}
_CHARACTERS_AROUND = 300
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Accuracy:
    """How many of the checked mentions with these labels were right."""

    labels: str
    right: int
    checked: int
    interval: tuple[float, float]
    """Wilson's 95% interval, which holds because mentions were drawn one by one and not by person."""


def write_sample(results: Results, path: Path, size: int, seed: int) -> int:
    """Rows are in random order, so a sheet filled from the top is a fair sample wherever it stops."""
    if size < 1:
        raise EvenhandError(f"a sample cannot have {size} mentions. Give a --size of 1 or more.")
    if path.suffix.lower() != ".csv":
        raise EvenhandError(f"{path}: the sheet is written as CSV. Give a name that ends in .csv.")
    is_counted = pl.lit(results.settings.animals) | ~pl.col("animal")
    counted = streamed(results.mentions.select(is_counted)).to_series().arg_true()
    if counted.is_empty():
        raise EvenhandError("this audit found no people, so there is nothing to sample.")
    chosen = counted.gather(random.Random(seed).sample(range(len(counted)), min(size, len(counted))))
    drawn = {
        mention["row"]: _row(mention, chunk.texts[mention["document"]])
        for chunk, found in results.tables.with_rows("mentions", chosen)
        for mention in found.with_columns(in_section(found, chunk.sections, "page")).iter_rows(named=True)
    }
    rows = [drawn[number] for number in chosen]
    try:
        with path.open("x", encoding="utf-8-sig", newline="") as file:
            sheet = csv.DictWriter(file, _COLUMNS)
            sheet.writeheader()
            sheet.writerows(rows)
    except FileExistsError as error:
        raise EvenhandError(
            f"{path} exists and may hold answers. Delete it, or name another with -o."
        ) from error
    except OSError as error:
        raise EvenhandError(f"cannot write {path}: {error.strerror}. Name another file with -o.") from error
    return len(rows)


def score_sample(results: Results, rows: Rows, file: str) -> tuple[list[Accuracy], int]:
    """Accuracy of all labels, of the gendered ones and of each; and how many rows have no answer."""
    rows = list(rows)
    starts = pl.Series([offset(row["start"]) for _, row in rows], dtype=pl.String)
    there = results.original_mentions.select(pl.col("start").cast(pl.String), "text").filter(
        pl.col("start").is_in(starts.implode())
    )
    known = {(start, plain(_one_line(text))) for start, text in streamed(there.unique()).iter_rows()}
    answers: dict[str, list[bool]] = defaultdict(list)
    seen: dict[tuple[str, str], int] = {}
    blank = 0
    for number, row in rows:
        if not row["correct"].strip():
            blank += 1
            continue
        where = f"{file}, row {number}"
        start, label = offset(row["start"]), spelled(row["label"], GENDERS)
        if label is None or (start, plain(unprotect(row["mention"]))) not in known:
            raise EvenhandError(
                f"{where}: this audit has no mention {row['mention']!r} with that start and label. "
                "Give the audit that the sheet was drawn from, and fill in only the correct column."
            )
        if (first := seen.setdefault((row.get("document", ""), str(start)), number)) != number:
            raise EvenhandError(f"{where}: the same mention as row {first}. Keep one of the two.")
        answers[label].append(_is_right(row["correct"], label, where))
    if not answers:
        raise EvenhandError(f"{file}: no row has an answer. Write yes or no in the correct column.")
    groups = {"all": GENDERS, "gendered": KNOWN_GENDERS} | {label: (label,) for label in GENDERS}
    pooled = {
        name: [answer for label in labels for answer in answers[label]] for name, labels in groups.items()
    }
    return [_accuracy(name, marks) for name, marks in pooled.items() if marks], blank


def _row(mention: dict[str, Any], text: str) -> dict[str, str]:
    start, end = mention["start"], mention["end"]
    # A pronoun can only be judged beside the sentences before it.
    first = max(0, start - _CHARACTERS_AROUND)
    before = re.sub(r"^\S*\s*", "… ", text[first:start], count=1) if first else text[:start]
    after = text[end : min(mention["sentence_end"], end + _CHARACTERS_AROUND)]
    cells = {
        "label": mention["gender"],
        "mention": mention["text"],
        "name": mention["name"],
        "passage": re.sub(r"\n\s*\n", " ¶ ", f"{before}[[{mention['text']}]]{after}"),
        "evidence": f"{mention['evidence']}: {mention['cue']}" if mention["cue"] else mention["evidence"],
        "page": mention["page"],
        "document": mention["document"],
        "start": str(start),
    }
    return {column: protect(_one_line(cell or "")) for column, cell in cells.items()}


def _one_line(text: str) -> str:
    """Without control characters, which a terminal that shows the sheet would obey."""
    return " ".join(_CONTROL.sub(" ", text).split())


def _is_right(answer: str, label: str, where: str) -> bool:
    typed = answer.strip().rstrip(".").casefold()
    if typed in _YES | _NO:
        return typed in _YES
    if truth := spelled(answer, (*GENDERS, "not-a-person")):
        return truth == label
    raise EvenhandError(f"{where}: correct cannot be {answer!r}. Write yes or no, or leave it empty.")


def _accuracy(labels: str, marks: list[bool]) -> Accuracy:
    return Accuracy(labels, sum(marks), len(marks), inference.wilson_interval(sum(marks), len(marks)))
