import csv
import json
import random
import re

import docx
import polars as pl
import pptx
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

import evenhand
from evenhand.english.lexicon import first_name_gender, local_names

PASSAGE = "Peter has a farm with 12 goats. He feeds them every morning."
SWAPPABLE = {
    "forms": ("Tom has 5 pens. He keeps 2 for himself. The rest are not his. His teacher thanks him.", ""),
    "kin": ("Mr. Lee gives his son 4 stamps. An uncle sends 2 more. How many has the boy now?", "6"),
    "possessive": ("James' jar holds 7 beads. He adds 2. How many does he have?", "James has 9"),
    "local": ("Juma picks 6 mangoes. He eats 2 of them. Who has 4 left?", "juma"),
    "first": ("Kevin has 8 figs. He eats 1.", "7"),
    "goes-on": ("How many are left if he eats 2 more?", "5"),
    "shared-1": ("How many goats does Peter have if he sells 2?", "10"),
    "shared-2": ("How many legs do his goats have?", "48"),
}
LEFT = {
    "real": ("Roger Bannister ran 3 laps. He won 1.", "real person"),
    "titled": ("President Adams has 4 dogs. He walks 2.", "real"),
    "counts": ("Tom counts 12 boys in his class. He counts 9 more.", "Sex may matter"),
    "biology": ("David has one X chromosome. He has 2 children.", "Sex may matter"),
    "chance": ("Tom has 1 cousin. The chance that the cousin is a boy is 0.51.", "Sex may matter"),
    "grammar": ("John lost his 2 keys. Which word is a pronoun?", "words themselves"),
    "clinic": ("Robert is 54. He has had these symptoms for 3 weeks.", "Sex may matter"),
    "letters": ("Simon writes his name 2 times. How many letters has the name?", "words themselves"),
    "quotation": ('The sign says "Paul keeps his 3 goats here". How many legs are there?', "quotation"),
    "picture": ('<p>Sam has 3 kites. He flies 1.</p><img src="kites.png">', "picture"),
    "symbol": ("Xavier has x pens. He buys 2 more.", "Xavier"),
    "unsure": ("Alex met Henry at 5. He had 2 balls.", "unsure"),
    "verb": ("Mark has 9 stamps. Mark the number that he has left if he loses 2.", "name throughout"),
    "job": ("A mailman has 20 letters. He delivers 5.", "mailman"),
}
GIRLS = "Mary has 6 shells. She finds 2 more."


def write_bank(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "grade", "passage", "stem", "answer", "author"), *rows])


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    """So many people may not be swapped that everyone who may be is needed."""
    folder = tmp_path_factory.mktemp("bank")
    rows = [(name, 1, PASSAGE * ("shared" in name), *item, "Tom") for name, item in SWAPPABLE.items()]
    rows += [
        (f"{name}{n}", 1, "", stem, "", "") for name, (stem, _) in LEFT.items() for n in ("", "-2", "-3")
    ]
    write_bank(folder / "bank.csv", rows)
    evenhand.audit(folder / "bank.csv", output=folder / "audit", workers=1)
    return folder


@pytest.fixture(scope="module")
def rebalanced(bank, cli):
    run = cli("fix", bank / "audit", "-o", bank / "out", "--rebalance", "--workers", 1)
    assert run.code == 0, run.err
    with (bank / "out/bank.csv").open(encoding="utf-8") as file:
        return run, {row["id"]: row for row in csv.DictReader(file)}


def test_a_swap_is_whole(rebalanced):
    rows = rebalanced[1]
    names = {name: re.match(r"\w+", rows[name]["stem"])[0] for name in ("forms", "possessive", "local")}
    assert all(first_name_gender((name.lower(),)) == "female" for name in names.values())
    assert rows["forms"]["stem"] == (
        f"{names['forms']} has 5 pens. She keeps 2 for herself. "
        "The rest are not hers. Her teacher thanks her."
    )
    assert rows["forms"]["author"] == "Tom"
    assert (
        rows["kin"]["stem"]
        == "Ms. Lee gives her daughter 4 stamps. An aunt sends 2 more. How many has the girl now?"
    )
    assert rows["possessive"]["stem"].startswith(f"{names['possessive']}'s jar")
    assert rows["possessive"]["answer"] == f"{names['possessive']} has 9"
    assert rows["local"]["answer"] == names["local"].lower()
    assert names["local"].lower() in local_names()


