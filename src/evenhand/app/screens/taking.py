"""What a reviewer takes away: the report, the workbook, the revised files, and a comparison."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from flask import Response, abort, request, send_file
from flask.typing import ResponseReturnValue

import evenhand
from evenhand import EvenhandError
from evenhand.app import swapping
from evenhand.app.pages import Tab, desk, framed, render, screen, shelf

KINDS = ("audit", "dictionary")
_SAVED = ("report.html", "findings.xlsx")

blueprint = screen("taking", KINDS)
TAB = Tab("Take away", "taking.show", is_shown=lambda desk: desk.kind in KINDS)


@blueprint.get("/take")
def show() -> str:
    sources = desk().audit.documents["source"].to_list() if desk().kind == "audit" else []
    return render(
        "taking.html",
        suffixes={Path(source).suffix.lower() for source in sources},
        is_bank=desk().kind == "audit" and desk().audit.documents["is_record"].any(),
        decisions=dict(desk().audit.flags["decision"].value_counts().rows()) if sources else {},
        swaps=swapping.accepted(desk()).height if sources else 0,
        others=[it for it in shelf().recent() if it.kind == desk().kind and it.name != desk().name],
    )


@blueprint.get("/take/<name>")
def saved(name: str) -> ResponseReturnValue:
    if name not in _SAVED or (desk().folder / name).is_symlink():
        abort(404)
    desk().save()
    return _download(desk().folder / name, f"{desk().name} {name}")


@blueprint.get("/take/corrections.csv")
def corrections() -> ResponseReturnValue:
    with _scratch() as folder:
        desk().audit.write_corrections(folder / "corrections.csv")
        return _download(folder / "corrections.csv", f"{desk().name} corrections.csv")


@blueprint.post("/take/revised")
def revised() -> ResponseReturnValue:
    everything, rebalance = "all" in request.form, "rebalance" in request.form
    with _scratch() as folder:
        # Given the folder, it borrows the audit's labels, and checks a swap without reading the rest again.
        revision = evenhand.fix(
            desk().folder, output=folder, source=desk().sources, all=everything, rebalance=rebalance
        )
        files = [folder / name for name in (*revision.files["path"].drop_nulls().unique(), "changes.xlsx")]
        summary = "\n".join([*revision.warnings, revision.describe()])
        return _whole(folder, files, f"{desk().name} revised.zip"), {
            "Evenhand-Summary": quote(summary[:4000])
        }


@blueprint.post("/take/commented")
def commented() -> ResponseReturnValue:
    with _scratch() as folder:
        copies = desk().audit.export(folder, desk().sources)
        if not copies["path"].count():
            raise EvenhandError(
                copies["problem"].first(ignore_nulls=True) or "no flag is left to comment on."
            )
        notes = [
            f"No copy of {name}: {why}"
            for name, why in copies.select("source", "problem").drop_nulls().rows()
        ]
        notes += [f"Not placed: {flag}" for flags in copies["unplaced"] for flag in flags]
        if notes:
            (folder / "not placed.txt").write_text("\n".join(notes), encoding="utf-8")
        return _whole(folder, sorted(folder.iterdir()), f"{desk().name} commented.zip")


@blueprint.get("/compare")
def compare() -> ResponseReturnValue:
    other = shelf().desk(request.args.get("other", "")) or abort(404)
    pair = [desk(), other] if request.args.get("is") == "later" else [other, desk()]
    page = evenhand.compare([it.result() for it in pair], names=[it.name for it in pair]).to_html()
    if "download" in request.args:
        name = f"{pair[0].name} and {pair[1].name}.html"
        return send_file(BytesIO(page.encode()), as_attachment=True, download_name=name)
    return framed(page, "Comparison")


@contextmanager
def _scratch() -> Iterator[Path]:
    """Inside the audit's folder, which is as private as the text must be."""
    with tempfile.TemporaryDirectory(dir=desk().folder, prefix=".evenhand-") as folder:
        yield Path(folder)


def _download(path: Path, name: str) -> Response:
    return send_file(BytesIO(path.read_bytes()), as_attachment=True, download_name=name)


def _whole(folder: Path, files: list[Path], name: str) -> Response:
    """One file of the folder as it is, or several zipped."""
    if len(files) == 1:
        return _download(files[0], files[0].name)
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for path in files:
            archive.write(path, path.relative_to(folder))
    packed.seek(0)
    return send_file(packed, as_attachment=True, download_name=name)
