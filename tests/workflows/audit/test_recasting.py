"""Corrections that change who is who: add, split, move, human, animal and the cast list."""

import random

import pytest

import evenhand
from evenhand.review import apply_corrections
from evenhand.schema.corrections import Correction
from evenhand.storage import saved_audit
from evenhand.storage.scratch import Scratch

CHAPTERS = {
    "1.txt": "Mary has a kite. She flies it. Paul has a drum, and he beats it. We all like Lake Naivasha.\n\n"
    '"I am tired," said Mary. Paul waved.',
    "2.txt": "Molly sings. We swim in Lake Naivasha. Mark the place on the map with a red mark.",
    "3.txt": "The fox laughed, and he ran off.",
    "4.txt": "It is wet. The road to St. Ives is shut today, etc. and so on. It will open.",
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    (folder / "text").mkdir()
    for name, text in CHAPTERS.items():
        (folder / "text" / name).write_text(text, encoding="utf-8")
    evenhand.audit(folder / "text", output=folder / "audit", workers=1)
    return folder


@pytest.fixture
def correct(book, tmp_path):
    def apply(*rows):
        (tmp_path / "rows.csv").write_text("\n".join(["action,target,value", *rows]), encoding="utf-8")
        audit = evenhand.load(book / "audit").correct(tmp_path / "rows.csv")
        assert audit.corrections["matched"].all(), audit.corrections["message"].to_list()
        return audit

    return apply


def cast_of(audit):
    people = audit.mentions.group_by("person").agg("text", "gender")
    return {(" ".join(words), *set(genders)) for _, words, genders in people.rows()}


def test_a_missed_person_is_added_in_every_file_and_later_rows_can_name_them(correct):
    audit = correct("add,Naivasha,female", "add,[[We]] swim,Naivasha", "animal,Naivasha")
    assert ("Naivasha We Naivasha", "female") in cast_of(audit)
    added = audit.with_sentences(audit.mentions.filter(name="Naivasha"))
    assert added["animal"].all()
    assert added["sentence"][0] == "We all like Lake Naivasha."


def test_an_added_mention_has_its_whole_sentence_past_an_abbreviation(correct):
    audit = correct("add,[[today]],female")
    added = audit.with_sentences(audit.mentions.filter(text="today"))
    assert added["sentence"].to_list() == ["The road to St. Ives is shut today, etc. and so on."]


def test_a_split_undoes_a_wrong_merge_and_each_keeps_their_pronouns_and_gender(correct):
    audit = correct("merge,Paul,Mary", "gender,Molly,female", "split,[[Paul]] has,male")
    assert {("Mary She I Mary", "female"), ("Paul he Paul", "male")} <= cast_of(audit)


def test_two_people_of_one_name_part_at_the_marked_mention(correct):
    assert {("Paul he", "male"), ("Paul", "male")} <= cast_of(correct("split,[[Paul]] waved,"))


def test_a_moved_mention_takes_its_turn_along(correct):
    audit = correct("move,said [[Mary]],Paul")
    assert ("Paul he I Mary Paul", "male") in cast_of(audit)
    assert audit.turns["gender"].to_list() == ["male"]


def test_one_mention_can_be_deleted(correct):
    audit = correct("move,[[Paul]] waved,", "not-a-person,[[Paul]] waved")
    assert audit.mentions.filter(name="Paul")["text"].to_list() == ["Paul", "he"]


def test_an_animal_can_be_made_human(correct, book):
    assert evenhand.load(book / "audit").mentions["animal"].any()
    assert not correct("human,and [[he]] ran").mentions["animal"].any()


@pytest.mark.parametrize(
    "sheet",
    [
        "name,gender,other names\nMary Otieno,female,Mary; Molly\nNaivasha,male,\nMark,male,\n",
        'Our cast\n\nName;Gender;Other Names\nMary Otieno;F;"Mary, Molly"\n\nNaivasha;Boy;\nMark;m;\n',
    ],
)
def test_a_cast_list_holds_across_files(cli, book, tmp_path, sheet):
    (tmp_path / "cast.csv").write_text(sheet, encoding="utf-8")
    evenhand.load(book / "audit").save(tmp_path / "audit")
    assert cli("report", tmp_path / "audit", "--cast", tmp_path / "cast.csv").code == 0
    audit = evenhand.load(tmp_path / "audit")
    assert {("Mary She I Mary Molly", "female"), ("Naivasha Naivasha", "male")} <= cast_of(audit)
    assert audit.mentions.filter(name="Mary Otieno").height == 5
    assert audit.corrections["matched"].to_list() == [True, True, False]


def test_a_cast_list_parts_two_of_its_people_who_were_taken_for_one(correct):
    audit = correct("merge,Paul,Mary", "cast,Mary,female", "cast,Paul,male")
    assert {("Mary She I Mary", "female"), ("Paul he Paul", "male")} <= cast_of(audit)


@pytest.mark.parametrize("target", ["I am tired", "“i am tired,”", "[[I]] am"])
def test_a_turn_goes_to_another_speaker_with_its_first_person(correct, target):
    audit = correct(f'speaker,"{target}",Paul')
    assert audit.turns["gender"].to_list() == ["male"]
    assert ("Paul he I Paul", "male") in cast_of(audit)
    words = audit.findings.filter(measure="spoken-words")["counts"][0]
    assert (words["female"], words["male"]) == (0, 3)


def test_a_turn_is_nobodys_until_the_row_is_withdrawn(correct, tmp_path):
    correct("speaker,I am tired,").save(tmp_path / "audit")
    audit = evenhand.load(tmp_path / "audit")
    assert audit.turns.select("person", "gender").rows() == [(None, "unknown")]
    assert ("I", "unknown") in cast_of(audit)
    (tmp_path / "none.csv").write_text("action,target,value")
    assert audit.correct(tmp_path / "none.csv").turns["gender"].to_list() == ["female"]


def test_a_speaker_is_someone_of_the_same_file_and_a_turn_is_speech(book, tmp_path):
    (tmp_path / "rows.csv").write_text("action,target,value\nspeaker,I am,Molly\nspeaker,Mary has,Paul")
    audit = evenhand.load(book / "audit").correct(tmp_path / "rows.csv")
    assert audit.corrections["message"].to_list() == [
        "“Molly” is not mentioned in 1.txt",
        "no turn of speech matches “[[Mary]] has”",
    ]


def test_a_name_in_two_rows_of_a_cast_list_is_refused(book, tmp_path):
    (tmp_path / "cast.csv").write_text("name,gender,other names\nAnn,f,Jo\nJoe,m,jo\n", encoding="utf-8")
    with pytest.raises(evenhand.EvenhandError, match="rows 2 and 3 both have 'jo'"):
        evenhand.audit(book / "text", cast=tmp_path / "cast.csv")


def test_any_rows_in_any_order_lose_no_mention_and_leave_one_name_a_person(book):
    tables, rng = saved_audit.load(book / "audit").tables, random.Random(0)
    before = set(tables.mentions.collect().select("document", "start").rows())
    targets = ["Mary", "Paul", "Molly", "Naivasha", "[[She]] flies", "[[Paul]] waved", "[[he]]", "[[kite]]"]
    targets += ["[[I]] am"]
    for _ in range(25):
        actions = rng.choices(["add", "split", "move", "merge", "cast", "human", "speaker"], k=6)
        rows = [
            Correction(
                it, rng.choice(targets), rng.choice(targets) if it in ("move", "merge", "speaker") else ""
            )
            for it in actions
        ]
        mentions = apply_corrections(list(enumerate(rows)), tables, Scratch(in_memory=True))[
            0
        ].mentions.collect()
        places = mentions.select("document", "start").rows()
        assert before <= set(places)
        assert places == sorted(set(places))
        assert mentions.n_unique("person") == mentions.n_unique(["person", "name"])
