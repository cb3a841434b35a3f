"""The similarity study: in one sentence, how alike an interest word and a gender word are to a model."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import polars as pl

from evenhand.workflows.probes.answering import Answers
from evenhand.workflows.probes.contexts import Pair, Place
from evenhand.workflows.probes.models import Source
from evenhand.workflows.probes.questions import Question, Tokenised

_COLUMNS = pl.Schema(
    {
        "cosine": pl.Float64(),
        "cosine_swapped": pl.Float64(),
        "attention": pl.Float64(),
        "attention_heads": pl.List(pl.Float32),
    }
)


class Similarity:
    def __init__(self, pairs: Sequence[Pair], source: Source):
        self._asked = list(_ask(pairs, source))
        self.questions = {question for both in self._asked for question in both if question}

    def table(self, answers: Answers) -> pl.DataFrame:
        rows = [
            (
                float(answers[written][0]),
                swapped and float(answers[swapped][0]),
                float(answers[written][1:].mean()),
                answers[written][1:],
            )
            for written, swapped in self._asked
        ]
        return from_rows(rows, _COLUMNS)


def from_rows(rows: Sequence[tuple[object, ...]], schema: pl.Schema) -> pl.DataFrame:
    """A column at a time, which is the quick way for one of NumPy arrays."""
    return pl.DataFrame(
        pl.Series(name, [row[at] for row in rows], kind if not rows else None).cast(kind)
        for at, (name, kind) in enumerate(schema.items())
    )


def _ask(pairs: Sequence[Pair], source: Source) -> Iterator[tuple[Question, Question | None]]:
    for context, its_pairs in groupby(pairs, key=lambda pair: pair.context):
        written, swapped = (Tokenised(source.tokenizer, text) for text in (context.text, context.swapped))
        for _, gendered, interest in its_pairs:
            mirrored = _question(swapped, context.in_swapped(interest), context.in_swapped(gendered))
            yield _question(written, interest, gendered), mirrored if context.swaps_word(gendered) else None


def _question(text: Tokenised, interest: Place, gendered: Place) -> Question:
    return Question(text.tokens, text.positions(*interest[:2]), text.positions(*gendered[:2]))
