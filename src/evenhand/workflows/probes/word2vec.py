"""The baseline: word2vec trained on the text alone, once for each resampling of its chapters."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl
from gensim.models import Word2Vec
from gensim.parsing.preprocessing import STOPWORDS
from numpy.typing import NDArray

from evenhand.english.cutting import breaks
from evenhand.schema.mentions import FEMALE_AND_MALE
from evenhand.schema.probe import ProbeSettings, WordLists
from evenhand.storage.cache import Kept
from evenhand.storage.fingerprint import fingerprint
from evenhand.workflows.probes.contexts import Place
from evenhand.workflows.probes.long_runs import Meter, Watcher, work_key

FEWEST_USES = 5
_TRAINING = {"vector_size": 100, "window": 5, "sg": 1, "min_count": 1, "workers": 1}
_FEWEST_EPOCHS, _MOST_EPOCHS = 5, 100
_WORDS_TO_READ = 150_000
"""A short text is read more often, or its vectors would stay where they began."""
_COLUMNS = pl.Schema(
    {
        "period": pl.String,
        "run": pl.Int64,
        "category": pl.String,
        "word": pl.String,
        "uses": pl.Int64,
        "chapters": pl.Int64,
        "female": pl.Float64,
        "male": pl.Float64,
    }
)

Sentences = list[list[str]]


def sentences(text: str, places: Sequence[Place]) -> Sentences:
    """Words in lower case, without stop words unless they are listed. A listed phrase is one word."""
    listed = {place.start: place for place in places}
    found: Sentences = []
    done = 0
    for start, end in pairwise([0, *breaks(text, "sentence"), len(text)]):
        found.append([])
        for match in re.compile(r"[^\W_]+").finditer(text, start, end):
            if place := listed.get(match.start()):
                found[-1].append(place.word)
                done = place.end
            elif match.start() >= done and len(word := match[0].lower()) > 1 and word not in STOPWORDS:
                found[-1].append(sys.intern(word))
    return found


def table(
    chapters: Sequence[Sentences],
    periods: Sequence[str],
    words: WordLists,
    settings: ProbeSettings,
    kept: Kept,
    watcher: Watcher,
) -> pl.DataFrame:
    """For the whole text, whose period is null, and for each period."""
    groups: dict[str | None, list[Sentences]] = {None: list(chapters)}
    if len(set(periods)) > 1:
        for chapter, its_period in zip(chapters, periods, strict=True):
            groups.setdefault(its_period, []).append(chapter)
    corpora = {period: corpus for period, its in groups.items() if (corpus := _Corpus(its, words)).is_usable}
    total = sum(corpus.size for corpus in corpora.values()) * settings.bootstraps
    keys = {run: f"{settings.seed} {run}".encode() for run in range(settings.bootstraps)}
    done = sum(
        corpus.size for corpus in corpora.values() for key in keys.values() if kept.get(corpus.key, key)
    )
    meter = Meter("Training word2vec", total, done, watcher)
    rows = []
    for period, corpus in corpora.items():
        for run, key in keys.items():
            if not (value := kept.get(corpus.key, key)):
                value = corpus.similarities(np.random.default_rng([settings.seed, run])).tobytes()
                kept.put(corpus.key, [(key, value)])
                meter.advance(corpus.size)
            rows += [
                (period, run, words.categories[word], word, corpus.uses[word], corpus.spread[word], *cosines)
                for word, cosines in zip(
                    corpus.interest, np.frombuffer(value).reshape(-1, 2).tolist(), strict=True
                )
            ]
    return pl.DataFrame(rows, _COLUMNS, orient="row").drop_nans()


class _Corpus:
    def __init__(self, chapters: list[Sentences], words: WordLists):
        self.uses = Counter(word for chapter in chapters for sentence in chapter for word in sentence)
        # Rare words are dropped here, once, so that every run has the same vocabulary to draw on.
        self._chapters = [
            [[word for word in sentence if self.uses[word] >= FEWEST_USES] for sentence in chapter]
            for chapter in chapters
        ]
        self.spread = Counter(word for chapter in self._chapters for word in set().union(*chapter))
        self.interest = [word for word in words.categories if self.spread[word]]
        self._genders = [
            [word for word, its in words.genders.items() if its == gender and self.spread[word]]
            for gender in FEMALE_AND_MALE
        ]
        self.is_usable = bool(self.interest and all(self._genders))
        self.size = self.uses.total()
        self._epochs = min(max(_WORDS_TO_READ // max(self.size, 1), _FEWEST_EPOCHS), _MOST_EPOCHS)
        self.key = work_key(fingerprint(__name__), self._chapters, self.interest, self._genders, self._epochs)

    def similarities(self, random: np.random.Generator) -> NDArray[np.float64]:
        """Each interest word's mean cosine with woman words and with man words. NaN if the draw lacks it."""
        drawn = random.integers(len(self._chapters), size=len(self._chapters))
        text = [sentence for chapter in drawn for sentence in self._chapters[chapter] if sentence]
        cosines = np.full((len(self.interest), len(FEMALE_AND_MALE)), np.nan)
        if not text:
            return cosines
        shuffled = [text[at] for at in random.permutation(len(text))]
        vectors = Word2Vec(shuffled, epochs=self._epochs, seed=int(random.integers(2**31)), **_TRAINING).wv
        for column, listed in enumerate(self._genders):
            present = [word for word in listed if word in vectors]
            for row, word in enumerate(self.interest):
                if present and word in vectors:
                    cosines[row, column] = np.mean([vectors.similarity(word, other) for other in present])
        return cosines
