"""Writes an audit's page and its exports."""

from pathlib import Path

from evenhand.report.audit_page import AuditPage
from evenhand.report.audit_sheets import audit_sheets
from evenhand.report.charts import write_charts
from evenhand.report.passages import Excerpts
from evenhand.report.spreadsheet import write_workbook
from evenhand.schema.audit import Results


def write_report(results: Results, folder: Path) -> None:
    """Write report.html, findings.xlsx and charts/*.svg."""
    excerpts = Excerpts(results)
    page = AuditPage(results, excerpts)
    page.write(folder / "report.html")
    write_workbook(folder / "findings.xlsx", audit_sheets(results, excerpts))
    if len(excerpts.mentions):
        write_charts(folder, dict(page.figures.named()))


def write_audit_page(results: Results, folder: Path) -> None:
    """Write report.html alone."""
    AuditPage(results, Excerpts(results)).write(folder / "report.html")
