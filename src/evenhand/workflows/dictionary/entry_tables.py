"""Turns senses and what was found in them into the tables of a dictionary audit."""

from collections.abc import Iterator, Mapping, Sequence

import polars as pl
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from evenhand.schema.dictionary import ENTRIES, PAIRS
from evenhand.workflows.dictionary.counterparts import Pair, Side
from evenhand.workflows.dictionary.defined_gender import Label
from evenhand.workflows.dictionary.markers import marked
from evenhand.workflows.dictionary.passages import LONGEST_DEFINITION
from evenhand.workflows.dictionary.persons import Person
from evenhand.workflows.dictionary.pronouns import Usage
from evenhand.workflows.dictionary.senses import Sense


def entries_table(
    senses: Sequence[Sense],
    people: Sequence[Person],
    labels: Mapping[Person, Label],
    usages: Mapping[Sense, Usage],
    keep_false_markers: bool,
) -> pl.DataFrame:
    columns = {
        "entry": [sense.entry(headword) for sense in senses for headword in sense.headwords],
        "sense": [sense.id for sense in senses for _ in sense.headwords],
        "headword": [headword for sense in senses for headword in sense.headwords],
        "part_of_speech": [sense.part_of_speech for sense in senses for _ in sense.headwords],
        "definition": [sense.definition for sense in senses for _ in sense.headwords],
    }
    every = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
    analyser = SentimentIntensityAnalyzer()
    rows = [
        row
        for person in people
        for row in _person_rows(
            person, labels.get(person), usages.get(person.sense), analyser, keep_false_markers
        )
    ]
    schema = {name: kind for name, kind in ENTRIES.items() if name == "entry" or name not in columns}
    joined = every.join(pl.DataFrame(rows, schema=schema), on="entry", how="left", maintain_order="left")
    return joined.with_columns(pl.col("is_person", "is_name").fill_null(False))


def _person_rows(
    person: Person,
    label: Label | None,
    usage: Usage | None,
    analyser: SentimentIntensityAnalyzer,
    keep_false_markers: bool,
) -> Iterator[dict[str, object]]:
    sense = person.sense
    root = person.root.heads[-1].word if person.root.heads else None
    cue = label.word if label else usage or root
    is_scored = label is not None and not person.is_name
    shared = {
        "is_person": True,
        "is_name": person.is_name,
        "root": root and root.lower,
        "gender": label.gender if label else "unknown" if person.is_name else "neutral",
        "evidence": label and label.evidence,
        "chain": list(label.chain) if label else [],
        "start": cue and cue.start,
        "end": cue and cue.end,
        "pronouns": usage.kind if usage and not label else None,
        "sentiment": analyser.polarity_scores(sense.definition[:LONGEST_DEFINITION])["compound"]
        if is_scored
        else None,
    }
    for headword in sense.headwords:
        mark = None if person.is_name else marked(headword, keep_false_markers)
        yield {"entry": sense.entry(headword), **shared, **(mark._asdict() if mark else {})}


def pairs_table(pairs: Sequence[Pair]) -> pl.DataFrame:
    rows = [(pair.kind, *_side_cells(pair.male), *_side_cells(pair.female)) for pair in pairs]
    return pl.DataFrame(rows, schema=PAIRS, orient="row")


def _side_cells(side: Side) -> tuple[object, ...]:
    sense = side.person.sense
    through = side.through[0] if side.through else None
    return sense.entry(side.headword), side.headword, sense.definition, len(sense.definition.split()), through
