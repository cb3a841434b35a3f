import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand import reading
from evenhand.schema.errors import EvenhandError
from evenhand.schema.settings import Settings

TEXT = "Zoë said, “He’s my café’s chef.”\n\nShe paid £5 – and left."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(files, encoding, line_end):
    assert files.read("a.TXT", TEXT.replace("\n", line_end).encode(encoding)).document.text == TEXT


@pytest.mark.parametrize("encoding", ["mac-roman", "utf-16-le"])
def test_another_encoding_is_never_guessed(files, encoding):
    assert "--encoding" in files.refusal("a.txt", TEXT.encode(encoding))
    assert files.read("a.txt", TEXT.encode(encoding), encoding=encoding).document.text == TEXT


def test_mixed_stated_and_unknown_encodings(files):
    assert "mixes UTF-8" in (
        message := files.refusal("a.txt", f"{TEXT}\n".encode() + "café".encode("cp1252"))
    )
    assert "line 4" in message
    page = '<meta charset="windows-1250"><p>Łucja met Dvořák.'.encode("cp1250")
    assert files.read("a.html", page).document.text == "Łucja met Dvořák."
    with pytest.raises(EvenhandError, match="--encoding does not know"):
        files.read("a.txt", TEXT, encoding="rot13")


@pytest.mark.parametrize("width", [40, 72, 100])
def test_wrapped_lines_are_joined(files, prose, width):
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in prose(30))
    assert files.read("a.txt", wrapped).paragraphs == prose(30)


def test_a_paragraph_to_a_line(files, prose):
    lines = ["The Harbour", *prose(5), "Questions", "a) the wall", "b) the boat"]
    assert files.read("a.txt", "\n".join(lines)).paragraphs == lines


def test_typesetters_characters_are_not_text(files):
    assert (
        files.read("a.txt", "The ﬁre\u00adman\u200b saw\u00a0Rene\u0301e.").document.text
        == "The fireman saw Renée."
    )


def test_chapter_lines_open_chapters(files, prose):
    one, two = prose(2)
    text = f"CHAPTER I\n\n{one}\n\nChapter 2 shows the rest\n\nChapter II. The Storm\n\n{two}"
    assert files.read("a.txt", text).chapters == ["CHAPTER I", "Chapter II. The Storm"]


MARKDOWN = """---
author: Mr. Nobody
---
# The *Harbour* {#top .big}

<div class="note" markdown="1">
Ask **her**{: data-type="term"} about [the map](https://example.org/he/him "his").[^1]
</div>

![Ada&#8217;s boat](he.png "The boat at rest. (credit: Mr. Lens)")

<x-pi>class="summary" title="Summary"</x-pi>

## Crew

| Name | Post |
|---|---|
| Ada | she steers |

- one man
- two women

> He said so,
> and left.

```python
he = "him"
```

    An indented paragraph about her.

::: {.aside}
A [small]{.caps} set {1, 2} <!-- his --> of <b>her</b>oes ~~men~~.
:::

[^1]: Her note.
"""


def test_markdown_markup_is_not_text(files):
    read = files.read("a.md", MARKDOWN)
    assert read.paragraphs == [
        *("The Harbour", "Ask her about the map.", "Ada’s boat", "The boat at rest.", "Crew"),
        *("Name", "Post", "Ada", "she steers", "one man", "two women", "He said so, and left."),
        *("An indented paragraph about her.", "A small set {1, 2} of heroes .", "Her note."),
    ]
    kinds = [read.section_of(words).kind for words in ("Ask", "Ada’s", "The boat", "Her note")]
    assert kinds == ["body", "alt-text", "caption", "footnote"]
    assert read.section_of("one man").heading == "Crew"
    assert {part.kind for part in read.left_out} == {
        *("code", "credits", "comments", "front matter", "tracked deletions")
    }
    assert [read.document.text[a:b] for a, b in read.document.quotations] == ["He said so, and left."]


HTML = """<!DOCTYPE html><html><head><title>He</title><style>.he { }</style>
<script>var he = "<p>him</p>";</script></head>
<body><nav><a href="/">Mr. Home</a></nav><h1 class="he">The<br>Harbour</h1>
<p title="she">Then <a href="/her/he">she</a> met
the fire<b>man</b><sup>2</sup> &amp; his 3 m<sup>2</sup> <img src="he.png" alt="Her boat"> of sail.
<p hidden>he<p style="display: none">he
<ul><li>one man<li>two women</ul><table><tr><td>she<td>he</table>
<figure><img alt="photo_12.jpg"><figcaption>Her crew</figcaption></figure>
</body></html><p>After the end, he left."""


def test_html_reads_as_a_browser_shows_it(files):
    read = files.read("a.html", HTML)
    assert read.paragraphs == [
        *("The Harbour", "Then she met the fireman & his 3 m2 of sail.", "Her boat", "one man", "two women"),
        *("she", "he", "Her crew", "After the end, he left."),
    ]
    assert read.section_of("Her crew").kind == "caption"


def test_tags_left_open_lose_no_text(files):
    assert len(files.read("a.html", "<div><font>She ran." * 400).paragraphs) == 400
    assert "too deeply" in files.refusal("b.html", "<div>She ran." * 5000)
    assert "flatten" in files.refusal("c.md", ">" * 200 + " She ran.")


