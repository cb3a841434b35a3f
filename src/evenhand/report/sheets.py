"""The sheets of an audit's workbook."""

import polars as pl

from evenhand.model.audit import Results
from evenhand.report.drawer import Passage
from evenhand.report.passages import Excerpts
from evenhand.report.workbook import findings_table


def audit_sheets(results: Results, excerpts: Excerpts) -> dict[str, pl.DataFrame]:
    people = results.cast.select(
        *("name", "gender", "evidence", "cue", "mentions", "named", "animal"),
        first_document="document",
        first_chapter="chapter",
        first_page="page",
        person="person",
    )
    return {"Findings": findings_table(results.findings), "People": people, "Flags": _flags(excerpts)}


def _flags(excerpts: Excerpts) -> pl.DataFrame:
    table = excerpts.flags.table
    sentences, rewritten = [], []
    for row in table.iter_rows(named=True):
        sentences.append(excerpts.quote(row, row["start"], row["end"]).clipped().text)
        has_fix = row["suggestion"] is not None
        fix = excerpts.quote(row, row["fix_start"], row["fix_end"]).clipped() if has_fix else None
        rewritten.append(fix and _replaced(fix, row["suggestion"]))
    return table.select(
        *("document", "chapter", "heading", "page", "rule", "text", "message", "suggestion"),
        pl.Series("sentence", sentences, pl.String),
        pl.Series("rewritten", rewritten, pl.String),
        *("quoted", "start", "end"),
    )


def _replaced(passage: Passage, replacement: str) -> str:
    return passage.text[: passage.start] + replacement + passage.text[passage.end :]
