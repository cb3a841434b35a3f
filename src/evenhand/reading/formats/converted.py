"""ODT, RTF and DOC, which LibreOffice turns into a Word document."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from evenhand.reading.compose import Result
from evenhand.reading.formats import html, word
from evenhand.reading.package import Package
from evenhand.reading.source import OLD_OFFICE, ZIP, Source, Unreadable
from evenhand.schema.settings import Settings

_MOST_SECONDS = 600
_USUAL_FOLDERS = (
    "/Applications/LibreOffice.app/Contents/MacOS",
    f"{os.environ.get('PROGRAMFILES', 'C:/Program Files')}/LibreOffice/program",
)
_NO_LINKS_OR_MACROS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
<prop oor:name="DisableMacrosExecution"><value>true</value></prop></item></oor:items>"""


def read(source: Source, settings: Settings) -> Iterator[Result]:
    """The importer is named, or LibreOffice would read a damaged file as plain text."""
    if source.data.startswith(ZIP):
        package = Package(source, "an OpenDocument text")
        if "content.xml" not in package:
            return word.read(source, settings)
        package.check_markup_size()
        kind, importer = "an OpenDocument text", "writer8"
    elif source.data.startswith(OLD_OFFICE) and "WordDocument".encode("utf-16-le") in source.data:
        kind, importer = "a legacy Word file", "MS Word 97"
    elif source.data.lstrip().startswith(b"{\\rtf"):
        kind, importer = "an RTF file", "Rich Text Format"
    elif b"<html" in source.data[:500].lower():  # Many sites serve a web page as a .doc.
        return html.read(source, settings)
    else:
        raise Unreadable(f"is damaged, or is not a {source.suffix} file; open it and save it as .docx")
    return word.read(replace(source, data=_as_docx(source.data, kind, importer)), settings)


def _program() -> str | None:
    return shutil.which("soffice") or shutil.which("soffice", path=os.pathsep.join(_USUAL_FOLDERS))


@cache
def _profile() -> tempfile.TemporaryDirectory[str]:
    """Settings of our own, so that a LibreOffice that the user has open is not asked to do the work."""
    profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    Path(profile.name, "user").mkdir()
    Path(profile.name, "user/registrymodifications.xcu").write_text(_NO_LINKS_OR_MACROS, encoding="utf-8")
    return profile


def _as_docx(data: bytes, kind: str, importer: str) -> bytes:
    if (program := _program()) is None:
        raise Unreadable(f"is {kind}, which is read only where LibreOffice is installed; save it as .docx")
    with tempfile.TemporaryDirectory() as folder:
        given, made = Path(folder, "text.in"), Path(folder, "text.docx")
        given.write_bytes(data)
        command = [program, f"-env:UserInstallation={Path(_profile().name).as_uri()}", "--headless"]
        command += [f"--infilter={importer}", "--convert-to", "docx:MS Word 2007 XML", "--outdir", folder]
        try:
            subprocess.run(
                [*command, given], stdin=subprocess.DEVNULL, capture_output=True, timeout=_MOST_SECONDS
            )
            return made.read_bytes()
        except (OSError, subprocess.TimeoutExpired):
            raise _unopened(kind) from None


def _unopened(kind: str) -> Unreadable:
    return Unreadable(
        f"is {kind} that LibreOffice could not open; if it has a password remove it, and save it as .docx"
    )