@pytest.mark.parametrize(
    ("name", "source"), [("a.md", MARKDOWN), ("a.html", HTML), ("a.txt", "  So he\ttold her\nthat  she won.")]
)
def test_each_word_leads_back_to_its_line_and_column(files, name, source):
    document = files.read(name, source).document
    lines = source.split("\n")
    places = [
        (word[0], document.locate(word.start()))
        for word in re.finditer(r"\b([Ss]?[Hh](e|er|is)|women)\b", document.text)
    ]
    assert len(places) == len({(at.line, at.column) for _, at in places}) >= 3
    for word, at in places:
        before, after = lines[at.line - 1][: at.column - 1], lines[at.line - 1][at.column - 1 :]
        assert after.startswith(word)
        assert not before.endswith(("/", 'class="', 'title="', "<!-- "))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["{}", "*{}*", "**{}**", "[{}](he/she)", '<i title="he">{}</i>', "&amp; {}"]),
            st.sampled_from(["he", "she", "saw"]),
            st.sampled_from([" ", "\n", "\n\n", "\n\n- ", "\n\n> ", "\n\n## ", " <!-- she --> "]),
        ),
        min_size=1,
        max_size=25,
    )
)
def test_markdown_positions_hold_under_any_markup(pieces):
    source, expected = "", []
    for form, word, gap in pieces:
        before = source + form.partition("{")[0]
        expected.append((before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1))
        source += form.format(word) + gap
    document, *_ = reading.read_text(source, "a.md", Settings())
    found = [document.locate(word.start()) for word in re.finditer(r"\w+", document.text)]
    assert [(at.line, at.column) for at in found] == expected


def test_ignore_comments(files):
    source = """<!-- evenhand-ignore -->
Alpha is
bravo.

Charlie is <!-- evenhand-ignore [generic-he, marked-term] -->
delta and `echo` and `<!-- evenhand-ignore-start -->` foxtrot.

<!-- evenhand-ignore-start marked-term -->

Golf.

- Hotel.

<!-- evenhand-ignore-end -->
India.
"""
    document = files.read("a.md", source).document
    words = re.findall(r"Alpha|bravo|Charlie|delta|echo|foxtrot|Golf|Hotel|India", source)

    def ignored(rule):
        return " ".join(word for word in words if document.is_ignored(document.text.index(word), rule))

    assert ignored("marked-term") == "Alpha bravo Charlie echo Golf Hotel"
    assert ignored("generic-he") == "Alpha bravo Charlie echo"
    assert ignored("generic-she") == "Alpha bravo echo"


def test_a_books_title_is_not_its_only_chapter(files):
    book = "# Tales\n\n## The Fox\n\nShe ran.\n\n### Later\n\nShe slept.\n\n## The Hen\n\nHe ran."
    assert files.read("book/a.md", book).chapters == ["The Fox", "The Hen"]
    files.write("book/b.md", "# More\n\nHe sat.")
    documents = files.read_paths(files.folder / "book").documents
    assert [{section.chapter for section in each.sections} for each in documents] == [{"Tales"}, {"More"}]


BACK_MATTER = """# Contents

- The Harbour 1
- The Storm 9

# The Harbour

She built it.

# References

Smith, John. 1990. *The King and His Men*. Oxford University Press.

Brown, P. (2004). Why he left. *Past*, 3, 1-9.

# Index

## A

Adams, John, 12, 45-47

Adams, Abigail, 13

# Photo Credits

Page 3: John Lens / Getty Images.
"""


def test_front_and_back_matter_is_left_out_unless_asked_for(files):
    read = files.read("a.md", BACK_MATTER)
    assert read.paragraphs == ["The Harbour", "She built it."]
    assert [(part.kind, part.heading, part.words) for part in read.left_out] == [
        ("contents", "Contents", 7),
        ("references", "References", 21),
        ("index", "Index", 9),
        ("credits", "Photo Credits", 9),
    ]
    assert files.read("a.md", BACK_MATTER, include=("index",)).section_of("Abigail").kind == "index"


@pytest.mark.parametrize("title", ["Index", "Sources", "Credits", "Contents", "References", "Price Index"])
@pytest.mark.parametrize("opening", ["", "- the sun\n- the wind\n\n"])
def test_a_lesson_with_such_a_title_is_kept(files, prose, title, opening):
    read = files.read("a.md", f"# {title}\n\n{opening}" + "\n\n".join(prose(4)))
    assert read.paragraphs[-4:] == prose(4)
    assert not read.left_out or (title, bool(opening)) == ("Contents", True)


def test_a_hyphen_at_a_line_end_stays_only_in_a_compound(files):
    text = "The police-\nman met his mother-in-\nlaw, a hard-\nworking Anglo-\nSaxon. "
    text += "Working is hard, she ex-\nplained."
    assert files.read("a.txt", text).document.text == (
        "The policeman met his mother-in-law, a hard-working Anglo-Saxon. Working is hard, she explained."
    )


@pytest.mark.parametrize(
    "lesson",
    [
        "Her brother is a ........ 1\n\nShe counts: 3, 6, 9, ........ 12\n\nHe sat on the ........ 14",
        "The teacher reads out “all rights reserved” and asks the girls what he means.",
        "# Sources\n\nSource A: A miner's wife, 1926. Women do the work that nobody counts.",
        "---\nTom: I am the captain.\n\nAda rows the boat for him.\n---",
    ],
)
def test_a_lesson_that_looks_like_front_matter_is_read(files, lesson):
    assert not files.read("a.md", f"{lesson}\n\nThat is all.").left_out


def test_a_committee_is_not_the_books_cast(files):
    members = "".join(f"{name} Rao, Professor, Delhi University\n\n" for name in ("Anil", "Sita", "Ravi"))
    assert files.read("a.txt", f"Members\n\n{members}She ran home.").paragraphs == ["She ran home."]
