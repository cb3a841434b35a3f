"""Which chapters a model trains on, recorded by content so that files may be renamed, joined or edited."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence

import polars as pl

from evenhand.schema.errors import EvenhandError
from evenhand.schema.probe_training import Split
from evenhand.workflows.probes.corpus import Chapter

TABLE = "split"
UNSEEN = "unseen"

_SLIGHT = 0.1
_ENOUGH_TO_MEMORISE = 0.1


def assign(chapters: Sequence[Chapter], seed: int) -> list[Split]:
    """80/10/10. Copies of a chapter stay together, and the order of the files does not matter."""
    keys = [_fingerprint(chapter.text) for chapter in chapters]
    # A title page or a dedication would be too little to test on, so it goes last.
    sizes = {key: chapter.end - chapter.start for key, chapter in zip(keys, chapters, strict=True)}
    least = _SLIGHT * sum(sizes.values()) / len(sizes)
    shuffled = sorted(sizes, key=lambda key: (sizes[key] < least, _fingerprint(f"{seed} {key}")))
    if len(shuffled) < 3:
        raise EvenhandError(
            "there is too little text to hold some out from training. Give at least three different "
            "chapters, items or paragraphs."
        )
    held = max(1, round(len(shuffled) / 10))
    splits: dict[str, Split] = {
        key: "test" if rank < held else "validation" if rank < 2 * held else "training"
        for rank, key in enumerate(shuffled)
    }
    return [splits[key] for key in keys]


def record(chapters: Sequence[Chapter], splits: Sequence[Split]) -> pl.DataFrame:
    """Holds no text but the chapters' names."""
    return pl.DataFrame(
        {
            "chapter": [chapter.name for chapter in chapters],
            "split": splits,
            "fingerprint": [_fingerprint(chapter.text) for chapter in chapters],
            "sentences": [list(_sentences(chapter.text)) for chapter in chapters],
        },
        schema_overrides={"sentences": pl.List(pl.String)},
    )


def recognise(chapters: Sequence[Chapter], recorded: pl.DataFrame) -> list[str]:
    """Each chapter's split, or "unseen". A changed chapter is known by its sentences."""
    whole = dict(recorded.select("fingerprint", "split").iter_rows())
    by_sentence = recorded.explode("sentences").sort(pl.col("split") == "training", maintain_order=True)
    known = dict(by_sentence.select("sentences", "split").iter_rows())

    def by_its_sentences(chapter: Chapter) -> str:
        found: Counter[str] = Counter()
        for key, size in _sentences(chapter.text).items():
            found[known.get(key, UNSEEN)] += size
        if found["training"] > _ENOUGH_TO_MEMORISE * found.total():
            return "training"
        return found.most_common(1)[0][0] if found else UNSEEN

    return [whole.get(_fingerprint(chapter.text)) or by_its_sentences(chapter) for chapter in chapters]


def _sentences(text: str) -> dict[str, int]:
    """Their lengths, by fingerprint: "Why?" is in every book, and must count for little."""
    pieces = re.split(r"[.!?]|\n\s*\n", text)
    return {_fingerprint(piece): len(piece) for piece in pieces if piece.strip()}


def _fingerprint(text: str) -> str:
    """Blind to spacing, punctuation and case, which differ between a book's formats."""
    return hashlib.sha256(re.sub(r"[\W_]+", "", text.casefold()).encode()).hexdigest()[:16]
