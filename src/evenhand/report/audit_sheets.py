"""The sheets of an audit's workbook."""

from collections.abc import Iterable

import polars as pl

from evenhand.report.drawer import Passage
from evenhand.report.items import items_sheet
from evenhand.report.passages import Excerpts
from evenhand.report.pictures import pictures_sheet
from evenhand.report.review_table import review_sheet
from evenhand.report.spreadsheet import MAX_ROWS, Beginning
from evenhand.schema.audit import Results
from evenhand.schema.chunks import Chunk, height, streamed
from evenhand.schema.findings import Finding
from evenhand.storage.frames import flat_findings

_FLAGS = (
    *("document", "chapter", "heading", "page", "rule", "text", "message", "suggestion"),
    *("sentence", "rewritten", "quoted", "start", "end", "level"),
)


def audit_sheets(results: Results, excerpts: Excerpts) -> dict[str, pl.DataFrame | Beginning]:
    flags = [
        _flags(rows, chunk, excerpts, results.settings.by) for chunk, rows in excerpts.first_flags(MAX_ROWS)
    ]
    items = height(results.documents.filter("is_record"))
    sheets: dict[str, pl.DataFrame | Beginning] = {
        "Findings": Beginning(
            findings_sheet(results.findings[:MAX_ROWS]), len(results.findings), "audit.json"
        ),
        "People": Beginning(_people(results, excerpts), height(results.cast), "cast.parquet"),
        "Flags": Beginning(
            pl.concat(flags) if flags else pl.DataFrame(schema=_FLAGS), len(excerpts.flags), "flags.parquet"
        ),
        "Counts": review_sheet(results.findings),
    }
    if items:
        sheets["Items"] = Beginning(items_sheet(results, excerpts, MAX_ROWS), items, "documents.parquet")
    if pictures := results.coverage.pictures:
        note = pl.DataFrame({"Counted": [f"Pictures coded: {results.coverage.coded:,} of {pictures:,}"]})
        sheets["Counts"] = pl.concat([review_sheet(results.findings), note], how="diagonal")
        sheets["Pictures"] = Beginning(pictures_sheet(results, MAX_ROWS), pictures, "pictures.parquet")
    return sheets


def findings_sheet(findings: Iterable[Finding]) -> pl.DataFrame:
    table = flat_findings(findings)
    return table.select(
        *(
            "measure",
            "by",
            "group",
            "term",
            "balance",
            "statement",
            "verdict",
            "summary",
            "detail",
            "counted",
        ),
        pl.col("rest").alias("the rest"),
        pl.col("^(female|male|nonbinary|unknown)(_rest)?$").name.map(lambda name: name.replace("_", ", ")),
        "odds_ratio",
        *(["difference"] if table["difference"].count() else []),
        *("interval_low", "interval_high", "confidence", "p_value", "adjusted_p_value"),
        pl.col("paper_p_value").alias("paper's p value"),
        pl.col("depends_on_name_guess").alias("depends on first names"),
        "note",
    )


def _people(results: Results, excerpts: Excerpts) -> pl.DataFrame:
    """With every group of each field in which the person is mentioned."""
    people = streamed(
        results.cast.head(MAX_ROWS).select(
            *("name", "gender", "evidence", "cue", "mentions", "named", "animal"),
            first_document="document",
            first_chapter="chapter",
            first_page="page",
            person="person",
        )
    )
    for field in results.settings.by:
        pieces = []
        for chunk in results.tables.chunks():
            rows = chunk.read("mentions", "document", "start", "person").join(
                people, on="person", how="semi", maintain_order="left"
            )
            groups = excerpts.places.locate(rows, field, chunk).alias(f"by {field}")
            pieces.append(rows.select("person", groups).unique(maintain_order=True))
        listed = pl.concat(pieces).group_by("person").agg(pl.all().unique(maintain_order=True).str.join("; "))
        people = people.join(listed, on="person", how="left", maintain_order="left")
    return people


def _flags(table: pl.DataFrame, chunk: Chunk, excerpts: Excerpts, fields: Iterable[str]) -> pl.DataFrame:
    sentences, rewritten = [], []
    for row in table.iter_rows(named=True):
        sentences.append(excerpts.quote(row, chunk, row["start"], row["end"]).text)
        has_fix = row["suggestion"] is not None
        fix = excerpts.quote(row, chunk, row["fix_start"], row["fix_end"]) if has_fix else None
        rewritten.append(fix and _replaced(fix, row["suggestion"]))
    quoted = pl.Series("sentence", sentences, pl.String), pl.Series("rewritten", rewritten, pl.String)
    groups = (excerpts.places.locate(table, field, chunk).alias(f"by {field}") for field in fields)
    return table.with_columns(*quoted).select(*_FLAGS, *groups)


def _replaced(passage: Passage, replacement: str) -> str:
    return passage.text[: passage.start] + replacement + passage.text[passage.end :]
