import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand import reading
from evenhand.schema.errors import EvenhandError
from evenhand.schema.settings import Settings

PASSAGE = 'Ada fixed the pump; then she said, "Done."'
ROWS = [
    ["item_id", "grade", "passage", "stem", "option_a", "option_b", "answer"],
    ["007", "3", PASSAGE, "What did Ada fix?", "her bike", "the pump", "the pump"],
    ["008", "3", PASSAGE, "Who spoke, and why?", "Ada", "José", "A"],
    ["009", "4", "", "Tom has 3 pens. How many are his?", "3", "4", "A"],
]
TEXTS = {
    "007": f"{PASSAGE}\n\nWhat did Ada fix?\n\nher bike\n\nthe pump",
    "008": "Who spoke, and why?\n\nAda\n\nJosé",
    "009": "Tom has 3 pens. How many are his?\n\n3\n\n4",
}
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


def as_csv(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def as_xlsx(sheets, change=lambda workbook: None):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(workbook)
    stream = io.BytesIO()
    workbook.save(stream)
    return stream.getvalue()


SHAPES = {
    "clean": ROWS,
    "header case": [[f" {name.replace('_', ' ').title()} " for name in ROWS[0]], *ROWS[1:]],
    "empty rows": [[], ROWS[0], [""] * 7, ROWS[1], [], *ROWS[2:], [" "]],
    "title": [["Spring bank, form B"], ["Subject:", "Reading"], [], *ROWS],
    "padded title": [["Spring bank", *[""] * 6], *ROWS],
    "empty column": [["", *row, ""] for row in ROWS],
    "column order": [row[::-1] for row in ROWS],
    "repeated header": [*ROWS[:2], ROWS[0], *ROWS[2:]],
}
SAVERS = {
    "comma.csv": lambda rows: as_csv(rows).encode("utf-8-sig"),
    "semicolon.csv": lambda rows: as_csv(rows, delimiter=";").encode("cp1252"),
    "stated.csv": lambda rows: "sep=|\n" + as_csv(rows, delimiter="|", quoting=csv.QUOTE_ALL),
    "tabs.tsv": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "unquoted.tsv": lambda rows: "\n".join("\t".join(row) for row in rows),
    "book.xlsx": lambda rows: as_xlsx({"Items": rows}),
}


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("shape", SHAPES)
def test_an_item_bank_reads_the_same_however_it_was_saved(files, name, shape):
    read = files.read(name, SAVERS[name](SHAPES[shape]))
    assert read.texts == TEXTS
    assert read.documents[0].metadata == {"item_id": "007", "grade": "3", "answer": "the pump"}
    assert not read.skipped


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", "\n\n".join(map(json.dumps, RECORDS))),
        ("a.jsonl", "\n".join(json.dumps(record, indent=2) for record in RECORDS)),
        ("a.jsonl", json.dumps(RECORDS, indent=1)),
        ("a.json", json.dumps(RECORDS)),
        ("a.json", json.dumps({"title": "Spring bank", "bank": RECORDS}, indent=1)),
        ("a.json", json.dumps({record["item_id"]: record for record in RECORDS})),
        ("a.json", "\n".join(map(json.dumps, RECORDS))),
    ],
)
def test_json_in_any_arrangement(files, name, content):
    assert files.read(name, content).texts == TEXTS


def test_questions_nested_under_their_passage(files):
    questions = [
        {
            "id": "q1",
            "question": "What did Ada fix?",
            "choices": [{"label": "A", "text": "her bike"}, "a pump"],
        },
        {"id": "q2", "question": "Who spoke to her?", "choices": ["Tom"]},
    ]
    read = files.read(
        "a.json", json.dumps([{"passage": PASSAGE, "meta": {"grade": 3.0}, "questions": questions}])
    )
    assert list(read.texts.values()) == [
        f"{PASSAGE}\n\nWhat did Ada fix?\n\nher bike\n\na pump",
        "Who spoke to her?\n\nTom",
    ]
    assert read.documents[1].metadata["meta_grade"] == "3"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text().filter(str.strip), min_size=1, max_size=4), st.booleans())
