"""Examples of which earlier person a chain is, from the resolver's own links.

They come from the tenth of the records that the resolver was not trained on, where it errs as it will in use.
"""

from collections import Counter

from evenhand.people import reuniting
from evenhand.people.layout import Layout
from evenhand.people.linking import Linker
from evenhand.people.parsing import parse
from evenhand.people.resolver import resolve
from evenhand.schema.documents import Document
from training import corpora, readers


def sources(data):
    for record in corpora.records(readers.LABELS, tuning=True):
        record = readers.labelled(data, record)
        yield record["text"], record["mentions"]
    for name in ("litbank", "gum"):
        for record in corpora.records(data / f"people/{name}-train.jsonl", tuning=True):
            yield record["text"], [[m["start"], m["end"], m["kind"], m["person"]] for m in record["mentions"]]


def choices(text, mentions, parse=parse):
    layout = Layout(Document("", "", text))
    scores = resolve(parse(text), text, layout)
    linker = Linker(scores, layout)
    linker.link_all(text, name_guess=True)
    person_at = {offset: person for start, end, _, person in mentions for offset in range(start, end)}

    def meant(first):
        people = (person_at.get(scores.references[it].head.idx) for it in linker.chain_of[first].members)
        return Counter(people).most_common(1)[0][0]

    for own, cues in reuniting.choices(scores, linker.chain_of, linker.fixed):
        right = {other for other in cues if other is not None and meant(other) == meant(own) is not None}
        yield cues, right or {None}
