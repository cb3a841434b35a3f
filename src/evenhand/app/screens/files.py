"""What was read, and what was left out."""

import polars as pl

from evenhand.app.pages import Tab, desk, render, screen

blueprint = screen("files")
TAB = Tab("Files", "files.show")
MOST_LISTED = 500


@blueprint.get("/files")
def show() -> str:
    audit = desk().audit
    sections = audit.sections.join(audit.documents.select("document", "source"), on="document")
    places = sections.group_by("source").agg(
        chapters=pl.col("chapter").drop_nulls().n_unique(), pages=pl.col("page").drop_nulls().n_unique()
    )
    files = audit.documents.group_by("source", maintain_order=True).agg(
        pl.col("words").sum(), items=pl.col("is_record").sum()
    )
    return render(
        "files.html",
        files=files.join(places, on="source", maintain_order="left"),
        skipped=audit.skipped,
        left_out=audit.left_out,
        order=desk().run.order,
        most=MOST_LISTED,
    )
