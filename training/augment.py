"""Variants that teach what the corpora lack: role nouns as antecedents, and names from everywhere."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from evenhand.english import lexicon, wordlists
from evenhand.people.encoding import word_pieces
from training.corpora import MARKUP, PASSAGES, Labelled, Question

ROLES = (Path(__file__).parent / "role-nouns.txt").read_text(encoding="utf-8").split()


def with_role_nouns(labelled, references, marks, rng):
    """The text with most named people turned into "the pilot" and the like, or None if none can be."""
    by_person = {}
    for reference, mark in zip(references, marks, strict=True):
        if reference.kind == "name":
            key = reference.bearers if labelled.question else mark.person
            by_person.setdefault(key, []).append((reference, mark))
    edits = {}
    roles = iter(rng.sample(ROLES, len(ROLES)))
    for mentions, role in zip(by_person.values(), roles, strict=False):
        if rng.random() < 0.75 and all(_stands_alone(ref) and not mark.animal for ref, mark in mentions):
            for number, (reference, mark) in enumerate(mentions):
                article = "the" if number or rng.random() < 0.7 else "an" if role[0] in "aeiou" else "a"
                opens = reference.span[0].is_sent_start or labelled.text[mark.start - 1] in '"“'
                edits[mark] = (article.title() if opens else article, role, mentions[0][1].person)
    return _edited(labelled, edits) if edits else None


def _stands_alone(reference):
    head, span = reference.head, reference.span
    return head.left_edge.i >= span.start and head.dep_ not in ("compound", "nmod", "appos", "npadvmod")


def _edited(labelled, edits):
    text, marks, position, moved = "", [], 0, {}
    for mark in sorted(labelled.marks, key=lambda mark: mark.start):
        if mark.start < position:
            continue
        text += labelled.text[position : mark.start]
        word, new = labelled.text[mark.start : mark.end], mark
        if mark in edits:
            article, word, person = edits[mark]
            text += article + " "
            new = replace(mark, kind="noun", person=person, certain=True)
        moved |= dict.fromkeys(range(mark.start, mark.end), len(text))
        marks.append(replace(new, start=len(text), end=len(text) + len(word)))
        text += word
        position = mark.end
    text += labelled.text[position:]
    if not (question := labelled.question):
        return replace(labelled, text=text, marks=marks)
    right, wrong = (tuple(moved.get(s, -1) for s in starts) for starts in (question.right, question.wrong))
    return Labelled(text, marks, Question(moved.get(question.pronoun, -1), right, wrong))


@cache
def _name_pools():
    given = [name for _, *row in wordlists.rows("first-names.tsv") for name in row]
    family = sorted(wordlists.words("surnames.txt") | wordlists.words("family-names-first.txt"))
    written = (
        mark for path in sorted(PASSAGES.glob("*.txt")) for mark in MARKUP.findall(path.read_text("utf-8"))
    )
    local = sorted({name.lower() for name, _, flags in written if not flags and _is_given_name(name)})
    common = [name for name in given if len(word_pieces(name)) == 1]
    return given, common, family, local, sorted(lexicon.local_names())


def _is_given_name(word):
    return (
        word.isalpha() and word.lower() not in lexicon.pronouns() and not lexicon.title_gender(word, "after")
    )


def with_other_names(pieces, name_tokens, rng):
    """Draws names of any origin and either gender, so that the encoder learns to read neither from them."""
    pieces, drawn = list(pieces), {}
    for position in name_tokens:
        original = pieces[position]
        if original not in drawn:
            drawn[original] = word_pieces(rng.choice(rng.choices(_name_pools(), (2, 3, 1.5, 1.5, 3))[0]))
        pieces[position] = drawn[original]
    return pieces