def test_jsonl_text_is_kept_to_the_character(texts, is_ascii):
    records = ({"id": 1, "text": text, "spans": [{"start": 0, "at": [1, 2]}]} for text in texts)
    source = "\n".join(json.dumps(record, ensure_ascii=is_ascii) for record in records)
    documents = list(reading.read_text(source, "a.jsonl", Settings(include=("other-languages",))))
    documents = [document for document in documents if hasattr(document, "text")]
    assert [document.text for document in documents] == texts
    assert [document.id for document in documents] == ["1", "1~2", "1~3", "1~4"][: len(texts)]


def test_a_broken_line_costs_only_itself(files):
    read = files.read("a.jsonl", '{"text": "She ran."}\n{"text": "He\n{"text": "He sat \\ud83d."}\n')
    assert read.texts == {"a.jsonl:1": "She ran.", "a.jsonl:3": "He sat \ufffd."}
    assert read.skipped[0].reason.startswith("line 2 ")
    assert "line 3" in files.refusal("b.json", '[\n{"text": "She ran."},\n{"text": }\n]')


def test_rows_are_placed_as_the_spreadsheet_numbers_them(files):
    read = files.read("a.csv", 'Bank\n\nid,text\n1,"She ran.\nHe sat."\n\n2,He ran.\n')
    assert [document.locate(0).place for document in read.documents] == ["row 4", "row 6"]


def test_sheets_merged_cells_and_hidden_drafts(files):
    def change(workbook):
        workbook["Maths"].merge_cells("B2:B3")
        workbook["Drafts"].sheet_state = "hidden"

    maths = [["ID", "Grade", "Question"], [1, 5.0, "How old is she?"], [2, None, "How old is he?"]]
    notes = [["Read me"], ["Mr. Hale wrote all of these items in May."]]
    read = files.read(
        "a.xlsx", as_xlsx({"Notes": notes, "Reading": ROWS, "Maths": maths, "Drafts": maths}, change)
    )
    assert list(read.texts) == [*TEXTS, "1", "2"]
    assert read.documents[-1].metadata == {"sheet": "Maths", "id": "2", "grade": "5"}
    assert read.documents[-1].locate(0).place == "Maths, row 3"
    assert [(part.kind, part.heading) for part in read.left_out] == [
        ("sheet", "Notes"),
        ("hidden sheet", "Drafts"),
    ]


def test_choosing_columns(files):
    table = "before,after\nShe ran to the gate.,He sat on the wall.\n"
    assert "--text-column before" in files.refusal("a.csv", table)
    assert "before, after" in files.refusal("a.csv", table, text_columns=("stem",))
    assert files.read("a.csv", table, text_columns=("After", "before")).paragraphs == [
        "He sat on the wall.",
        "She ran to the gate.",
    ]
    (part,) = files.read("a.csv", table, text_columns=("after",)).left_out
    assert (part.kind, part.heading, part.words) == ("column", "before", 5)
    assert "--text-column" in files.refusal("a.csv", "x,y\n1,2\n")


@pytest.mark.parametrize(
    ("table", "text"),
    [
        ("n,wording\n1,She ran to the gate.", "She ran to the gate."),
        ("1,She ran to the gate.", "She ran to the gate."),
        ("text\nShe ran, and he sat.", "She ran, and he sat."),
        ("Item,Question,A,B,Key\nQ1,Who is she?,Ada,Tom,A", "Who is she?\n\nAda\n\nTom"),
        ("question,correct_answer,distractor1\nWho is she?,Ada,Tom", "Who is she?\n\nAda\n\nTom"),
        ("passage,stem,rationale\nP1,Who is she?,He is not the one.", "Who is she?\n\nHe is not the one."),
        ('id,stem\n1,"<p>Who is <b>she</b>?</p><p>Ada&apos;s aunt</p>"', "Who is she?\n\nAda's aunt"),
    ],
)
def test_columns_that_leave_no_doubt(files, table, text):
    assert files.read("a.csv", table).document.text == text


