"""Examples of who speaks a speech that has no tag, given the labelled people."""

import re

from evenhand.english import lexicon
from evenhand.people.parsing import parse
from evenhand.people.references import Reference, describe
from evenhand.people.speaker_cues import Scene
from evenhand.people.speech import find_speech, speech_at
from training import corpora, readers

SCRIPT_LINE = re.compile(r"(?P<label>\[[^|]+\|(?P<person>\d+)\w*\]): (?P<said>[^“”\"(]+)")


def sources(data, tuning=False):
    """LitBank labels no turns, but a speech that holds an "I" is that person's."""
    for record in corpora.records(readers.LABELS, tuning):
        record = readers.labelled(data, record)
        yield record["text"], record["mentions"], record["turns"]
    for record in corpora.records(data / "people/litbank-train.jsonl", tuning):
        mentions = [[m["start"], m["end"], m["kind"], m["person"]] for m in record["mentions"]]
        own = [m for m in mentions if record["text"][m[0] : m[1]].lower() in lexicon.FIRST_PERSON]
        yield record["text"], mentions, [[start, end, person] for start, end, _, person in own]
    yield from [] if tuning else _scripts_as_prose()


def _scripts_as_prose():
    """Our scripts for two, as a story prints them: a paragraph a turn, and tags on the first two only."""
    for line in (corpora.PASSAGES / "dialogues.txt").read_text(encoding="utf-8").splitlines():
        turns = [match for part in line.split("¶") if (match := SCRIPT_LINE.fullmatch(part.strip()))]
        if len(turns) > 3 and len({turn["person"] for turn in turns}) == 2:
            tags = [f" said {turn['label']}." for turn in turns[:2]] + [""] * len(turns)
            written = corpora.passage(
                " ¶ ".join(f"“{it['said']}”{tag}" for it, tag in zip(turns, tags, strict=False))
            )
            speeches = zip(re.finditer("“.*”", written.text), turns, strict=True)
            mentions = [[mark.start, mark.end, mark.kind, mark.person] for mark in written.marks]
            yield written.text, mentions, [[*speech.span(), turn["person"]] for speech, turn in speeches]


def choices(text, mentions, turns, parse=parse):
    """For each speech without a tag: every candidate's cues, and who is right."""
    doc, spans, people, narrated = parse(text), [], [], []
    for start, end, kind, person in sorted(mentions):
        span = doc.char_span(start, end, alignment_mode="expand")
        if span and span.text.lower() in lexicon.FIRST_PERSON:
            narrated.append((Reference(span, "pronoun", span[0], span.text.lower()), person))
        elif span and (kind != "pronoun" or span.text.lower() in lexicon.pronouns()):
            spans.append((span.start, span.end, kind))
            people.append(person)
    references = describe(doc, spans)
    speeches = find_speech(doc, references)
    found = [
        *zip(references, people, strict=True),
        *(it for it in narrated if speech_at(speeches, it[0].head.i) < 0),
    ]
    scene, person_at = Scene(speeches, found), {t.i: person for r, person in found for t in r.span}
    speakers = {n: person_at.get(s.tag.i) for n, s in enumerate(speeches) if s.tag is not None}
    for number, speech in enumerate(speeches):
        labelled = [
            p for start, end, p in turns if start < speech.span.end_char and speech.span.start_char < end
        ]
        if speech.is_turn and speech.tag is None and labelled:
            cues = scene.cues(number, speakers)
            speakers[number] = labelled[0]
            yield cues, {labelled[0] if labelled[0] in cues else None}
