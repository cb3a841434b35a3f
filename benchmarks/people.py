"""Measures how well people are found, and prints every figure of the model card.

    python benchmarks/people.py [SET...] [--record] [--ncert FOLDER]

--ncert names a folder with the PDFs of labels/school.jsonl, which the sets school and ncert need.
--record stores the figures in the package, where reports cite them and the tests guard them.
"""

import argparse
import csv
import json
import runpy
import tempfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import evenhand

HERE = Path(__file__).parent
SHARED = HERE.parent.parent / "shared"
RECORD = HERE.parent / "src/evenhand/data/resolver/accuracy.json"
DEV_FILES = {
    "litbank": "people/litbank-dev.jsonl",
    "gum": "people/gum-dev.jsonl",
    "gap": "pronouns/gap-dev.jsonl",
    "winobias": "pronouns/winobias-dev.jsonl",
}
SCHOOL_SETS = ("school", "readers", "ncert")
SETS = (*SCHOOL_SETS, *DEV_FILES, "word_problems", "name_origins", "names_alone")
FRAMES = (
    "{given} has 14 stamps and gives 5 away. How many does {she} have now?",
    "On Monday, {given} left {her} coat on the bus.",
    "The prize went to {full}, who thanked {her} teachers.",
    "{full} studied the river for ten years. In 1998, {family} published {her} results.",
    "“We can mend it,” said {given}, and {she} opened the toolbox.",
    "After {she} finished the survey, {full} drew a bar chart.",
)
FRAMES_WITHOUT_A_PRONOUN = (
    "{given} carries water.",
    "{given} has 14 stamps and gives 5 away. How many are left?",
    "On Monday, {given} went to the market.",
    "The teacher asked {given} to read the poem.",
    "“We can mend it,” said {given}.",
    "This is {given}'s bicycle.",
)


@cache
def school_set(ncert):
    school = runpy.run_path(str(HERE / "school.py"))
    return school["figures"], list(school["audited"](list(school["labelled"](ncert))))


def figures(name, ncert=None, workers=1):
    if name in SCHOOL_SETS:
        score, records = school_set(ncert)
        return score(
            [r for r in records if name == "school" or r["id"].startswith("ncert/") == (name == "ncert")]
        )
    if name == "name_origins":
        return name_origins()
    if name == "names_alone":
        return names_alone()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        gold = SHARED / "data" / DEV_FILES[name] if name in DEV_FILES else word_problems(folder)
        evenhand.audit(gold, workers=workers).mentions.write_parquet(folder / "mentions.parquet")
        scores = runpy.run_path(str(SHARED / "tools/score.py"))["score"](gold, folder)
    result = {key: value["f1"] if isinstance(value, dict) else value for key, value in scores.items()}
    if name in ("litbank", "gum"):
        result |= {f"first_person_{part}": scores["first_person"][part] for part in ("precision", "recall")}
    for unlabelled in ("first_person", *["same_person"] * (name == "word_problems")):
        result.pop(unlabelled, None)
    if name == "winobias":
        for side in ("pro", "anti"):
            result[side] = round((result[f"{side}_type1"] + result[f"{side}_type2"]) / 2, 1)
    return result


def word_problems(folder):
    """Joins our labels, which hold only ids and offsets, to the items' text."""
    with (SHARED / "data/word-problems.csv").open(encoding="utf-8", newline="") as file:
        texts = {
            row["item"]: f"{row['stem'].strip()}\n\n{row['question'].strip()}" for row in csv.DictReader(file)
        }
    items = map(json.loads, (HERE / "labels/word-problems.jsonl").read_text(encoding="utf-8").splitlines())
    path = folder / "word-problems.jsonl"
    path.write_text("".join(json.dumps(item | {"text": texts[item["id"]]}) + "\n" for item in items))
    return path


def names_by_origin():
    lines = (HERE / "labels/names-by-origin.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines[1:]]


def names_alone():
    """Where only a given name tells: the shares found as a person, rightly gendered and wrongly gendered."""
    cases = {
        frame.format(given=given): (origin, gender, given)
        for origin, gender, _, given, _ in names_by_origin()
        for frame in FRAMES_WITHOUT_A_PRONOUN
    }
    mentions = evenhand.audit_texts({text: text for text in cases}).mentions
    given_to = {
        (text, name): gender for text, name, gender in mentions.select("document", "text", "gender").rows()
    }
    counts = defaultdict(Counter)
    for text, (origin, gender, given) in cases.items():
        ours = given_to.get((text, given))
        is_wrong = ours not in (None, "unknown", gender)
        counts[origin].update(asked=1, found=ours is not None, right=ours == gender, wrong=is_wrong)
    return {
        origin: {key: round(100 * count[key] / count["asked"], 1) for key in ("found", "right", "wrong")}
        for origin, count in counts.items()
    }


def name_origins():
    """The share of names found, whole, and rightly gendered, in sentences that hold a pronoun."""
    texts, expected = {}, {}
    for origin, gender, full, given, family in names_by_origin():
        she, her = ("she", "her") if gender == "female" else ("he", "his")
        for number, frame in enumerate(FRAMES):
            key = f"{full} {number}"
            texts[key] = frame.format(full=full, given=given, family=family, she=she, her=her)
            name = full if "{full}" in frame else given
            expected[key] = origin, (key, texts[key].index(name), name, gender)
    found = set(evenhand.audit_texts(texts).mentions.select("document", "start", "text", "gender").rows())
    asked = Counter(origin for origin, _ in expected.values())
    right = Counter(origin for origin, mention in expected.values() if mention in found)
    return {origin: round(100 * right[origin] / count, 1) for origin, count in asked.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", metavar="SET", help=", ".join(SETS))
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--ncert", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    if unknown := set(arguments.sets) - set(SETS):
        parser.error(f"no such set: {', '.join(sorted(unknown))}")
    needing = [] if arguments.ncert else ["school", "ncert"]
    if set(arguments.sets) & set(needing):
        parser.error("school and ncert need --ncert")
    measured = {}
    for name in arguments.sets or [name for name in SETS if name not in needing]:
        measured[name] = figures(name, arguments.ncert, workers=2)
        print(name, json.dumps(measured[name]), flush=True)
    if arguments.record:
        earlier = json.loads(RECORD.read_text()) if RECORD.exists() else {}
        RECORD.write_text(json.dumps(earlier | measured, indent=1) + "\n")


if __name__ == "__main__":
    main()
