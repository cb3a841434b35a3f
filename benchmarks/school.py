"""Scores an audit of the school set: 60 readers and 8 NCERT chapters, model-labelled. people.py prints it.

The labels hold offsets into each file's raw text. The files are audited as they are, so what reading
loses counts as missed, and the labels are moved onto the audit's text by lining up the words of the two.
"""

import hashlib
import json
import re
import runpy
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from pathlib import Path

import pypdfium2

import evenhand

HERE = Path(__file__).parent
SHARED = HERE.parent.parent / "shared"
WORD = re.compile(r"[^\W_]+")
OPENING_MARK = re.compile("[\"“‘«]|(?<!\\w)'")
KINDS_OF_TURN = ("script", "quotation", "unmarked")
CREDITS = re.compile(r"(?m)^\* (?:Text|Illustration|Translation|Adaptation)[^:\n]*: (.+)$")


def labelled(ncert=None):
    """Each record with its file's `path` and raw `text`. Without the folder `ncert`, the readers alone."""
    for line in (HERE / "labels/school.jsonl").read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        if not record["id"].startswith("ncert/"):
            path = SHARED / "data/readers" / f"{record['id']}.md"
            text = path.read_text(encoding="utf-8")
        elif ncert:
            path = next(ncert.rglob(f"{Path(record['id']).name}.pdf"))
            pages = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))
            text = "\n\n".join(pages).replace("\r\n", "\n")
        else:
            continue
        if not hashlib.sha256(text.encode()).hexdigest().startswith(record["digest"]):
            raise ValueError(f"{path} is not the text that was labelled")
        yield record | {"path": path, "text": text}


def audited(records):
    """The records on the audit's text, each with the mentions that were `found` and the turns `heard`."""
    audit = evenhand.audit([record["path"] for record in records], workers=2)
    documents = {Path(row["source"]).name: row for row in audit.documents.rows(named=True)}
    for record in records:
        document = documents[record["path"].name]
        yield moved(record, document["text"]) | {
            "found": audit.mentions.filter(document=document["document"]).rows(named=True),
            "heard": audit.turns.filter(document=document["document"]).rows(named=True),
        }


def moved(record, text):
    """A label on words that `text` lacks goes past its end, where nothing can find it."""
    raw, read = (list(WORD.finditer(each)) for each in (record["text"], text))
    twin = _lined_up([word[0] for word in raw], [word[0] for word in read])
    starts, ends = [word.start() for word in raw], [word.end() for word in raw]

    def placed(label):
        inside = range(bisect_right(ends, label["start"]), bisect_left(starts, label["end"]))
        words = [read[twin[number]] for number in inside if number in twin]
        if not words:
            return label | {key: label[key] + len(text) for key in ("start", "end")}
        near = [
            word
            for word in words
            if 0 <= word.start() - words[0].start() < 2 * (label["end"] - label["start"])
        ]
        return label | {"start": near[0].start(), "end": near[-1].end()}

    labels = {key: [placed(label) for label in record[key]] for key in ("mentions", "turns")}
    return record | labels | {"text": text + record["text"], "credits": CREDITS.findall(record["text"])}


def _lined_up(raw, read):
    """For a word of one list, the same word's place in the other. Boxes move, so it takes several passes."""
    twin = {}
    for shortest in (6, 6, 6, 3, 3, 2, 2, 1, 1):
        taken = set(twin.values())
        left, right = (
            [n for n in range(len(raw)) if n not in twin],
            [n for n in range(len(read)) if n not in taken],
        )
        matcher = SequenceMatcher(None, [raw[n] for n in left], [read[n] for n in right], autojunk=False)
        for a, b, size in matcher.get_matching_blocks():
            if size >= shortest:
                twin |= zip(left[a : a + size], right[b : b + size], strict=True)
    return twin


def figures(records):
    scorer = runpy.run_path(str(SHARED / "tools/score.py"))
    scores = scorer["people"](records, {record["id"]: record["found"] for record in records})
    result = {key: value["f1"] if isinstance(value, dict) else value for key, value in scores.items()}
    count = sum((_cast(record) + _speakers(record) for record in records), Counter())

    def share(part, whole):
        return round(100 * count[part] / max(count[whole], 1), 1)

    return result | {
        "named_precision": share("entries that are people", "entries"),
        "named_recall": share("named and found", "named"),
        "humans_taken_for_animals": share("humans taken for animals", "humans"),
        "credits_in_the_cast": count["credits"],
        "quotation_speakers": share("quotation right", "quotation"),
        "wrong_quotation_speakers": share("quotation wrong", "quotation"),
        "unmarked_speakers": share("unmarked right", "unmarked"),
        "counts": {key: count[key] for key in ("entries", "named", "humans", *KINDS_OF_TURN)},
    }


def _overlap(one, other):
    return one["start"] < other["end"] and other["start"] < one["end"]


def _by_person(mentions):
    people = defaultdict(list)
    for mention in mentions:
        people[mention["person"]].append(mention)
    return people.values()


def _commonest(values):
    return next((value for value, _ in Counter(values).most_common(1)), None)


def _cast(record):
    """A named person is found when one of their names is, as a person who is not of the other gender."""
    count = Counter()
    for entry in _by_person(it for it in record["found"] if it["kind"] == "name"):
        count["entries"] += 1
        is_labelled = any(_overlap(a, b) for a in entry for b in record["mentions"])
        count["entries that are people"] += is_labelled
        count["credits"] += not is_labelled and any(entry[0]["text"] in line for line in record["credits"])
    for person in _by_person(record["mentions"]):
        ours = [it for it in record["found"] if any(_overlap(it, mention) for mention in person)]
        if names := [mention for mention in person if mention["kind"] == "name"]:
            given = _commonest(it["gender"] for it in ours if any(_overlap(it, name) for name in names))
            count["named"] += 1
            count["named and found"] += given is not None and {given, names[0]["gender"]} != {
                "female",
                "male",
            }
        if ours and not person[0]["animal"]:
            count["humans"] += 1
            count["humans taken for animals"] += _commonest(it["animal"] for it in ours)
    return count


def _speakers(record):
    """Our speaker stands for the labelled person whose mentions most of theirs are."""
    count = Counter()
    for turn in (turn for turn in record["turns"] if turn["person"]):
        speaker = next((it["person"] for it in record["heard"] if _overlap(it, turn)), None)
        theirs = [it for it in record["found"] if it["person"] == speaker]
        meant = _commonest(b["person"] for a in theirs for b in record["mentions"] if _overlap(a, b))
        is_quoted = OPENING_MARK.search(record["text"], max(turn["start"] - 6, 0), turn["start"] + 1)
        kind = "script" if turn["script"] else "quotation" if is_quoted else "unmarked"
        count.update(
            [kind, f"{kind} {'right' if meant == turn['person'] else 'wrong' if speaker else 'open'}"]
        )
    return count
