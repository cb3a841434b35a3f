"""What a reviewer takes away: the report, the workbook, the revised files, and a comparison."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from flask import abort, request, send_file
from flask.typing import ResponseReturnValue

import evenhand
from evenhand import EvenhandError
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


@blueprint.post("/take/commented")
def commented() -> ResponseReturnValue:
    with _scratch() as folder:
        copies = desk().audit.export(folder, _sources())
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
        return _whole(folder, f"{desk().name} commented.zip")


@blueprint.get("/compare")
def compare() -> ResponseReturnValue:
    other = shelf().desk(request.args.get("other", "")) or abort(404)
    pair = [desk(), other] if request.args.get("is") == "later" else [other, desk()]
    page = evenhand.compare([it.result() for it in pair], names=[it.name for it in pair]).to_html()
    if "download" in request.args:
        name = f"{pair[0].name} and {pair[1].name}.html"
        return send_file(BytesIO(page.encode()), as_attachment=True, download_name=name)
    return framed(page, "Comparison")


def _sources() -> Path | None:
    """Named outright, so that the audit's folder may have moved."""
    return desk().run.sources if desk().run.sources.is_dir() else None


@contextmanager
def _scratch() -> Iterator[Path]:
    """Inside the audit's folder, which is as private as the text must be."""
    with tempfile.TemporaryDirectory(dir=desk().folder, prefix=".evenhand-") as folder:
        yield Path(folder)


def _download(path: Path, name: str) -> ResponseReturnValue:
    return send_file(BytesIO(path.read_bytes()), as_attachment=True, download_name=name)


def _whole(folder: Path, name: str) -> ResponseReturnValue:
    """Its one file, or else all of them zipped."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    if len(files) == 1:
        return _download(files[0], files[0].name)
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for path in files:
            archive.write(path, path.relative_to(folder))
    packed.seek(0)
    return send_file(packed, as_attachment=True, download_name=name)
