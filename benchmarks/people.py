"""Measures how well people are found, and prints every figure of the model card.

    python benchmarks/people.py [SET...] [--record]

--record stores the figures in the package, where reports cite them and the tests guard them.
"""

import argparse
import csv
import json
import runpy
import tempfile
from collections import Counter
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
SETS = (*DEV_FILES, "word_problems", "name_origins")
FRAMES = (
    "{given} has 14 stamps and gives 5 away. How many does {she} have now?",
    "On Monday, {given} left {her} coat on the bus.",
    "The prize went to {full}, who thanked {her} teachers.",
    "{full} studied the river for ten years. In 1998, {family} published {her} results.",
    "“We can mend it,” said {given}, and {she} opened the toolbox.",
    "After {she} finished the survey, {full} drew a bar chart.",
)


def figures(name):
    if name == "name_origins":
        return name_origins()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        gold = SHARED / "data" / DEV_FILES[name] if name in DEV_FILES else word_problems(folder)
        evenhand.audit(gold, workers=2).mentions.write_parquet(folder / "mentions.parquet")
        scores = runpy.run_path(str(SHARED / "tools/score.py"))["score"](gold, folder)
    result = {key: value["f1"] if isinstance(value, dict) else value for key, value in scores.items()}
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


def name_origins():
    """The share of names found, whole, and rightly gendered, in sentences that hold a pronoun."""
    texts, expected = {}, {}
    for line in (HERE / "labels/names-by-origin.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        origin, gender, full, given, family = line.split("\t")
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
    arguments = parser.parse_args()
    if unknown := set(arguments.sets) - set(SETS):
        parser.error(f"no such set: {', '.join(sorted(unknown))}")
    measured = {}
    for name in arguments.sets or SETS:
        measured[name] = figures(name)
        print(name, json.dumps(measured[name]), flush=True)
    if arguments.record:
        earlier = json.loads(RECORD.read_text()) if RECORD.exists() else {}
        RECORD.write_text(json.dumps(earlier | measured, indent=1) + "\n")


if __name__ == "__main__":
    main()