def test_every_item_that_shares_a_passage_follows_it(rebalanced):
    first, second = (rebalanced[1][name] for name in ("shared-1", "shared-2"))
    name = first["passage"].split()[0]
    assert first["passage"] == second["passage"] == PASSAGE.replace("Peter", name).replace("He ", "She ")
    assert first["stem"] == f"How many goats does {name} have if she sells 2?"
    assert second["stem"] == "How many legs do her goats have?"
    assert rebalanced[1]["goes-on"]["stem"] == "How many are left if she eats 2 more?"


@pytest.mark.parametrize("name", LEFT)
def test_an_item_that_must_not_be_swapped_is_listed_with_the_reason(bank, rebalanced, name):
    stem, reason = LEFT[name]
    assert rebalanced[1][name]["stem"] == stem
    assert reason in evenhand.load(bank / "out").swaps.filter(item=name, status="left")["why"].item()


def test_it_prints_the_balance_that_a_second_audit_finds_and_why_it_is_not_even(bank, rebalanced):
    counts = evenhand.audit(bank / "out", workers=1).findings.filter(measure="distribution")["counts"][0]
    assert f"before, {counts['female']} female and {counts['male']} male" in rebalanced[0].out
    assert "Not even. No other swap" in rebalanced[0].out


def test_the_proposals_are_what_is_made_and_one_can_be_refused(bank, rebalanced, tmp_path):
    assert evenhand.propose_swaps(bank / "audit").equals(evenhand.load(bank / "out").swaps)
    (tmp_path / "rows.csv").write_text("action,target\nkeep,shared-2\n")
    swaps = evenhand.propose_swaps(evenhand.load(bank / "audit").correct(tmp_path / "rows.csv"))
    assert swaps.filter(pl.col("why").str.contains("refused"))["item"].to_list() == ["shared-1", "shared-2"]


def test_an_accepted_swap_is_made_alone_and_one_with_another_name_is_not(bank, tmp_path):
    proposed = evenhand.propose_swaps(bank / "audit")
    forms = proposed.filter(item="forms").row(0, named=True)
    rows = f"action,target,value\nswap,forms,{forms['people']}\nswap,local,Juma → Nobody\n"
    (tmp_path / "rows.csv").write_text(rows, encoding="utf-8")
    audit = evenhand.load(bank / "audit").correct(tmp_path / "rows.csv")
    assert evenhand.propose_swaps(audit).equals(proposed)
    made = evenhand.fix(audit, workers=1).swaps.filter(status="swapped")
    assert made.select("item", "after").rows() == [("forms", forms["after"])]


def test_each_group_is_evened_with_the_fewest_swaps_and_jobs_break_a_tie(tmp_path):
    boys = "Tom has 6 shells. He finds 2 more."
    pilot = "A pilot has 6 shells. He finds 2 more."
    first = [(f"a{n}", 1, "", stem, "", "") for n, stem in enumerate((boys, boys, GIRLS, GIRLS))]
    first += [(f"p{n}", 1, "", pilot, "", "") for n in range(4)]
    (tmp_path / "in").mkdir()
    write_bank(tmp_path / "in/first.csv", first)
    write_bank(tmp_path / "in/second.csv", [(f"b{n}", 1, "", GIRLS, "", "") for n in range(4)])
    (sheet := tmp_path / "terms.csv").write_text("file,term\nfirst.csv,autumn\nsecond.csv,spring\n")
    audit = evenhand.audit(tmp_path / "in", metadata_sheet=sheet, by="term", workers=1)
    revision = evenhand.fix(audit, rebalance=True, workers=1)
    assert revision.balance.select("female_after", "male_after").rows() == [(12, 12), (8, 8), (4, 4)]
    assert sorted(item[0] for item in revision.swaps["item"]) == list("bbpp")


def test_options_keys_and_feedback_follow_in_json_and_moodle(tmp_path):
    stem = "Tom has 5 pens and Ben has 3. He gives 1 away. Who has more?"
    record = {
        "stem": stem,
        "options": [{"text": "Tom"}, {"text": "Ben"}],
        "answer": "Tom",
        "rationale": "Tom has 4.",
    }
    fixed = {"stem": "King Henry has 3 horses. He rides 1. He feeds his 2 others. " * 9}
    (tmp_path / "in").mkdir()
    (tmp_path / "in/bank.json").write_text(json.dumps([record, fixed]))
    (tmp_path / "in/quiz.xml").write_text(
        f'<quiz><question type="shortanswer"><name><text>Q1</text></name><questiontext><text>{stem}</text>'
        "</questiontext><answer><text>Tom</text><feedback><text>He has 4.</text></feedback>"
        "</answer></question></quiz>"
    )
    evenhand.fix(
        evenhand.audit(tmp_path / "in", workers=1), output=tmp_path / "out", rebalance=True, workers=1
    )
    new = json.loads((tmp_path / "out/bank.json").read_text())[0]
    first, second = (option["text"] for option in new["options"])
    assert new["stem"] == f"{first} has 5 pens and {second} has 3. She gives 1 away. Who has more?"
    assert (new["answer"], new["rationale"]) == (first, f"{first} has 4.")
    quiz = (tmp_path / "out/quiz.xml").read_text()
    assert re.search(r"<text>(?!Tom)(\w+) has 5.*<answer><text>\1</text><feedback><text>She has 4", quiz)


