import csv
import gzip
import json
import zipfile

import openpyxl
import pytest

import evenhand
from evenhand.workflows.dictionary.sources import lmf

NOUNS = """\
  1 A licence, which is indented.
  2 WordNet 9.1 Copyright by nobody.
00000001 18 n 02 horseman 0 horseback_rider 0 000 | a man who rides; "he is a fine horseman"; "go" - Poet
00000002 18 n 01 horseman 1 000 | a person who breeds horses
00000003 18 n 01 picador 0 001 @ 00000001 n 0000 | a horseman in a bullfight
00000004 18 n 01 Lady_Vale 0 001 @i 00000002 n 0000 | English breeder
00000005 05 n 01 mare 0 000 | a woman's horse
"""
LMF = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.3.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="t" label="Test Wordnet" language="en" version="2025">
  <LexicalEntry id="e1"><Lemma writtenForm="horseman"/>
    <Sense id="a" synset="s1"/><Sense id="b" synset="s2"/></LexicalEntry>
  <LexicalEntry id="e2"><Lemma writtenForm="horseback rider"/><Sense id="c" synset="s1"/></LexicalEntry>
  <LexicalEntry id="e3"><Lemma writtenForm="picador"/><Sense id="d" synset="s3"/></LexicalEntry>
  <LexicalEntry id="e4"><Lemma writtenForm="Lady Vale"/><Sense id="e" synset="s4"/></LexicalEntry>
  <LexicalEntry id="e5"><Lemma writtenForm="mare"/><Sense id="f" synset="s5"/></LexicalEntry>
  <Synset id="s1" partOfSpeech="n" lexfile="noun.person"><Definition>a man who rides</Definition>
    <Example>"he is a fine horseman"</Example><Example>they rode</Example></Synset>
  <Synset id="s2" partOfSpeech="n" lexfile="noun.person">
    <Definition>a person who breeds horses</Definition></Synset>
  <Synset id="s3" partOfSpeech="n" lexfile="noun.person"><Definition>a horseman in a bullfight</Definition>
    <SynsetRelation relType="hypernym" target="s1"/></Synset>
  <Synset id="s4" partOfSpeech="n" lexfile="noun.person"><Definition>English breeder</Definition>
    <SynsetRelation relType="instance_hypernym" target="s2"/></Synset>
  <Synset id="s5" partOfSpeech="n" lexfile="noun.animal"><Definition>a woman's horse</Definition></Synset>
