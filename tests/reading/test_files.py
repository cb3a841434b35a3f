import json
import random
import struct

import pytest

from evenhand.schema.errors import EvenhandError

OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
NOISE = random.Random(0).randbytes(3000)
CLUTTER = {
    ".git/config": "He ran.",
    "~$draft.docx": "lock",
    "__MACOSX/._a.txt": "fork",
    "Thumbs.db": "x",
    "audit/audit.json": '{"format_version": 1}',
    "audit/report.html": "<p>He ran.</p>",
}
BOOK = {"unit/10.txt": "She ran.", "unit/2.md": "He sat.", "bad.pdf": "not one", **CLUTTER}


def test_a_folder_in_natural_order_without_its_clutter(files):
    for name, content in BOOK.items():
        files.write(name, content)
    (files.folder / "unit/loop").symlink_to(files.folder)
    read = files.read_paths(files.folder, files.folder / "unit/2.md")
    assert list(read.texts) == ["unit/2.md", "unit/10.txt"]
    assert [skipped.source for skipped in read.skipped] == [str(files.folder / "bad.pdf")]


def test_an_archive_reads_like_a_folder_and_writes_nothing(files):
    inner = files.zipped({"../../out.txt": "She left."})
    read = files.read("in/a.zip", files.zipped(BOOK | {"z.zip": inner}))
    assert list(read.texts) == ["a.zip/unit/2.md", "a.zip/unit/10.txt", "a.zip/z.zip/../../out.txt"]
    assert len(read.skipped) == 1
    assert [path.name for path in files.folder.rglob("*")] == ["in", "a.zip"]


def test_files_of_one_name_get_different_ids(files):
    paths = files.write("x/a.txt", "She ran."), files.write("y/a.txt", "He sat.")
    assert list(files.read_paths(*paths).texts) == ["a.txt", "a.txt~2"]


def test_many_pictures_take_one_line(files):
    read = files.read("a.zip", files.zipped({f"{n}.png": "x" for n in range(9)} | {"a.txt": "She ran."}))
    assert len(read.skipped) == 1 and "8 more .png" in read.skipped[0].source


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "", "holds no text"),
        ("a.md", "<!-- -->\n\n---", "holds no text"),
        ("a.txt", NOISE, "binary"),
        ("a.csv", NOISE, "binary"),
        ("a.bin", NOISE, "not in a format"),
        ("a.doc", OLD_OFFICE, "save it as .docx"),
        ("a.docx", OLD_OFFICE, "legacy"),
        ("a.xlsx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.json", "[" * 100_000, "too deeply"),
        *((f"a.{suffix}", NOISE, "damaged") for suffix in ("pdf", "docx", "pptx", "xlsx", "epub", "zip")),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_refused_with_its_cause(files, name, content, cause):
    assert cause in files.refusal(name, content)


def test_bad_paths_and_settings(files):
    with pytest.raises(EvenhandError, match="holds no files"):
        files.read_paths(files.folder)
    with pytest.raises(EvenhandError, match="does not exist"):
        files.read_paths(files.folder / "gone")
    with pytest.raises(EvenhandError, match="choose from contents, index"):
        files.read("a.txt", "She ran.", include=("indx",))


def claiming_size(data, size):
    """A one-file archive whose directory states another unpacked size."""
    at = data.rindex(b"PK\x01\x02") + 24
    return data[:at] + struct.pack("<I", size) + data[at + 4 :]


def test_limits(files):
    with files.write("big.pdf", "").open("wb") as stream:
        stream.truncate(1_001_000_000)
    with pytest.raises(EvenhandError, match="limit of 1,000 MB"):
        files.read_paths(files.folder / "big.pdf")
    data = files.zipped({"a.txt": "She ran. " * 100})
    for name in ("a.zip", "a.epub", "a.docx", "a.xlsx", "a.pptx"):
        assert "limit of 2,000 MB" in files.refusal(name, claiming_size(data, 3_000_000_000))
    assert "limit of 50 MB" in files.refusal("a.zip", claiming_size(data, 60_000_000))
    assert "damaged" in files.refusal("a.zip", claiming_size(data, 10))
    for _ in range(2):
        data = files.zipped({"in.zip": data})
    assert files.read("a.zip", data).documents
    assert "limit of 3 deep" in files.refusal("a.zip", files.zipped({"in.zip": data}))


