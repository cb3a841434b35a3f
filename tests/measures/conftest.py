"""Tables as the people stage would give them, so that counting is tested apart from any model."""

import polars as pl
import pytest

from evenhand import measures
from evenhand.schema.audit import DOCUMENTS, SECTIONS
from evenhand.schema.chunks import Tables
from evenhand.schema.mention_columns import FLAGS, MENTIONS, TURNS
from evenhand.schema.mentions import Mention
from evenhand.schema.settings import Settings
from evenhand.storage.scratch import Scratch
from evenhand.workflows.audit import measuring, sheets


class Book:
    """Each call of `add` writes one sentence that holds one mention."""

    def __init__(self):
        self.mentions, self.texts, self.metadata, self.sections, self.turns = [], {}, {}, [], []

    def add(self, gender, times=1, document="book", sentence="It happened.", person=None, **columns):
        columns = {
            "kind": "name",
            "text": "X",
            "evidence": "none" if gender == "unknown" else "pronoun",
        } | columns
        for _ in range(times):
            start = len(self.texts.setdefault(document, ""))
            self.texts[document] += f"{sentence} "
            self.mentions.append(
                Mention(
                    document,
                    start,
                    start + 1,
                    gender=gender,
                    person=person or f"person {len(self.mentions)}",
                    sentence_start=start,
                    sentence_end=start + len(sentence),
                    **columns,
                )
            )
        return self.mentions[-1]

    def speak(self, gender, words=1, opens=False, **columns):
        """A speaker's mention and their turn. With no gender, the text does not show who speaks."""
        mention = self.add(gender or "unknown", sentence="X: Hello.", **columns)
        speaker = (mention.person, mention.gender, words, opens, mention.start)
        if not gender:
            speaker = (None, "unknown", words, opens, None)
            self.mentions.pop()
        self.turns.append((mention.document, mention.start + 3, mention.sentence_end, *speaker))

    def section(self, document="book", chapter=None, page=None, kind="body"):
        start = len(self.texts.setdefault(document, ""))
        self.sections.append((document, start, start, None, page, chapter, kind, 1, 1))

    def tables(self):
        rows = [[getattr(mention, column) for column in MENTIONS] for mention in self.mentions]
        documents = [
            (name, name, text, name in self.metadata, 2, 10, None) for name, text in self.texts.items()
        ]
        fields = {field for values in self.metadata.values() for field in values}
        columns = [
            pl.Series(field, [self.metadata.get(name, {}).get(field) for name in self.texts], pl.String)
            for field in fields
        ]
        divided = {section[0] for section in self.sections}
        plain = [(name, 0, 0, None, None, None, "body", 1, 1) for name in self.texts if name not in divided]
        return Tables(
            pl.LazyFrame(documents, schema=DOCUMENTS, orient="row").with_columns(columns),
            pl.LazyFrame(self.sections + plain, schema=SECTIONS, orient="row"),
            pl.LazyFrame(rows, schema=MENTIONS, orient="row"),
            pl.LazyFrame(schema=FLAGS),
            pl.LazyFrame(self.turns, schema=TURNS, orient="row"),
        )

    def measure(self, **settings):
        tables = self.tables()
        chosen = measuring.checked(Settings(**settings), tables.columns)
        lexicon = sheets.read_lexicon(chosen.agency_lexicon)
        measured = measures.measure(
            tables, chosen, lexicon, sheets.read_scheme(chosen.categories), Scratch(in_memory=True)
        )
        self.findings, self.overview = measured.findings, measured.overview
        self.evidence, self.cast = measured.evidence.collect(), measured.cast.collect()
        return self

    def finding(self, measure, group=None, term=None):
        (finding,) = [
            item for item in self.findings if (item.measure, item.group, item.term) == (measure, group, term)
        ]
        return finding

    def counts(self, measure, group=None, term=None):
        return {key: value for key, value in self.finding(measure, group, term).counts.items() if value}


@pytest.fixture
def book():
    return Book()
