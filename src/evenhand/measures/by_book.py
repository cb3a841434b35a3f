"""The tidy table of a library: a row for each book and measure. It describes, and makes no test."""

from collections.abc import Iterator, Sequence

import polars as pl

from evenhand.measures.counting import Counter, Grouping
from evenhand.schema.audit import DOCUMENTS
from evenhand.schema.chunks import Tables, streamed
from evenhand.schema.findings import BY_BOOK
from evenhand.schema.mentions import GENDERS
from evenhand.schema.places import NO_VALUE, Places
from evenhand.stats.balance import balance_of, cell_keys


def books_of(tables: Tables, places: Places) -> Grouping:
    """Each file is a book, unless the field `book` gathers several."""
    field = "book" if "book" in tables.columns else "source"
    return Grouping(field, places.groups(field))


def table(counters: Sequence[Counter], books: Grouping, tables: Tables, band: float) -> pl.DataFrame:
    measured = BY_BOOK.names()[:-1]
    counts = pl.concat(
        pl.DataFrame(list(_rows(counter, books, band)), {it: BY_BOOK[it] for it in measured}, orient="row")
        for counter in counters
    )
    about = _about(books, tables)
    joined = about.join(counts, on="book", maintain_order="left_right")
    return joined.select(*BY_BOOK, *about.columns[2:])


def _rows(counter: Counter, books: Grouping, band: float) -> Iterator[tuple[object, ...]]:
    for number, term, wording, counts in counter.counts():
        first, second = [*wording.labels, None, None][:2]
        cells = [counts[key] for key in cell_keys(list(wording.labels))]
        male, female = cells[:: len(cells) // 2]
        yield (
            *(books.groups[number], counter.measure.name, term),
            *(wording.labels[first] if first else wording.unit, second and wording.labels[second]),
            *(
                count
                for gender in GENDERS
                for count in (
                    counts[f"{gender}:{first}" if first else gender],
                    counts.get(f"{gender}:{second}"),
                )
            ),
            female / (female + male) if female + male else None,
            balance_of(cells, band),
        )


def _about(books: Grouping, tables: Tables) -> pl.DataFrame:
    """Each book's length, and the fields that have one value throughout it."""
    fields = [name for name in tables.columns if name not in (*DOCUMENTS, "book")]
    book = pl.col(books.by or "").str.strip_chars().replace("", None).fill_null(NO_VALUE)
    about = streamed(
        tables.documents.group_by(book.alias("book"), maintain_order=True).agg(
            pl.col("words").sum(),
            *(
                pl.when(pl.col(name).n_unique() == 1)
                .then(pl.col(name).first())
                .alias(f"record_{name}" if name in BY_BOOK else name)
                for name in fields
            ),
        )
    )
    return about.select(column for column in about if column.null_count() < about.height)
