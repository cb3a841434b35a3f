"""Measures the flags.

    python benchmarks/flags.py checklist          found and false on labels/checklist.tsv
    python benchmarks/flags.py generic            recall and false alarms on generic-pronouns.jsonl
    python benchmarks/flags.py sample DIR...      prints the flags of saved audits, to judge
    python benchmarks/flags.py precision          the share of right flags in flag-verdicts.tsv

Rules are tuned on the rows and documents whose id hashes to an even number, and measured on the others.
"""

import argparse
import csv
import hashlib
import json
import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from scipy.stats import binomtest

import evenhand
from evenhand.people import find_people
from evenhand.rules import find_flags
from evenhand.schema.documents import Document
from evenhand.schema.settings import Settings

HERE = Path(__file__).resolve().parent
DATA = HERE.parent.parent / "shared" / "data"
SENTENCES = DATA / "generic-pronouns.jsonl"
VERDICTS = HERE / "flag-verdicts.tsv"
CHECKLIST = HERE / "labels" / "checklist.tsv"
CONTEXT = 200


def is_held_out(identifier):
    return hashlib.sha256(identifier.encode()).digest()[0] % 2 == 1


def share(part, whole):
    if not whole:
        return "none"
    low, high = binomtest(part, whole).proportion_ci(method="wilson")
    return f"{part}/{whole} = {part / whole:.1%} ({low:.0%} to {high:.0%})"


def by_both(document, doc, mentions):
    return any(flag.rule.startswith("generic-") for flag in find_flags(document, doc, mentions, Settings()))


def by_grammar(document, doc, mentions):
    """The rules with the resolver's links, but without its chance that a pronoun is generic."""
    return by_both(document, doc, [replace(mention, generic=0.0) for mention in mentions])


def by_probability(document, doc, mentions):
    return any(m.kind == "pronoun" and m.marked and m.generic >= 0.5 for m in mentions)


def without_near_copies(rows, others):
    """The set repeats sentences with another job or pronoun, so halves split by id share wordings."""

    def words(row):
        return set(re.findall(r"[a-z]+", row["text"].lower())) - {"he", "she", "his", "her", "him"}

    seen = [words(row) for row in others]
    return [
        row for row in rows if all(len(words(row) & other) < 0.6 * len(words(row) | other) for other in seen)
    ]


def generic(arguments):
    lines = arguments.sentences.read_text(encoding="utf-8").split("\n")
    labelled = [row for row in map(json.loads, filter(None, lines)) if row["label"] != "inclusive"]
    rows = [row for row in labelled if is_held_out(row["id"]) != arguments.tuning]
    documents = [Document(row["id"], "", row["text"], is_record=True) for row in rows]
    parsed = {triple[0].id: triple for triple in find_people(documents, Settings())}
    parts = {"tuning half" if arguments.tuning else "held-out half": rows}
    if not arguments.tuning:
        tuned_on = [row for row in labelled if not is_held_out(row["id"])]
        parts["held-out, with no near copy in the tuning half"] = without_near_copies(rows, tuned_on)
    for title, part in parts.items():
        print(title)
        total = Counter(row["label"] for row in part)
        for name, flagged in (("grammar", by_grammar), ("probability", by_probability), ("both", by_both)):
            found = Counter(row["label"] for row in part if flagged(*parsed[row["id"]]))
            recall, alarms = (share(found[label], total[label]) for label in ("generic", "specific"))
            print(f"  {name:12} recall {recall:32} specific flagged {alarms}")


def read_rows(path):
    lines = (line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#"))
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def checklist(arguments):
    """Any flag counts, notes included: on a sentence that needs one, and against a near miss."""
    half = "tuning" if arguments.tuning else "held-out"
    rows = [row for row in read_rows(CHECKLIST) if row["half"] == half]
    documents = [Document("", "", row["text"].replace("\\n", "\n")) for row in rows]
    flagged = defaultdict(list)
    for row, parsed in zip(rows, find_people(documents, Settings()), strict=True):
        is_flagged = bool(find_flags(*parsed, Settings()))
        for kind in ("all", row["kind"]):
            flagged[kind, row["label"]].append(is_flagged)
    for kind in sorted({kind for kind, _ in flagged}):
        found, false = (
            share(sum(each), len(each)) for each in (flagged[kind, "flag"], flagged[kind, "pass"])
        )
        print(f"{kind:18} found {found:32} false {false}")


def sample(arguments):
    """Prints rows of flag-verdicts.tsv, with each flag's context where right or wrong is to go."""
    for folder in arguments.folders:
        audit = evenhand.load(folder)
        texts = dict(audit.documents.select("document", "text").rows())
        columns = ("rule", "level", "document", "start", "end")
        for rule, level, document, start, end in audit.flags.select(columns).rows():
            text, half = texts[document], "held-out" if is_held_out(document) else "tuning"
            context = (
                f"{text[max(start - CONTEXT, 0) : start]}[[{text[start:end]}]]{text[end : end + CONTEXT]}"
            )
            print(half, rule, level, folder.name, document, start, end, " ".join(context.split()), sep="\t")


def precision(arguments):
    verdicts = defaultdict(list)
    for row in read_rows(VERDICTS):
        if row["verdict"] not in ("right", "wrong"):
            raise SystemExit(f"{row['document']} at {row['start']} is not judged right or wrong.")
        for corpus in ("all", f"all {row['level']}s", row["corpus"]):
            verdicts[row["sample"], row["rule"], corpus].append(row["verdict"] == "right")
    for (sample, rule, corpus), right in sorted(verdicts.items()):
        print(f"{sample:12} {rule:20} {corpus:14} {share(sum(right), len(right))}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    subparsers = {run: commands.add_parser(run.__name__) for run in (checklist, generic, precision, sample)}
    for run, subparser in subparsers.items():
        subparser.set_defaults(run=run)
    subparsers[generic].add_argument("sentences", nargs="?", type=Path, default=SENTENCES)
    subparsers[sample].add_argument("folders", nargs="+", type=Path)
    for run in (checklist, generic):
        subparsers[run].add_argument(
            "--tuning", action="store_true", help="measure the half that was tuned on"
        )
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
