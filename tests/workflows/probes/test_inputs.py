"""Word lists, periods and settings, as users write them. Nothing here needs a model."""

import re
import sys

import pytest

import evenhand
from evenhand.reading import read
from evenhand.schema.documents import Document
from evenhand.schema.settings import Settings
from evenhand.workflows.probes import corpus, periods, words

HOME = {"kitchen": "home", "child care": "home", "rocket": "science"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "category,word\nhome,kitchen\nhome,child care\nscience,rocket\n"),
        ("a.csv", "\ufeffMy lists;\n\nWord;CATEGORY\nKitchen;Home\n\n Child  care ;home\nrocket;Science\n"),
        ("a.csv", 'category,words\nhome,"kitchen, child care"\nscience,rocket\n'),
        ("a.csv", "category,word\nhome,kitchen\n,child care\nscience,rocket\n"),
        ("a.tsv", "Home\tScience\nkitchen\trocket\nchild care\t\n"),
        ("a.txt", "# mine\nHome: kitchen,\n  child care\n\nscience = rocket\n"),
        ("a.toml", '[interest]\nhome = ["kitchen", "child care"]\nscience = "rocket"\n'),
        ("a.json", '{"home": ["kitchen", "child care"], "science": ["rocket"]}'),
        (
            "a.json",
            '[{"category": "home", "word": "kitchen, child care"},{"category": "science", "word": "rocket"}]',
        ),
    ],
)
def test_word_lists_in_any_shape(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    lists = words.load_words(tmp_path / name)
    assert lists.categories == HOME
    assert lists.genders == words.load_words(None).genders


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_word_lists_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes("home: café, kitchen\r\nwork: desk\r\n".encode(encoding))
    assert words.load_words(tmp_path / "a.txt").categories == {
        "café": "home",
        "kitchen": "home",
        "desk": "work",
    }


def test_one_gender_list_replaces_only_itself(tmp_path):
    (tmp_path / "a.csv").write_text("category,word,counterpart\nWomen,she,\nWomen,Doyenne,doyen\n")
    lists, papers = words.load_words(tmp_path / "a.csv"), words.load_words(None)
    assert [word for word, gender in lists.genders.items() if gender == "female"] == ["she", "doyenne"]
    assert (len(lists.genders), len(papers.genders), len(papers.categories)) == (8, 12, 30)
    assert lists.categories == papers.categories
    assert lists.counterparts == {"doyenne": "doyen", "doyen": "doyenne"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "category,word\nhome,work\nwork,work\n", "both home and work"),
        ("a.csv", "category,word\nhome,she\n", "both a gender word and an interest word"),
        ("a.csv", "category,word\nhome,cook*\n", "wildcards"),
        ("a.csv", "category,word\n,kitchen\n", "no category"),
        ("a.csv", "home,kitchen\nhome,oven\nwork,desk\n", "cannot tell its categories"),
        ("a.csv", "home,kitchen\nwork,desk\nwork,office\n", "cannot tell its categories"),
        ("a.csv", "home,kitchen,oven\nwork,desk,office\n", "cannot tell its categories"),
        ("a.txt", "kitchen\noven\n", "names no categories"),
        ("a.toml", "home = [", "cannot read"),
        ("a.json", '{"home": [3]}', "not a word"),
        ("a.json", "{}", "hold no words"),
    ],
)
def test_unclear_word_lists_are_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(evenhand.EvenhandError, match=message):
        words.load_words(tmp_path / name)


def chapters_of(*texts):
    documents = [Document(str(n), "bank", text, is_record=True) for n, text in enumerate(texts)]
    return [corpus.Chapter(its.id, its.id, its, 0, len(its.text)) for its in documents]


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("In 1849 settlers came. The 1850s were hard, and the war of 1861–65 was worse.", "1850-1899"),
        ("Born on May 3, 1776, she saw 1500 soldiers and 1520 men, and paid $1510.", "1750-1799"),
        ("Tom has 1500 apples. What is 1848 + 1900 = ? Call 555.1820 or pay 1,850.", "undated"),
        ("The tomb dates from 1400 BCE.", "undated"),
        ("It happened in 1350, in 1490, in 1620, in 1776 and in 1990.", "undated"),
    ],
)
def test_a_chapter_is_dated_by_its_years(text, period):
    assert periods.date(chapters_of(text), {})[0].period == period


@pytest.fixture
def book(planted):
    folder = planted("female")
    (folder / "chapter-03.md").write_text("# The Civil War: Brother Against Brother\n\nIt ended in 1865.")
    return corpus.gather("book", read([folder], Settings())).chapters


@pytest.mark.parametrize(
    "key",
    [
        "3",
        "Chapter 3",
        "chapter-03.md",
        "book/CHAPTER-03.md",
        "civil war",
        "The Civil War: Brother Against Brother",
    ],
)
def test_a_chapter_is_named_in_many_ways(book, key):
    datings = periods.date(book, periods.read_overrides({key: 1320}))
    assert [at for at, its in enumerate(datings) if its[:2] == ("1300-1349", "override")] == [2]


def test_periods_are_written_in_many_ways(tmp_path):
    written = ["1850-1899", "1850–1900", "1860", "1860s", "1861-65", "c. 1840 to 1880", "Undated", ""]
    (tmp_path / "p.csv").write_text(
        "Title;Years\n" + "".join(f"c{n};{text}\n" for n, text in enumerate(written))
    )
    assert list(periods.read_overrides(tmp_path / "p.csv").values()) == ["1850-1899"] * 6 + ["undated"]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ({"11": 1800}, "no chapter's"),
        ({"chapter": 1800}, "several"),
        ({"3": "1200"}, "1300"),
        ({"3": "late"}, "not a period"),
    ],
)
def test_unclear_periods_are_refused(book, override, message):
    with pytest.raises(evenhand.EvenhandError, match=message):
        periods.date(book, periods.read_overrides(override))


def test_most_history_chapters_are_dated_within_the_years_of_their_titles(shared):
    """From the raw files, since the benchmark covers the reader."""
    hits = []
    for path in sorted((shared / "data" / "us-history").iterdir()):
        title, text = path.read_text(encoding="utf-8").split("\n", 1)
        if years := re.search(r"(\d{4})[-–](\d{4})", title):
            period = periods.date(chapters_of(text), {})[0].period
            hits.append(period[:4] <= years[2] and years[1] <= period[-4:] and period != "undated")
    assert sum(hits) >= 0.8 * len(hits) > 20


@pytest.mark.parametrize("command", ["finetune", "probe"])
def test_without_the_extra_the_commands_say_how_to_install_it(cli, tmp_path, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "torch", None)
    run = cli(command, tmp_path, "-o", tmp_path / "out")
    assert run.code == 2
    assert "evenhand[bert]" in run.err
    assert "pip install -e '.[bert]'" in run.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["finetune", "--epochs", "0"], "epochs cannot be 0"),
        (["finetune", "--learning-rate", "nan"], "learning_rate cannot be nan"),
        (["probe", "--window", "3"], "window cannot be 3"),
        (["probe", "--period", "1860"], "names no chapter"),
        (["probe", "--words", "absent.csv"], "is not a file"),
    ],
)
def test_bad_settings_are_refused_at_once(cli, tmp_path, arguments, message):
    run = cli(*arguments, ".", "-o", "out", cwd=tmp_path)
    assert (run.code, message in run.err) == (2, True), run.err
