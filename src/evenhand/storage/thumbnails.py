"""Looks up the images of pictures in an audit's table of thumbnails."""

from collections.abc import Iterator

import polars as pl

from evenhand.schema.chunks import streamed
from evenhand.schema.picture_tables import SIDES
from evenhand.schema.pictures import Box

_HELD_AT_ONCE = 500


def images_of(pictures: pl.DataFrame, thumbnails: pl.LazyFrame) -> Iterator[bytes | None]:
    """One for each row. A region that was left out or drawn is cut from the view of its page."""
    for batch in pictures.iter_slices(_HELD_AT_ONCE):
        is_wanted = pl.col("look").is_in(batch["look"].implode())
        own = dict(streamed(thumbnails.filter(is_wanted).select("look", "image")).iter_rows())
        cut = batch.filter(~pl.col("look").is_in(list(own)), pl.col("problem").is_null())
        pages = thumbnails.join(cut.lazy(), on=["document", "position"], how="semi")
        views = {
            (row[0], row[1]): row[2] for row in streamed(pages.select("document", "position", "image")).rows()
        }
        for look, document, position, problem, *box in batch.select(
            "look", "document", "position", "problem", *SIDES
        ).rows():
            view = None if problem else views.get((document, position))
            yield own.get(look) or (view and _part_of(view, Box(*box)))


def _part_of(view: bytes, box: Box) -> bytes:
    from evenhand.storage import images

    return images.packed(images.unpacked(view, box), quality=85)
