"""One file's bytes with all that is needed to read them, in this process or on another machine."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace

from evenhand.reading import ocr
from evenhand.reading.compose import Result
from evenhand.reading.formats import format_of, read_source
from evenhand.reading.language import not_english, other_language
from evenhand.reading.source import Source, Unreadable
from evenhand.schema.documents import Document, Skipped
from evenhand.schema.settings import Settings

MOST_LISTED = 5
_LARGEST_TABLE_BYTES = 1_000_000
"""A larger table's items are passed on one by one, and never held together."""
_FOR_LATER_STAGES = frozenset(
    "method name_guess by cluster_by animals agency_lexicon enable disable allow even_band categories "  # noqa: SIM905
    "metadata_sheet".split()
)


@dataclass(frozen=True)
class Book:
    source: Source
    settings: Settings

    @classmethod
    def of(cls, source: Source, settings: Settings) -> "Book | None":
        if format_of(source).module == "item_bank" and len(source.data) > _LARGEST_TABLE_BYTES:
            return None
        defaults = {it.name: it.default for it in fields(Settings) if it.name in _FOR_LATER_STAGES}
        return cls(source, replace(settings, **defaults))  # type: ignore[arg-type]

    @property
    def module(self) -> str:
        return f"{__package__}.formats.{format_of(self.source).module}"

    @property
    def programs(self) -> str | None:
        """What is installed that may change how it reads."""
        return ocr.version() if self.module.endswith("pdf") else None

    def read(self, recognise: ocr.Recognise) -> list[Result]:
        results: list[Result] = []
        try:
            found = read_source(replace(self.source, recognise=recognise), self.settings)
            results += in_english(found, self.settings)
        except Unreadable as error:
            results.append(Skipped(self.source.path, str(error)))
        return results


def in_english(results: Iterable[Result], settings: Settings) -> Iterator[Result]:
    """Skip the records in other languages. A book's paragraphs have been checked already."""
    foreign: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for result in results:
        is_checked = (
            isinstance(result, Document) and result.is_record and "other-languages" not in settings.include
        )
        if isinstance(result, Document) and is_checked and (language := other_language(result.text)):
            foreign[result.source, language].append(result.sections[0].page or result.id)
        else:
            yield result
    for (source, language), places in foreign.items():
        more = f" and {len(places) - MOST_LISTED:,} more" if len(places) > MOST_LISTED else ""
        yield Skipped(source, f"the text of {'; '.join(places[:MOST_LISTED])}{more} {not_english(language)}")