FOREIGN = {
    "Spanish": "María tiene tres manzanas y su hermano le da dos más. ¿Cuántas tiene ahora?",
    "German": "Der Lehrer fragte, was man in der Stadt machen kann, und sie gab ihm eine Antwort.",
    "French": "Son père est arrivé hier soir, et elle lui a montré les dessins qu'elle avait faits.",
    "Russian": "Она пришла домой и долго рассказывала брату о своей новой школе.",
    "Chinese": "小明有三个苹果，他的姐姐又给了他两个。他现在有几个苹果？",
}
ENGLISH = [
    "Solve 3x + 2 = 11.",
    "Simplify: sin x cos y + tan z log n",
    "José García, María de la Cruz, Juan Pérez, Ludwig van Beethoven, Jean-Luc de la Fontaine",
    "Xiomara Quispe met Nguyen Van An, Oluwaseun Adeyemi, Siobhán Ní Bhriain.",
    "apples oranges bananas mangoes papayas tomatoes potatoes",
    "piano, violin, cello, viola, soprano, alto, tempo, opera",
    "Juan buys tortillas, salsa, tacos, burritos, enchiladas.",
    "Find α, β, γ, δ, θ.",
    "Spell: cat hat mat sat pin tin bin",
    "Translate “mi casa es su casa” into English.",
    "A man has a son. He is ten. Name a prime factor.",
]


@pytest.mark.parametrize("language", FOREIGN)
def test_another_language_is_named(files, language):
    assert f"is in {language}" in files.refusal("a.txt", FOREIGN[language])
    assert files.read("a.txt", FOREIGN[language], include=("other-languages",)).documents


def test_short_or_name_heavy_english_is_never_foreign(files):
    read = files.read("a.json", json.dumps([*ENGLISH, FOREIGN["Spanish"]]))
    assert list(read.texts.values()) == ENGLISH
    assert f"record {len(ENGLISH) + 1} is in Spanish" in read.skipped[0].reason


def test_a_foreign_paragraph_in_an_english_book_is_left_out(files, prose):
    read = files.read("a.txt", "\n\n".join([*prose(2), FOREIGN["French"]]))
    assert read.paragraphs == prose(2)
    assert [(part.kind, part.heading) for part in read.left_out] == [("other-languages", "French")]


def test_extract(cli, files):
    files.write("a.md", "# One\n\nShe *ran*.\n\n# Index\n\nAdams, John, 12")
    files.write("b.csv", "id,words\nq1,He sat on the wall.")
    files.write("c.doc", OLD_OFFICE)
    run = cli("extract", "a.md", cwd=files.folder)
    assert (run.code, run.out, run.err) == (
        0,
        "One\n\nShe ran.\n",
        'left out of a.md: index "Index", 4 words\n',
    )
    run = cli("extract", ".", "--places", cwd=files.folder)
    assert "==> q1 <==\n[b.csv | row 2]\nHe sat on the wall.\n" in run.out
    assert "skipped c.doc: is damaged, or is not a .doc file" in run.err
    run = cli("extract", "c.doc", cwd=files.folder)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)
    assert cli("extract", "-", stdin="**She** ran.").out == "She ran.\n"
    run = cli("extract", files.write("d.txt", FOREIGN["German"]))
    assert "German" in run.err and run.out.strip() == FOREIGN["German"]


def test_text_in_an_unknown_encoding_is_not_audited_as_english(files):
    assert "--encoding" in files.refusal("a.txt", FOREIGN["Russian"].encode("cp1251"))
    assert "in Russian" in files.refusal("a.txt", FOREIGN["Russian"].encode("cp1251"), encoding="cp1251")