</Lexicon>
</LexicalResource>
"""
EXPECTED = [
    ("horseman", "male", False),
    ("horseback rider", "male", False),
    ("horseman", "neutral", False),
    ("picador", "male", False),
    ("Lady Vale", "female", True),
    ("mare", None, False),
]


def assert_is_the_small_wordnet(audit):
    assert audit.entries.select("headword", "gender", "is_name").rows() == EXPECTED
    assert audit.examples["text"].to_list() == ["he is a fine horseman"]


def write_archive(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("wordnet/data.noun", NOUNS)


def test_a_database_folder_counts_its_bad_lines_and_missing_files(tmp_path):
    (tmp_path / "dict").mkdir()
    (tmp_path / "dict" / "data.noun").write_text(NOUNS + "00000006 18 n 03 cut_short\n")
    audit = evenhand.audit_dictionary(tmp_path)
    assert_is_the_small_wordnet(audit)
    assert "WordNet 9.1" in repr(audit)
    assert audit.skipped["reason"].to_list() == ["is not a WordNet synset", *["is missing"] * 3]
    assert audit.skipped["source"][0].endswith("data.noun, line 8")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("wn.xml", LMF.encode()),
        ("wn.XML.gz", gzip.compress(LMF.encode())),
        ("older.xml", LMF.replace("lexfile=", "dc:subject=").encode()),
        ("wide.xml", LMF.replace("UTF-8", "UTF-16").encode("utf-16")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wn_lmf_gives_the_same_as_the_database(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert_is_the_small_wordnet(evenhand.audit_dictionary(tmp_path / name))


def test_wn_lmf_without_lexicographer_files_has_its_people_inferred(tmp_path):
    (tmp_path / "wn.xml").write_text(
        LMF.replace("lexfile=", "note=").replace("English breeder", "English poet")
    )
    assert_is_the_small_wordnet(evenhand.audit_dictionary(tmp_path / "wn.xml"))


def test_wn_lmf_lists_what_it_skips_and_expands_no_entity(tmp_path):
    (tmp_path / "secret.txt").write_text("a secret man")
    text = LMF.replace('.dtd">', f'.dtd" [<!ENTITY x SYSTEM "{(tmp_path / "secret.txt").as_uri()}">]>')
    text = (
        text.replace("who rides<", "who rides &x;<")
        .replace("a woman's horse", "")
        .replace('synset="s3"', 'synset="s9"')
    )
    text = text.replace("</LexicalResource>", '<Lexicon id="fr" language="fr"/></LexicalResource>')
    (tmp_path / "wn.xml").write_text(text)
    audit = evenhand.audit_dictionary(tmp_path / "wn.xml")
    assert "secret" not in " ".join(audit.entries["definition"])
    reasons = [reason[:17] for reason in audit.skipped["reason"]]
    assert reasons == ["is in 'fr', not E", "has no headword", "has no definition", "points to synset "]


def test_wn_lmf_is_read_wherever_the_schema_lets_a_thing_stand(tmp_path):
    (tmp_path / "wn.xml").write_text("""<LexicalResource xmlns:dc="urn:dc">
    <Lexicon id="base" language="en-GB">
      <LexicalEntry id="e1"><Lemma writtenForm="pilot" partOfSpeech="n"/>
        <Sense id="a" synset="s1"><Example>the pilot lost his way</Example></Sense></LexicalEntry>
      <Synset id="s1" dc:subject="transport.air"><Definition language="fr">qui vole</Definition>
        <Definition>a person who flies</Definition><Example language="fr">il vole</Example></Synset>
    </Lexicon>
    <LexiconExtension id="more" language="en"><Extends id="base" version="1"/>
      <LexicalEntry id="e2"><Lemma writtenForm="flier" partOfSpeech="n"/><Sense id="b" synset="s1"/>
      </LexicalEntry>
      <ExternalLexicalEntry id="e1"><Sense id="c" synset="s2"/>
        <ExternalSense id="a"><Example>she is a pilot</Example></ExternalSense></ExternalLexicalEntry>
      <ExternalLexicalEntry id="e9"/>
      <Synset id="s2"><ILIDefinition>one who guides ships</ILIDefinition></Synset>
      <ExternalSynset id="s1"><Example>a born flier</Example></ExternalSynset>
    </LexiconExtension></LexicalResource>""")
    read = lmf.read(tmp_path / "wn.xml")
    examples = ("a born flier", "the pilot lost his way", "she is a pilot")
    assert [(s.headwords, s.definition, s.examples, s.part_of_speech, s.is_person) for s in read.senses] == [
        (("pilot", "flier"), "a person who flies", examples, "noun", None),
        (("pilot",), "one who guides ships", (), "noun", None),
    ]
    assert [skipped.source[-8:] for skipped in read.skipped] == ["entry e9"]


@pytest.fixture
def no_wordnet(monkeypatch, tmp_path):
    """A machine with no WordNet, whose downloader fetches nothing."""
    import nltk

    for variable in ("WNSEARCHDIR", "WNHOME"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr("evenhand.workflows.dictionary.sources.locating.SYSTEM_FOLDERS", ())
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk_data")])
    monkeypatch.setattr(nltk, "download", lambda *_, **__: False)
    monkeypatch.chdir(tmp_path)
    return nltk


def test_a_missing_wordnet_says_how_to_get_one(no_wordnet, cli):
    run = cli("dictionary", "wordnet", "-o", "out")
    assert run.code == 2
    assert "apt install wordnet-base" in run.err


def test_wordnet_is_downloaded_once_by_nltk(no_wordnet, monkeypatch, tmp_path):
    asked = []

    def download(name, quiet):
        asked.append(name)
        write_archive(tmp_path / "nltk_data" / "corpora" / "wordnet.zip")

    monkeypatch.setattr(no_wordnet, "download", download)
    evenhand.audit_dictionary().save("wordnet")  # A folder of that name must not hide the keyword.
    assert_is_the_small_wordnet(evenhand.audit_dictionary("wordnet"))
    assert asked == ["wordnet"]


def test_wordnets_own_variable_is_followed(no_wordnet, monkeypatch, tmp_path):
    monkeypatch.setenv("WNHOME", str(tmp_path))
    with pytest.raises(evenhand.EvenhandError, match="WNHOME"):
        evenhand.audit_dictionary()
    (tmp_path / "data.noun").write_text(NOUNS)
    assert_is_the_small_wordnet(evenhand.audit_dictionary())


def as_xlsx(path, rows):
    book = openpyxl.Workbook()
    for row in [["Our glossary"], [], ["Term", "Meaning", "Example sentence"], *rows]:
        book.active.append(row)
    book.save(path)


def as_jsonl(path, rows):
    lines = (json.dumps({"word": word, "gloss": text, "examples": [example]}) for word, text, example in rows)
    path.write_text("\n".join(lines))


def as_european_csv(path, rows):
    with path.open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows([[" HEADWORD ", "Definition", "Example"], [], *rows])


@pytest.mark.parametrize(
    ("name", "write"), [("a.xlsx", as_xlsx), ("a.jsonl", as_jsonl), ("a.csv", as_european_csv)]
)
def test_every_kind_of_table_gives_the_same_audit(audited, glossary, tmp_path, name, write):
    write(tmp_path / name, list(csv.reader(glossary.read_text().splitlines()))[1:])
    audit = evenhand.audit_dictionary(tmp_path / name)
    assert audit.findings.equals(audited.findings)
    assert audit.flags.drop("document").equals(audited.flags.drop("document"))


def test_a_cell_may_hold_several_senses_or_headwords(audit_rows):
    rows = [
        ("Lord (n.)", "1. a&nbsp;<i>nobleman</i> 2. a person with power"),
        ("actor, player", 'a person who acts; "she is a fine actor"'),
        ("teen", "a person aged 13 to 19. Often used informally."),
    ]
    audit = audit_rows(rows)
    assert audit.entries.select("entry", "gender").rows() == [
        ("row 2, sense 1/Lord (n.)", "male"),
        ("row 2, sense 2/Lord (n.)", "neutral"),
        ("row 3/actor", "neutral"),
        ("row 3/player", "neutral"),
        ("row 4/teen", "neutral"),
    ]
    assert audit.examples["text"].to_list() == ["she is a fine actor"]


def test_accents_count_however_they_are_encoded(audit_rows):
    rows = [("intended", "a fiance\u0301e"), ("betrothed", "a fianc\u00e9e")]
    assert audit_rows(rows).entries["gender"].to_list() == ["female", "female"]


def test_skipped_rows_are_counted_and_named(cli, tmp_path):
    (tmp_path / "a.csv").write_text("word,definition\nnun,a woman\n,a man\nmonk,\nnun,a woman\n")
    run = cli("dictionary", "a.csv", "-o", "out", cwd=tmp_path)
    assert run.code == 0
    assert "1 entry," in run.out
    assert run.err.splitlines() == [
        "warning: skipped a.csv, row 3: has no headword",
        "warning: skipped a.csv, row 4: has no definition",
        "warning: skipped a.csv, row 5: repeats row 2",
    ]


def test_unusual_columns_can_be_named(cli, tmp_path):
    (tmp_path / "a.csv").write_text("Stichwort,Sinn\nnun,a woman in a convent\n")
    columns = ("--headword-column", "stichwort", "--definition-column", "Sinn")
    assert "1 female" in cli("dictionary", "a.csv", "-o", "out", *columns, cwd=tmp_path).out


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", b"word,colour\nnun,grey\n", "no 'definition' column (it has word, colour)"),
        ("a.csv", b"colour,definition\ngrey,a nun\n", "no 'headword' column"),
        ("a.csv", b"word,definition\n", "holds no entries"),
        ("a.csv", b"word,definition\nnun,\n", "row 2: has no definition"),
        ("a.csv", b"", "a.csv"),
        ("a.jsonl", b"{not json\n", "line 1"),
        ("a.xlsx", b"PK\x03\x04 cut short", "damaged"),
        ("a.xml", LMF.encode()[:600], "not well-formed XML"),
        ("a.xml", b"<book><p>Hello</p></book>", "not WN-LMF"),
        ("a.xml.gz", gzip.compress(LMF.encode())[:200], "cut short"),
        ("a.tar.gz", b"x", "unpack it"),
        ("a.zip", b"x", "damaged"),
        ("a.docx", b"PK\x03\x04", "save it as CSV"),
        ("absent.csv", None, "does not exist"),
        (".", None, "no data.noun"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_that_names_it(cli, tmp_path, name, data, message):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    run = cli("dictionary", name, "-o", "out", cwd=tmp_path)
    assert run.code == 2
    assert run.err.startswith(f"error: {name}")
    assert message in run.err
    assert run.err.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_a_folder_of_the_users_is_left_alone(cli, glossary, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert cli("dictionary", glossary, "-o", tmp_path).code == 2
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
