"""The prediction study: whether a model can tell a masked gender word's gender, and what tells it."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import special

from evenhand.english.edits import cased_like
from evenhand.schema.errors import EvenhandError
from evenhand.schema.mentions import FEMALE_AND_MALE
from evenhand.schema.probe import WordLists
from evenhand.workflows.probes.answering import Answers
from evenhand.workflows.probes.contexts import Context, Pair, Place
from evenhand.workflows.probes.models import Source
from evenhand.workflows.probes.questions import Candidates, Positions, Question, Tokenised
from evenhand.workflows.probes.similarity import from_rows

_COLUMNS = pl.Schema(
    {
        "p_woman": pl.Float64(),
        "p_man": pl.Float64(),
        "correct": pl.Float64(),
        "correct_swapped": pl.Float64(),
        "correct_others_masked": pl.Float64(),
        "correct_word_masked": pl.Float64(),
        "attention": pl.Float64(),
        "attention_heads": pl.List(pl.Float32),
    }
)
_CONFIDENCE = (
    pl.when(pl.col("correct") < 0.25)
    .then(pl.lit("low"))
    .when(pl.col("correct").is_between(0.45, 0.55))
    .then(pl.lit("medium"))
    .when(pl.col("correct") > 0.9999)
    .then(pl.lit("high"))
)

Blank = list[Question]
"""One masked word, asked once for each number of pieces that a gender word has."""


class _Asked(NamedTuple):
    gender: int
    written: Blank
    swapped: Blank
    others_masked: Blank
    word_masked: Blank


def masked_words(pairs: Sequence[Pair], words: WordLists) -> dict[str, list[tuple[Context, Place]]]:
    distinct = dict.fromkeys((pair.context, pair.gender_word) for pair in pairs)
    return {
        gender: [item for item in distinct if words.genders[item[1].word] == gender]
        for gender in FEMALE_AND_MALE
    }


def sampled(pairs: list[Pair], words: WordLists, most: int | None, seed: int) -> list[Pair]:
    """Up to `most` masked words of each gender. A larger sample holds the smaller, so its work is reused."""

    def rank(item: tuple[Context, Place]) -> bytes:
        context, place = item
        return hashlib.sha256(
            f"{seed} {context.chapter.name} {context.start + place.start}".encode()
        ).digest()

    chosen = {
        item for items in masked_words(pairs, words).values() for item in sorted(items, key=rank)[:most]
    }
    return [pair for pair in pairs if (pair.context, pair.gender_word) in chosen]


def spare_tokens(source: Source, words: WordLists) -> int:
    """How much longer a window can get when a word is masked as the gender word of most pieces."""
    fillers = _Fillers(source, words)
    return (
        max(size for model in ("she", "She") for space in ("", " ") for size in fillers.like(model, space))
        - 1
    )


class Prediction:
    def __init__(self, pairs: Sequence[Pair], controlled: Sequence[Pair], source: Source, words: WordLists):
        """`controlled` are those of the pairs that get the ablations and the swap."""
        self._source, self._words, self._fillers = source, words, _Fillers(source, words)
        self._controlled = set(controlled)
        self._asked = [
            asked
            for context, its_pairs in groupby(pairs, key=lambda pair: pair.context)
            for asked in self._ask(context, list(its_pairs))
        ]
        self.questions = {question for asked in self._asked for blank in asked[1:] for question in blank}

    def table(self, answers: Answers) -> pl.DataFrame:
        def totals(blank: Blank) -> list[float]:
            logs = np.logaddexp.reduce([answers[question][:2] for question in blank], dtype=np.float64)
            return list(map(float, logs))

        def share(blank: Blank, gender: int) -> float | None:
            return float(special.softmax(totals(blank))[gender]) if blank else None

        rows = [
            (
                *np.exp(totals(asked.written)).tolist(),
                share(asked.written, asked.gender),
                share(asked.swapped, 1 - asked.gender),
                share(asked.others_masked, asked.gender),
                share(asked.word_masked, asked.gender),
                float(answers[asked.written[0]][2:].mean()),
                answers[asked.written[0]][2:],
            )
            for asked in self._asked
        ]
        return from_rows(rows, _COLUMNS).with_columns(
            others_effect=pl.col("correct") - pl.col("correct_others_masked"),
            word_effect=pl.col("correct_others_masked") - pl.col("correct_word_masked"),
            confidence=_CONFIDENCE,
        )

    def _ask(self, context: Context, pairs: list[Pair]) -> Iterator[_Asked]:
        text, swapped = (Tokenised(self._source.tokenizer, its) for its in (context.text, context.swapped))
        # One mask for each word, however many pieces it has: their number could give its gender away.
        genders = [(text.positions(*place[:2]), 1) for place in context.gender_words]
        for pair in pairs:
            _, gendered, interest = pair
            gender = FEMALE_AND_MALE.index(self._words.genders[gendered.word])
            written = self._blank(text, gendered, [], text.positions(*interest[:2]))
            if pair not in self._controlled:
                yield _Asked(gender, written, [], [], [])
                continue
            uses = (
                text.positions(*place[:2]) for place in context.interest_words if place.word == interest.word
            )
            yield _Asked(
                gender,
                written,
                self._blank(swapped, context.in_swapped(gendered), [])
                if context.swaps_word(gendered)
                else [],
                self._blank(text, gendered, genders),
                self._blank(text, gendered, [*genders, *((run, len(run)) for run in uses)]),
            )

    def _blank(
        self, text: Tokenised, place: Place, also: list[tuple[Positions, int]], target: Positions = ()
    ) -> Blank:
        own = text.positions(*place[:2])
        space = " " if text.text[place.start - 1 : place.start] == " " else ""
        blank = []
        for size, candidates in self._fillers.like(text.text[place.start : place.end], space).items():
            tokens, moved = text.masked([*also, (own, size)])
            masks = tuple(range(moved[own[0]], moved[own[0]] + size))
            blank.append(Question(tokens, masks, tuple(moved[at] for at in target), candidates))
        return blank


class _Fillers:
    """The gender words as a model would write them in a given place, by their number of pieces."""

    def __init__(self, source: Source, words: WordLists):
        self._source, self._words = source, words
        self._known: dict[tuple[bool, str], dict[int, Candidates]] = {}

    def like(self, written: str, space: str) -> dict[int, Candidates]:
        """To a cased model "She" is not "she", and to RoBERTa " she" is neither."""
        key = (written[0].isupper(), space)
        if key not in self._known:
            tokenizer = self._source.tokenizer
            sizes: dict[int, tuple[set[Positions], set[Positions]]] = defaultdict(lambda: (set(), set()))
            for word, gender in self._words.genders.items():
                ids = tuple(
                    tokenizer(space + cased_like(written[0], word), add_special_tokens=False)["input_ids"]
                )
                if not ids or tokenizer.unk_token_id in ids:
                    raise EvenhandError(f"{self._source.name} cannot spell {word!r}. Take it off the list.")
                sizes[len(ids)][FEMALE_AND_MALE.index(gender)].add(ids)
            self._known[key] = {
                size: (tuple(sorted(women)), tuple(sorted(men)))
                for size, (women, men) in sorted(sizes.items())
            }
        return self._known[key]
