"""Measures the flags.

    python benchmarks/flags.py generic            recall and false alarms on generic-pronouns.jsonl
    python benchmarks/flags.py precision          the share of right flags in flag-verdicts.tsv
    python benchmarks/flags.py sample             prints the flags of the third sample, to judge

Rules were tuned on the half of the rows and documents whose id hashes to an even number. The "first"
verdicts are of the other half, with every second tale. The "second" are of the remaining tales, a children's
anthology and news articles, and led to changes in marked-term and generic-she. The "third" are of those two
rules, on text that has led to none.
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

from evenhand import reading
from evenhand.english import wordlists
from evenhand.english.marked_nouns import marked_nouns
from evenhand.people import find_people
from evenhand.rules import find_flags
from evenhand.schema.documents import Document
from evenhand.schema.settings import Settings

HERE = Path(__file__).resolve().parent
DATA = HERE.parent.parent / "shared" / "data"
SENTENCES = DATA / "generic-pronouns.jsonl"
VERDICTS = HERE / "flag-verdicts.tsv"
CONTEXT = 3_000
"""Characters on each side: about as far as the rules look to tell a story."""
UNLISTED = (
    r"(?:of|by|to|that|than) man|(?:lady|woman|female|male) (?:doctor|nurse|engineer|judge|teacher|writer)s?"
    r"|(?:a|an|every|each|any|your) \w+ (?:must|should|may|can|will|is|has|who) [^.]{0,80}\b(?:she|her)"
)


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
    """The rules with the resolver's links, but with its probability made uninformative."""
    return by_both(document, doc, [replace(mention, generic=0.49) for mention in mentions])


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


def documents_in(path):
    return [item for item in reading.read([path], Settings()) if isinstance(item, Document)]


def around_candidates(document):
    """The stretches around each listed term and generic-looking she, which cost a fraction of the whole."""
    listed = [*marked_nouns(), *(row[0] for row in wordlists.rows("flags/marked-phrases.tsv"))]
    pattern = rf"\b(?:{'|'.join(listed)}|{UNLISTED})\b"
    spans = []
    for match in re.finditer(pattern, document.text, re.IGNORECASE):
        start = document.text.rfind(". ", 0, max(match.start() - CONTEXT, 0)) + 1
        end = document.text.find(". ", match.end() + CONTEXT) + 1 or len(document.text)
        spans.append((spans.pop()[0] if spans and start <= spans[-1][1] else start, end))
    return [(start, Document(document.id, "", document.text[start:end])) for start, end in spans]


def sample(arguments):
    """Prints rows of flag-verdicts.tsv, with each flag's context where right or wrong is to go."""
    for path in sorted([*DATA.glob("people/*.jsonl"), *DATA.glob("pronouns/gap-*.jsonl")]):
        for document in documents_in(path):
            for offset, excerpt in around_candidates(document):
                for flag in find_flags(*next(find_people([excerpt], Settings())), Settings()):
                    text, start, end = excerpt.text, flag.start, flag.end
                    context = f"{text[max(start - 300, 0) : start]}[[{flag.text}]]{text[end : end + 120]}"
                    place = (path.stem, document.id, offset + start, offset + end)
                    if flag.rule in ("marked-term", "generic-she"):
                        print("third", flag.rule, *place, " ".join(context.split()), sep="\t", flush=True)


def precision(arguments):
    lines = (line for line in VERDICTS.read_text(encoding="utf-8").splitlines() if not line.startswith("#"))
    verdicts = defaultdict(list)
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        if row["verdict"] not in ("right", "wrong"):
            raise SystemExit(f"{row['document']} at {row['start']} is not judged right or wrong.")
        for corpus in ("all", row["corpus"]):
            verdicts[row["sample"], row["rule"], corpus].append(row["verdict"] == "right")
    for (sample, rule, corpus), right in sorted(verdicts.items()):
        print(f"{sample:6} {rule:20} {corpus:14} {share(sum(right), len(right))}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    subparsers = {run: commands.add_parser(run.__name__) for run in (generic, precision, sample)}
    for run, subparser in subparsers.items():
        subparser.set_defaults(run=run)
    subparsers[generic].add_argument("sentences", nargs="?", type=Path, default=SENTENCES)
    subparsers[generic].add_argument(
        "--tuning", action="store_true", help="measure the half that was tuned on"
    )
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