def test_a_shifted_row_or_an_open_quote_is_never_misread(files):
    read = files.read("a.csv", "id,text,grade\n1,She ran, and he sat.,3\n2,He ran to her.,4\n")
    assert list(read.texts) == ["2"]
    assert read.skipped[0].reason.startswith("row 2 has more cells")
    assert "row 2" in files.refusal("a.csv", 'id,text\n1,"She ran.\n2,He sat.\n')
    assert "holds no text" in files.refusal("a.csv", "id,text\n")


def test_read_tables(files):
    path = files.write("a.csv", "My words;;\n\nHead Word;Definition;\nnurse;one who cares;\n")
    (table,) = reading.read_tables(path, expect=["definition"])
    assert table.find("lemma", "headword") == "head_word"
    assert [(row.number, row.cells) for row in table.rows] == [
        (4, {"head_word": "nurse", "definition": "one who cares"})
    ]
    with pytest.raises(EvenhandError, match=r"gone\.csv: cannot be opened"):
        reading.read_tables(files.folder / "gone.csv")


def test_a_header_in_two_rows(files):
    table = "ID,Stem,Options,,Key\n,,A,B,\n1,Who is she?,Ada,her aunt,A\n"
    assert files.read("a.csv", table).texts == {"1": "Who is she?\n\nAda\n\nher aunt"}


def test_typing_differences_split_no_group_and_double_no_passage(files):
    table = (
        "subject,passage,stem\nMaths,It's her old pen.,Whose is it?\nmaths,It’s her  old pen.,What is it?\n"
    )
    first, second, third = files.read("a.csv", table + "#N/A,,Who is he?").documents
    assert (second.text, second.metadata, third.metadata) == ("What is it?", first.metadata, {})


def test_each_of_several_files_may_have_its_own_text_column(files):
    paths = files.write("a.csv", "id,one\n1,She ran."), files.write("b.csv", "id,two\n2,He sat.")
    assert files.read_paths(*paths, text_columns=("one", "two")).texts == {"1": "She ran.", "2": "He sat."}
    assert "'two'" in files.refusal("a.csv", "id,one\n1,She ran.", text_columns=("one", "two"))


@pytest.mark.parametrize(
    "table",
    [
        "id,question,answers\n1,Who rows the boat?,her aunt|his son\n",
        "id,Question - max 120 characters,Answer 1 - max 75 characters,Answer 2 - max 75 characters\n"
        "1,Who rows the boat?,her aunt,his son\n",
        "id,stem,option\n1,Who rows the boat?,her aunt\n1,Who rows the boat?,his son\n",
        "id,stem,option\n1,Who rows the boat?,her aunt\n,,his son\n",
        "id,stem,option_a,rationale\n1,Who rows the boat?,her aunt,his son\n",
    ],
)
def test_options_and_short_rationales_are_never_taken_for_labels(files, table):
    assert files.read("a.csv", table).texts == {"1": "Who rows the boat?\n\nher aunt\n\nhis son"}


def test_a_first_item_with_no_full_stop_is_no_header(files):
    assert len(files.read("a.csv", "1,Name the queen\n2,She has two pens. Whose are they?\n").documents) == 2


def test_a_formula_with_no_saved_value_is_listed(files):
    rows = [["id", "text"], [1, "She ran."], [2, '=B2&" Why?"']]
    (skipped,) = files.read("a.xlsx", as_xlsx({"Items": rows})).skipped
    assert skipped.reason.startswith("row 3 has a formula with no saved value in column B")


def test_signs_in_a_cell_of_html_are_not_tags(files):
    read = files.read("a.csv", "text\n<p>If n<m then she wins and m>k.</p>\n")
    assert read.document.text == "If n<m then she wins and m>k."
