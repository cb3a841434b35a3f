"""Finds the rows of a table that are alike, in a third of the memory that Polars takes to group them.

The tables given here have a row for every person of the corpus.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray


def first_of_each(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """The first row for each combination of these columns of numbers, in order."""
    return numbered(rows, *columns)[0]


def numbered(rows: pl.DataFrame, *columns: str) -> tuple[pl.DataFrame, NDArray[np.uint32]]:
    """What `first_of_each` gives, and for each row the place of its like among those."""
    keys = [rows[column].to_physical().to_numpy() for column in columns]
    order = np.lexsort(keys).astype(np.uint32)
    begins = np.arange(len(order)) == 0
    for key in keys:
        ranked = key[order]
        begins[1:] |= ranked[1:] != ranked[:-1]
    is_first = np.zeros(len(order), dtype=bool)
    is_first[order[begins]] = True
    places = (np.cumsum(is_first, dtype=np.uint32) - 1)[order[begins]]
    numbers = np.empty_like(order)
    numbers[order] = places[np.cumsum(begins, dtype=np.uint32) - 1]
    return rows.filter(pl.Series(is_first)), numbers
