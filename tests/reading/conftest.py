import io
import random
import re
import shutil
import subprocess
import zipfile
from dataclasses import dataclass

import pytest

from evenhand import reading
from evenhand.schema.documents import Document, LeftOut, Skipped
from evenhand.schema.errors import EvenhandError
from evenhand.schema.settings import Settings


@dataclass
class Read:
    documents: list
    skipped: list
    left_out: list

    @property
    def document(self):
        (only,) = self.documents
        return only

    @property
    def paragraphs(self):
        return self.document.text.split("\n\n")

    @property
    def texts(self):
        return {document.id: document.text for document in self.documents}

    @property
    def chapters(self):
        return list(dict.fromkeys(section.chapter for section in self.document.sections))

    @property
    def slots(self):
        return [(role, d.text[start:end]) for d in self.documents for start, end, role in d.slots]

    def section_of(self, words):
        return self.document.section_at(self.document.text.index(words))


class Files:
    """Writes files as a user would have them, and reads them back."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name, content, **settings):
        return self.read_paths(self.write(name, content), **settings)

    def refusal(self, name, content, **settings):
        with pytest.raises(EvenhandError) as caught:
            self.read(name, content, **settings)
        message = str(caught.value)
        assert name in message and "\n" not in message
        return message

    @staticmethod
    def read_paths(*paths, **settings):
        results = list(reading.read(paths, Settings(**settings), lines=True))
        read = Read(*([r for r in results if isinstance(r, kind)] for kind in (Document, Skipped, LeftOut)))
        for document in read.documents:
            edges = [0, *(section.end for section in document.sections)]
            assert [section.start for section in document.sections] == edges[:-1]
            assert edges[-1] == len(document.text)
            assert all(section.chapter and section.start < section.end for section in document.sections)
            edges = [0, *(edge for slot in document.slots for edge in slot[:2]), len(document.text)]
            assert edges == sorted(edges)
            if document.passage:
                assert read.texts[document.passage.holder].startswith(document.passage.text)
        assert len(read.texts) == len(read.documents)
        return read

    @staticmethod
    def zipped(members):
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return stream.getvalue()

    @classmethod
    def with_members(cls, data, change):
        """A copy of a ZIP file, after `change` has edited the dict of its members."""
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        change(members)
        return cls.zipped(members)


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


@pytest.fixture(scope="session")
def saved_as(tmp_path_factory):
    """Has LibreOffice save a copy of a file, beside it."""
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('libreoffice').as_uri()}"

    def save(path, suffix):
        if not shutil.which("soffice"):
            pytest.skip("needs LibreOffice")
        command = ["soffice", profile, "--headless", "--convert-to", suffix, path.name]
        subprocess.run(command, cwd=path.parent, check=True, capture_output=True)
        return path.with_suffix(f".{suffix}")

    return save


@pytest.fixture(scope="session")
def prose():
    """Makes seeded paragraphs in which people do varied things."""
    people = "the policewoman|her grandfather|Mrs. Okafor|the fisherman|his granddaughter|she|he|the chairman"
    deeds = "measured|described|carefully repaired|remembered|questioned|photographed|discovered"
    things = "the harbour wall|a long-forgotten map|the observatory|her own notebook|his neighbour's boat"
    times = "before the afternoon ended|while the others were sleeping|in 1911|with extraordinary patience"

    def make(count, seed=0):
        choose = random.Random(seed)

        def sentence():
            words = " ".join(choose.choice(part.split("|")) for part in (people, deeds, things, times))
            return re.sub("^.", lambda first: first[0].upper(), words) + "."

        return [" ".join(sentence() for _ in range(choose.randint(2, 8))) for _ in range(count)]

    return make
