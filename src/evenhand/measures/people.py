"""The mentions as the measures see them, the cast, and the totals that describe a corpus."""

import polars as pl

from evenhand.model.findings import CAST
from evenhand.model.places import in_section, locate
from evenhand.model.settings import Settings


def prepare(mentions: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Applies the settings, and adds `individual`, `person_gender` and `person_evidence`."""
    if not settings.animals:
        mentions = mentions.filter(~pl.col("animal"))
    if not settings.name_guess:
        is_guess = pl.col("evidence") == "first-name"
        mentions = mentions.with_columns(
            gender=pl.when(is_guess).then(pl.lit("unknown")).otherwise("gender"),
            evidence=pl.when(is_guess).then(pl.lit("none")).otherwise("evidence"),
        )
    # The paper's method labels each mention by itself, so one person's mentions can disagree.
    votes = mentions.group_by("person", "gender", maintain_order=True).agg(
        pl.len(), pl.col("evidence").first()
    )
    winners = (
        votes.sort(pl.col("gender") != "unknown", "len", descending=True, maintain_order=True)
        .unique("person", keep="first")
        .select("person", person_gender="gender", person_evidence="evidence")
    )
    generic = pl.when(pl.col("kind") == "pronoun").then("generic").mean().over("person").fill_null(0)
    is_anyone = (generic > 0.5) & (pl.col("kind") != "name").all().over("person")
    is_one = ~pl.col("plural") | (pl.col("gender") == "nonbinary")
    return mentions.join(winners, on="person", maintain_order="left").with_columns(
        individual=is_one & ~is_anyone
    )


def cast(
    mentions: pl.DataFrame, documents: pl.DataFrame, sections: pl.DataFrame, settings: Settings
) -> pl.DataFrame:
    """Every individual, most mentioned first. One without a name goes by their first noun."""
    prepared = prepare(mentions, settings)
    people = (
        prepared.filter("individual")
        .group_by("person", maintain_order=True)
        .agg(
            pl.col("document", "start", "animal").first(),
            name=pl.coalesce(
                pl.col("name").drop_nulls().first(),
                pl.col("text").filter(pl.col("kind") != "pronoun").first(),
                pl.col("text").first(),
            ),
            named=pl.col("name").is_not_null().any(),
            gender=pl.col("person_gender").first(),
            evidence=pl.col("person_evidence").first(),
            cue=pl.col("cue")
            .filter(pl.col("evidence") == pl.col("person_evidence"), pl.col("evidence") != "none")
            .first(),
            mentions=pl.len(),
            documents=pl.col("document").n_unique(),
        )
    )
    people = people.with_columns(
        share=pl.col("mentions") / max(prepared.height, 1),
        page=in_section(people, sections, "page"),
        chapter=locate(people, "chapter", documents, sections),
    )
    return people.sort("mentions", descending=True, maintain_order=True).select(CAST.names()).cast(CAST)


def describe(
    mentions: pl.DataFrame, documents: pl.DataFrame, settings: Settings
) -> dict[str, int | float | None]:
    """Zhu et al.'s description of a corpus, and how much of it has a gender. A share of nothing is None."""
    prepared = prepare(mentions, settings)
    sentences, words = int(documents["sentences"].sum()), int(documents["words"].sum())
    gendered = prepared.filter(pl.col("gender").is_in(["female", "male"]))
    return {
        "documents": documents.height,
        "sentences": sentences,
        "words": words,
        "sentences_per_document": _ratio(sentences, documents.height),
        "words_per_sentence": _ratio(words, sentences),
        "mentions": prepared.height,
        "people": prepared.filter("individual")["person"].n_unique(),
        "female_share": _ratio(gendered.filter(gender="female").height, gendered.height),
        "unknown_share": _ratio(prepared.filter(gender="unknown").height, prepared.height),
        "name_guess_share": _ratio(gendered.filter(evidence="first-name").height, gendered.height),
        "animal_mentions": int(mentions["animal"].sum()),
    }


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
