"""Fits the weights of the cues to a speaker: `python -m training.speakers DATA`.

It is a conditional logit over the people near a speech that has no tag, given the labelled people.
"""

import sys
from pathlib import Path

import numpy as np
from scipy import optimize, sparse

from evenhand.english import lexicon
from evenhand.people.parsing import parse
from evenhand.people.references import Reference, describe
from evenhand.people.speaker_cues import Scene
from evenhand.people.speech import find_speech, speech_at
from training import corpora, readers

TABLE = Path(__file__).parents[1] / "src/evenhand/data/speaker-cues.tsv"
PENALTY = 0.7


def sources(data, tuning=False):
    """LitBank labels no turns, but a speech that holds an "I" is that person's."""
    for record in corpora.records(readers.LABELS, tuning):
        record = readers.labelled(data, record)
        yield record["text"], record["mentions"], record["turns"]
    for record in corpora.records(data / "people/litbank-train.jsonl", tuning):
        mentions = [[m["start"], m["end"], m["kind"], m["person"]] for m in record["mentions"]]
        own = [m for m in mentions if record["text"][m[0] : m[1]].lower() in lexicon.FIRST_PERSON]
        yield record["text"], mentions, [[start, end, person] for start, end, _, person in own]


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
            yield cues, labelled[0] if labelled[0] in cues else None


def fit(examples):
    names = sorted({cue for cues, _ in examples for its in cues.values() for cue in its})
    rows = [[name in its for name in names] for cues, _ in examples for its in cues.values()]
    features = sparse.csr_array(np.array(rows, float))
    is_right = np.array([person == right for cues, right in examples for person in cues])
    speech = np.repeat(np.arange(len(examples)), [len(cues) for cues, _ in examples])

    def loss(weights):
        odds = np.exp(features @ weights)
        chances = odds / np.bincount(speech, odds)[speech]
        value = -np.log(chances[is_right]).sum() + PENALTY * weights @ weights
        return value, features.T @ (chances - is_right) + 2 * PENALTY * weights

    return dict(
        zip(names, optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x, strict=True)
    )


def write(weights):
    lines = ["# Log-odds that each cue adds to a person's being the speaker. Fitted by training/speakers.py."]
    lines += [f"{cue}\t{weight:.2f}" for cue, weight in weights.items() if abs(weight) >= 0.05]
    TABLE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write(fit([choice for source in sources(Path(sys.argv[1])) for choice in choices(*source)]))
