"""What keeps a large input small in memory must not change what is read."""

import tracemalloc

import pytest

from evenhand import reading
from evenhand.reading.formats import markdown
from evenhand.schema.settings import Settings

MARKDOWN = """\
# One

Ada met [the queen][palace] there.

```
code

more code
```

<!-- a comment

that runs on -->

<aside>

She kept a diary.

</aside>

Term

: Her own word for it.

- Tom came. <!-- evenhand-ignore -->

  He left.

[palace]: https://example.org
"""


@pytest.mark.parametrize("size", range(60, 130, 7))
def test_markdown_read_in_pieces_is_read_as_a_whole(files, monkeypatch, size):
    whole = files.read("a.md", MARKDOWN * 3)
    monkeypatch.setattr(markdown, "_PIECE_CHARACTERS", size)
    assert files.read("a.md", MARKDOWN * 3) == whole


def test_a_paragraph_longer_than_a_piece_loses_no_word(files, monkeypatch):
    monkeypatch.setattr(markdown, "_PIECE_CHARACTERS", 100)
    text = "she ran to the gate and he sat on the wall " * 20
    assert files.read("a.md", text).document.text.split() == text.split()


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("a.csv", "id,grade,text\n", "Q{0},3,She has {0} pens and gives them all to her brother.\n"),
        ("a.jsonl", "", '{{"id": {0}, "grade": 3, "text": "She has {0} pens and gives them away."}}\n'),
    ],
)
def test_items_are_not_all_held_at_once(files, name, header, row):
    count = 3_000
    path = files.write(name, header + "".join(map(row.format, range(count))))
    items = reading.read([path], Settings())
    files.read(f"first-{name}", header + row.format(0))  # imports the reader
    tracemalloc.start()
    try:
        assert sum(1 for _ in items) == count
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 600 * count  # As documents, they would take over 1,000 bytes each.


def test_an_audit_gets_ignores_without_asking_for_lines(files):
    path = files.write(
        "a.md", "Ask a `fireman`.\n\nCall a postman. <!-- evenhand-ignore -->\n\nPay a milkman."
    )
    (document,) = reading.read([path], Settings())
    words = ("fireman", "postman", "milkman")
    assert [document.is_ignored(document.text.index(word), "x") for word in words] == [True, True, False]


def test_one_unreadable_cell_costs_only_its_row(files):
    read = files.read("a.csv", f"id,text\n1,She ran.\n2,{'<div>' * 3000}He sat.</div>\n3,He ran.\n")
    assert list(read.texts) == ["1", "3"]
    assert read.skipped[0].reason.startswith("row 3 nests its tags")