def test_a_books_exercises_are_swapped_but_not_the_people_of_its_story(tmp_path):
    document = docx.Document()
    document.add_paragraph("David lived by the sea. He mended his nets, and he sold his fish. He was glad.")
    document.add_heading("Exercises")
    for line in (
        "David has 4 nets. He sells 1. How many are left?",
        "Ravi has 9 figs. He eats 2. Who has 7?",
    ):
        document.add_paragraph(line, style="List Number")
    document.add_heading("Answers")
    document.add_paragraph("2. Ravi")
    document.save(tmp_path / "unit.docx")
    audit = evenhand.audit(tmp_path / "unit.docx", workers=1)
    swaps = evenhand.fix(audit, output=tmp_path / "out", rebalance=True, workers=1).swaps
    assert "outside the exercises" in swaps.filter(status="left")["why"].item()
    text = evenhand.audit(tmp_path / "out", workers=1).documents["text"].item()
    assert re.search(
        r"David has 4 nets. He sells.*\n(?!Ravi)(\w+) has 9 figs. She eats.*2\. \1$", text, re.DOTALL
    )


def test_on_pages_and_slides_an_exercise_is_swapped_unless_it_has_a_picture(tmp_path):
    exercises = [f"{name} has 9 figs. He eats 2. How many are left?" for name in ("Ravi", "Peter")]
    noise = Image.frombytes("RGB", (60, 60), random.Random(1).randbytes(10_800))
    (folder := tmp_path / "in").mkdir()
    noise.resize((240, 240)).save(drawing := tmp_path / "boy.png")
    pages, deck = Canvas(str(folder / "paper.pdf")), pptx.Presentation()
    for exercise in exercises:
        pages.drawString(70, 600, exercise)
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.placeholders[1].text = exercise
        if "Peter" in exercise:
            pages.drawImage(str(drawing), 150, 250)
            slide.shapes.add_picture(str(drawing), 0, 0)
        pages.showPage()
    pages.save()
    deck.save(folder / "deck.pptx")

    revision = evenhand.fix(evenhand.audit(folder, workers=1), rebalance=True, workers=1)
    changes = revision.changes.select("status", pl.col("place").str.extract(r"\w+ \d", 0), "after")
    assert changes.drop("after").rows() == [("changed", "slide 1"), ("to typeset", "page 1")]
    assert changes["after"].str.contains("She eats").all()
    assert revision.swaps.filter(status="left")["why"].str.contains("has a picture").to_list() == [True] * 2
    assert revision.balance.select("female_after", "male_after").rows() == [(4, 4)]
    unseen = evenhand.propose_swaps(evenhand.audit(folder, workers=1, pictures=False))
    assert unseen["why"].str.contains("looked for none").to_list() == [True] * 4


def test_a_pronoun_after_a_missed_name_is_not_swapped_with_the_item_before(tmp_path):
    stems = ["Luke has 7 figs. He eats 2.", "Will will run 4 laps. He runs 2 more.", "Peter has 3 hats."]
    (tmp_path / "bank.csv").write_text("\n".join(["question", *stems]))
    swaps = evenhand.propose_swaps(evenhand.audit(tmp_path / "bank.csv", workers=1))
    assert swaps.filter(status="swapped")["before"].to_list() == stems[2:]


def test_a_generic_he_that_is_rewritten_is_not_evened_out(tmp_path):
    stems = ["Tom has 9 figs. He eats 2.", "Mary has 8 figs. She eats 2."] * 2
    stems += [f"Every {noun} must check his sums." for noun in ("pupil", "driver", "buyer")]
    (tmp_path / "bank.csv").write_text("\n".join(["question", *stems]))
    revision = evenhand.fix(evenhand.audit(tmp_path / "bank.csv", workers=1), rebalance=True, workers=1)
    assert revision.balance.select("male_before", "female_after", "male_after").rows() == [(10, 4, 4)]
