"""Runs the studies in order: contexts, the models' passes, word2vec, comparisons."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version

import polars as pl

from evenhand.schema.mentions import FEMALE_AND_MALE
from evenhand.schema.probe import ProbeResults, ProbeSettings, ProbeSummary, WordLists
from evenhand.storage.cache import Kept
from evenhand.workflows.probes import (
    answering,
    contexts,
    models,
    periods,
    prediction,
    study_findings,
    word2vec,
)
from evenhand.workflows.probes.corpus import Corpus
from evenhand.workflows.probes.lineup import Lineup
from evenhand.workflows.probes.long_runs import Watcher
from evenhand.workflows.probes.opposites import Grammar
from evenhand.workflows.probes.similarity import Similarity

_PACKAGES = ("evenhand", "torch", "transformers", "gensim", "spacy")


def probe(
    corpus: Corpus,
    lineup: Lineup,
    words: WordLists,
    overrides: Mapping[str, str],
    settings: ProbeSettings,
    kept: Kept,
    watcher: Watcher,
) -> ProbeResults:
    datings = periods.date(corpus.chapters, overrides)
    period_of = {
        chapter.name: dating.period for chapter, dating in zip(corpus.chapters, datings, strict=True)
    }
    sources = [lineup.sources[model.label] for model in lineup.models]
    longest = min(source.longest_input for source in sources)
    settings = replace(settings, window=min(settings.window, longest))
    grammar = Grammar(words, kept)

    finder = contexts.Finder(words)
    places = [finder(chapter.text) for chapter in corpus.chapters]
    # Every model reads the same stretches of text, so each must fit every tokenizer.
    measure = partial(_tokens, sources)
    room = settings.window - max(prediction.spare_tokens(source, words) for source in sources)
    in_sentences: list[contexts.Pair] = []
    in_windows: list[contexts.Pair] = []
    for done, (chapter, its_places) in enumerate(zip(corpus.chapters, places, strict=True)):
        watcher.progress("Finding contexts", done, len(corpus.chapters))
        if {place.word in words.genders for place in its_places} == {True, False}:
            marked = contexts.Marked(chapter, its_places, words, grammar)
            in_sentences += marked.sentence_pairs(measure, longest)
            in_windows += marked.window_pairs(measure, room, settings.max_distance)
    chosen = prediction.sampled(in_windows, words, settings.sample, settings.seed)
    controlled = prediction.sampled(chosen, words, settings.controls, settings.seed)
    maskable, masked, with_controls = (
        {gender: len(items) for gender, items in prediction.masked_words(pairs, words).items()}
        for pairs in (in_windows, chosen, controlled)
    )
    bf16 = models.has_bf16() and not settings.fp32
    watcher.say(
        f"Found {len(in_sentences):,} pairs of words in sentences, and {sum(maskable.values()):,} gender "
        f"words with an interest word in reach; masking {sum(masked.values()):,} "
        f"({models.describe_device(bf16)})."
    )

    studies = [
        (Similarity(in_sentences, source), prediction.Prediction(chosen, controlled, source, words))
        for source in sources
    ]
    asked = [
        (source, one.questions | other.questions)
        for source, (one, other) in zip(sources, studies, strict=True)
    ]
    answers = answering.answer(asked, bf16, kept, watcher)
    texts = [
        word2vec.sentences(chapter.text, its) for chapter, its in zip(corpus.chapters, places, strict=True)
    ]
    baseline = word2vec.table(texts, list(period_of.values()), words, settings, kept, watcher)

    watcher.progress("Comparing", 0, None)
    splits = {
        model.label: dict(zip(period_of, lineup.splits(model, corpus.chapters), strict=True))
        for model in lineup.models
    }
    similar, predicted = (
        _joined(
            contexts.table(pairs, words, period_of),
            [its[study].table(its_answers) for its, its_answers in zip(studies, answers, strict=True)],
            splits,
        )
        for study, pairs in enumerate((in_sentences, chosen))
    )
    summary = ProbeSummary(
        name=corpus.name,
        settings=settings,
        words=words,
        models=lineup.models,
        device=models.describe_device(bf16),
        maskable_words=maskable,
        masked_words=masked,
        controlled_words=with_controls,
        notes=[*lineup.notes, *_notes(corpus, grammar, maskable)],
        versions={package: version(package) for package in _PACKAGES},
        skipped=corpus.skipped,
    )
    heads = {label: source.config.num_attention_heads for label, source in lineup.sources.items()}
    return ProbeResults(
        summary,
        _chapters(corpus, datings, splits[lineup.models[-1].label]),
        similar,
        predicted,
        baseline,
        study_findings.find(similar, predicted, baseline, lineup.models),
        study_findings.by_head(similar, predicted, heads),
    )


def _tokens(sources: Sequence[models.Source], text: str) -> int:
    return max(len(source.tokenizer(text, split_special_tokens=True)["input_ids"]) for source in sources)


def _joined(
    pairs: pl.DataFrame, scores: Sequence[pl.DataFrame], splits: dict[str, dict[str, str | None]]
) -> pl.DataFrame:
    """A row for each model and pair."""
    return pl.concat(
        pairs.select(
            pl.Series("model", [label] * pairs.height, pl.String),
            pl.all(),
            pl.Series("split", [split[chapter] for chapter in pairs["chapter"]], pl.String),
        ).hstack(its_scores)
        for (label, split), its_scores in zip(splits.items(), scores, strict=True)
    )


def _chapters(corpus: Corpus, datings: list[periods.Dating], splits: dict[str, str | None]) -> pl.DataFrame:
    rows = [
        {"chapter": chapter.name, "document": chapter.document.id, "start": chapter.start, "end": chapter.end}
        | dating._asdict()
        | {"split": splits[chapter.name]}
        for chapter, dating in zip(corpus.chapters, datings, strict=True)
    ]
    return pl.DataFrame(rows, schema_overrides={"split": pl.String})


def _notes(corpus: Corpus, grammar: Grammar, maskable: dict[str, int]) -> list[str]:
    notes = []
    if corpus.is_cut:
        notes.append(
            f"The text has too few chapters to resample, so it was cut into {len(corpus.chapters)} parts, "
            "which stand for chapters here. Parts of one chapter are alike, so intervals may be too narrow."
        )
    if grammar.unswappable:
        notes.append(
            f"No opposite is known for {', '.join(grammar.unswappable)}, so the swapped contexts keep them. "
            "Give one in a column called counterpart."
        )
    if lacking := [
        name for name, gender in zip(("woman", "man"), FEMALE_AND_MALE, strict=True) if not maskable[gender]
    ]:
        notes.append(
            f"No {' or '.join(lacking)} word stands near an interest word, so there is nothing to compare."
        )
    return notes
