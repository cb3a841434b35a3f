"""Reads every training source into one form: a text with marked references."""

import json
import random
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

import spacy

from evenhand.english import lexicon
from evenhand.english.assets import locate_parser
from training import readers

PASSAGES = Path(__file__).parent / "passages"
MARKUP = re.compile(r"\[([^\[\]|]+)\|(\d+)([nag]*)\]")
TUNING_EVERY = 10
# The corpora mark these as people; a tally of people does not.
COLLECTIVES = re.compile(
    r"famil(y|ies)|crowds?|groups?|company|party|staff|class|population|world|house|household|crew|team|"
    r"generations?|faculty|public|society|audience|army|some|none|all|many|most|rest|thousands|millions|"
    r"kind|sort|body|al\.|those|these|both|few|each|any|number|community|committee|government|race",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    kind: str
    person: str
    animal: bool | None = None
    generic: bool | None = None
    certain: bool = True
    """False for a guess by spaCy, which may be an antecedent but does not teach the tagger."""


@dataclass(frozen=True)
class Question:
    """GAP labels one pronoun and two names, and nothing else."""

    pronoun: int
    right: tuple[int, ...]
    wrong: tuple[int, ...]


@dataclass(frozen=True)
class Labelled:
    text: str
    marks: list[Mark]
    question: Question | None = None
    not_people: list[tuple[int, int]] = field(default_factory=list)
    """With a question, the only spans known to hold no person."""
    misses_conjuncts: bool = False
    """The source often marks "men and women" once, or not at all, where a tally counts both."""


def records(path, tuning=False):
    """Every tenth record is kept from training, so that choices are never made on the dev files."""
    lines = [line for line in path.read_text(encoding="utf-8").split("\n") if line]
    return [json.loads(line) for n, line in enumerate(lines) if (n % TUNING_EVERY == 0) == tuning]


def chains(path):
    for record in records(path):
        named = {m["person"] for m in record["mentions"] if m["kind"] == "name"}
        animal = False if "gum" in path.name else None  # LitBank counts some animals and does not say which
        marks = []
        for mention in record["mentions"]:
            start, end, person = mention["start"], mention["end"], mention["person"]
            word = record["text"][start:end]
            kind = "pronoun" if word.lower() in lexicon.pronouns() else mention["kind"]
            if kind == "pronoun" and word.lower() not in lexicon.pronouns():
                continue
            if not COLLECTIVES.fullmatch(word):
                generic = False if kind == "pronoun" and person in named else None
                marks.append(Mark(start, end, kind, person, animal, generic))
        yield Labelled(record["text"], marks, misses_conjuncts=True)


def school_readers(data):
    """In the cast, a is an animal, t a thing that talks, and g nobody in particular."""
    for record in (readers.labelled(data, record) for record in records(readers.LABELS)):
        marks = []
        for start, end, kind, person in record["mentions"]:
            flags = record["cast"][str(person)][1:]
            generic = "g" in flags if kind == "pronoun" else None
            marks.append(Mark(start, end, kind, str(person), "a" in flags or "t" in flags, generic))
        yield Labelled(record["text"], marks)


def passages(path):
    for line in path.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            yield passage(line)


def passage(line):
    """`[text|id]`, with n after the id for a noun, a for an animal and g for a generic pronoun."""
    line = re.sub(r" *¶ *", "\n\n", line)
    text, marks, position = "", [], 0
    for match in MARKUP.finditer(line):
        word, person, suffix = match.groups()
        text += line[position : match.start()]
        kind = "pronoun" if word.lower() in lexicon.pronouns() else "noun" if "n" in suffix else "name"
        generic = "g" in suffix if kind == "pronoun" else None
        marks.append(Mark(len(text), len(text) + len(word), kind, person, "a" in suffix, generic))
        text += word
        position = match.end()
    return Labelled(text + line[position:], marks)


def pages(count=900, words=150):
    """Unrelated passages run together, as on a textbook's page.

    Alone, the short ones teach that only short texts hold a generic pronoun, and the novels that
    whoever appears has appeared before.
    """
    rng = random.Random(0)
    files = {path.stem: list(passages(path)) for path in sorted(PASSAGES.glob("*.txt"))}
    weights = [{"generic": 5, "they": 1.5, "chapters": 0.2, "lessons": 0.7}.get(name, 1) for name in files]
    for _ in range(count):
        text, marks = "", []
        while len(text.split()) < words:
            item, shift = rng.choice(rng.choices(list(files.values()), weights)[0]), len(text)
            marks += [
                replace(m, start=m.start + shift, end=m.end + shift, person=f"{shift}:{m.person}")
                for m in item.marks
            ]
            text += item.text + ("\n\n" if rng.random() < 0.75 else " ")
        yield Labelled(text, marks)


def person_nouns(data):
    """Words that the fully labelled sources mark as a person most times that they occur."""
    sources = [*chains(data / "people/litbank-train.jsonl"), *chains(data / "people/gum-train.jsonl")]
    sources += [item for path in sorted(PASSAGES.glob("*.txt")) for item in passages(path)]
    marked = Counter(s.text[m.start : m.end].lower() for s in sources for m in s.marks if m.kind == "noun")
    seen = Counter(word for source in sources for word in re.findall(r"[a-z]+", source.text.lower()))
    return {word for word, count in marked.items() if count >= 0.5 * seen[word] > 0}


def gap(data, limit=None):
    """Fills in GAP's unlabelled people from spaCy's entities and a list of person nouns."""
    nouns = person_nouns(data)
    rows = records(data / "pronouns/gap-train.jsonl")[:limit]
    nlp = spacy.load(locate_parser(), enable=["tok2vec", "tagger", "ner"])
    for row, doc in zip(rows, nlp.pipe(row["text"] for row in rows), strict=True):
        candidates = row["candidates"]
        known = [doc.char_span(c["start"], c["end"], alignment_mode="expand") for c in candidates]
        known_words = {token.text for span in known for token in span if token.text[0].isupper()}
        sure = {token.i for span in known for token in span} | {t.i for t in doc if t.text in known_words}
        named, not_people = set(sure), []
        for entity in doc.ents:
            first_name = lexicon.first_name_gender(tuple(entity.text.lower().split())) != "unknown"
            if entity.label_ == "PERSON" or (
                first_name and entity.label_ in ("ORG", "GPE") and len(entity) == 1
            ):
                named |= {token.i for token in entity if token.tag_ != "POS"}
            elif not first_name and entity.label_ != "NORP" and not sure & {token.i for token in entity}:
                not_people.append((entity.start_char, entity.end_char))
        marks = _name_runs(doc, named, sure)
        for token in doc:
            span = (token.idx, token.idx + len(token))
            if any(mark.start <= token.idx < mark.end for mark in marks):
                continue
            if token.lower_ in lexicon.pronouns():
                certain = lexicon.pronouns()[token.lower_][0] != "unknown"
                marks.append(Mark(*span, "pronoun", f"p{token.i}", False, None, certain))
            elif token.tag_ in ("NN", "NNS") and (token.lower_ in nouns or lexicon.gendered_noun(token.text)):
                marks.append(Mark(*span, "noun", f"n{token.i}", certain=False))
            elif not token.tag_.startswith(("NN", "JJ")) and not token.is_title:
                not_people.append(span)
        right, wrong = ([c["start"] for c in candidates if c["same"] == same] for same in (True, False))
        question = Question(row["pronoun"]["start"], tuple(right), tuple(wrong))
        yield Labelled(row["text"], sorted(marks, key=lambda mark: mark.start), question, not_people)


def _name_runs(doc, named, sure):
    marks, end = [], 0
    for position in sorted(named):
        if position < end:
            continue
        start, previous_end, end = position, end, position
        while start > previous_end and doc[start - 1].is_title and lexicon.title_gender(doc[start - 1].text):
            start -= 1
        while end in named:
            end += 1
        span = doc[start:end]
        first_name = lexicon.first_name_gender(tuple(span.text.lower().split())) != "unknown"
        certain = bool(sure.intersection(range(start, end))) or (first_name and len(span) > 1)
        marks.append(Mark(span.start_char, span.end_char, "name", f"m{start}", False, None, certain))
    return marks
