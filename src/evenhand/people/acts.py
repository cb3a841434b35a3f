"""What a sentence says that someone does or is. The measures sort these acts into categories."""

import json
import math
from collections.abc import Container, Iterator, Sequence
from itertools import chain

from spacy.tokens import Doc, Token

from evenhand.english.grammar import children, first_conjunct
from evenhand.people.factuality import PURPOSEFUL, is_done, is_negated
from evenhand.people.references import Reference
from evenhand.schema.mentions import PERSON, SELF, THING, Act

_LINKING = ("be", "become", "feel", "look", "seem", "appear", "get", "grow", "remain", "stay", "sound")
_PERSONAL = ("me", "us", "you", "him", "her", "everyone", "everybody", "someone", "anyone")
_CLAUSES = ("conj", "xcomp", "advcl", "dep")
_EATING = ("eat", "drink", "taste", "cook", "fry", "bake", "sip", "munch")
_BEFORE_GERUNDS = ("like", "love", "enjoy", "start", "begin", "keep", "continue", "finish", "go", "be")
_LESSENING = ("less", "least", "hardly")
_LEMMAS = {"singe": "sing", "swam": "swim", "sang": "sing", "rode": "ride", "fed": "feed", "wove": "weave"}
"""Where the lemmatiser errs."""
_LOOK_BACK = 25
"""Tokens in which to seek the thing that "it" or "them" stands for."""


def acts_of(reference: Reference, people: Container[int]) -> str:
    """`people` holds the index of every reference's head."""
    head, origin = reference.head, reference.span.start_char
    done = [verb for verb in _verbs(head) if is_done(verb) and not _is_in_title(verb)]
    done += [word for verb in done for word in _gerunds(verb)]
    deeds = [
        Act(verb=_lemma(verb), objects=_objects(verb, people), offset=verb.idx - origin)
        for verb in dict.fromkeys(done)
        if verb.lemma_ != "be"
    ]
    qualities = [
        Act(verb="be", objects=_quality(word), offset=word.idx - origin) for word in _qualities(head)
    ]
    acts = sorted([*deeds, *_misread(head, origin), *qualities], key=lambda act: act["offset"])
    return json.dumps(acts, ensure_ascii=False, separators=(",", ":"))


def offsets_of(reference: Reference, lemmas: Sequence[str | None]) -> str:
    """From a reference's start to the word with each lemma that is tied most closely to it."""
    head, origin = reference.head, reference.span.start_char

    def offset(lemma: str) -> int:
        after, before = head.doc[head.i : head.sent.end], head.doc[head.sent.start : head.i]
        words = chain(head.children, head.ancestors, after, before)
        return next((word.idx - origin for word in words if word.lemma_.lower() == lemma), 0)

    return " ".join(str(offset(lemma) if lemma else 0) for lemma in lemmas)


def _verbs(head: Token) -> Iterator[Token]:
    """Those of which this is the doer, whether said or understood."""
    noun = first_conjunct(head)
    if noun.dep_ == "appos" and head.pos_ == "PROPN" and noun.head.pos_ == "NOUN":
        return  # In "her sister, Ada, cooks" the sister has the verb already.
    if noun.dep_ == "pobj" and noun.head.dep_ == "agent":
        yield noun.head.head
    elif noun.dep_ in ("nsubj", "nsubjpass"):
        yield from _shared(noun.head)
    elif noun.dep_ == "dobj" and _is_inverted(noun.head):  # “La la,” sang the giant.
        yield noun.head
    elif noun.dep_ == "dobj":  # "saw her sweeping"
        for verb in children(noun.head, "xcomp", "ccomp"):
            if verb.i > noun.i and not _has_subject(verb):
                yield from _shared(verb)
    for verb in children(head, "relcl", "acl"):
        if any(word.lower_ in ("who", "that", "which") for word in children(verb, "nsubj")) or (
            verb.tag_ == "VBG" and not _has_subject(verb)
        ):
            yield from _shared(verb)


def _shared(verb: Token, is_passive: bool = False) -> Iterator[Token]:
    """A verb, and those below it that take its subject: "went out and began to dig"."""
    is_passive = bool(children(verb, "auxpass")) or (is_passive and verb.tag_ == "VBN")
    if not is_passive and verb.pos_ in ("VERB", "AUX"):
        yield verb
    below = children(verb, *_CLAUSES)
    below += [word for link in children(verb, "prep") for word in children(link, "pcomp")]
    below += [
        word for state in children(verb, "acomp") if state.lower_ in ("busy", "able") for word in state.rights
    ]
    for other in below:
        # Whoever helps someone to cook cooks too. Whoever teaches someone to cook does not.
        is_the_objects = other.dep_ == "xcomp" and children(verb, "dobj") and verb.lemma_ not in PURPOSEFUL
        if other.pos_ in ("VERB", "AUX") and not _has_subject(other) and not is_the_objects:
            yield from _shared(other, is_passive and other.dep_ == "conj")
    if verb.lemma_ == "help":
        yield from (other for other in children(verb, "ccomp") if other.tag_ == "VB")


def _gerunds(verb: Token) -> Iterator[Token]:
    """The parser takes many for nouns: "likes swimming", "was out hunting", "sat drumming and singing"."""
    is_open = verb.lemma_ in _BEFORE_GERUNDS or verb.tag_ == "VBG"
    for word in verb.doc[verb.i + 1 : verb.sent.end]:
        if word.lower_.endswith("ing") and is_open and not (word.dep_ == "amod" and verb.lemma_ == "be"):
            yield word
        elif word.lower_ not in ("and", ",", "out", "busy"):
            return


def _is_in_title(verb: Token) -> bool:
    """Nobody acts in "Ada: Weaving Dreams", or in the numbered task "I Read the poem"."""
    return verb.is_title and not verb.is_sent_start and bool(verb.nbor(-1).whitespace_)


def _is_inverted(verb: Token) -> bool:
    is_tensed = verb.tag_ in ("VBD", "VBZ")
    return is_tensed and verb.i > 0 and verb.nbor(-1).is_quote and bool(verb.nbor(-1).whitespace_)


def _has_subject(verb: Token) -> bool:
    return bool(children(verb, "nsubj", "nsubjpass", "expl"))


def _misread(head: Token, origin: int) -> list[Act]:
    """The parser often finds no verb in a primer's sentence: "Mary cooks dinner", "She irons shirts"."""
    rest = head.doc[head.i + 1 : head.sent.end]
    if len(rest) < 2 or not (rest[0].is_lower and rest[0].text.endswith("s") and rest[0].pos_ == "NOUN"):
        return []
    is_subject = head.lower_ in ("he", "she") or not any(
        word.tag_ in ("VBZ", "VBD", "VBP", "MD") for word in head.sent
    )
    if not is_subject or head.tag_ == "PRP$" or rest[-1].text != ".":
        return []
    objects, link = [], ""
    for word in rest[1:]:
        if word.pos_ in ("CCONJ", "PUNCT", "VERB"):
            break
        if word.pos_ == "ADP":
            link = f"{word.lower_} "
        elif word.pos_ in ("NOUN", "PROPN"):
            objects.append(link + word.lemma_.lower())
    return [Act(verb=rest[0].lemma_.lower(), objects=objects, offset=rest[0].idx - origin)]


def _lemma(verb: Token) -> str:
    lemma = verb.lemma_.lower()
    particles = [word.lower_ for word in verb.rights if word.dep_ == "prt" or word.lower_ in ("away", "back")]
    return " ".join([_LEMMAS.get(lemma, lemma), *particles[:1]])


def _objects(verb: Token, people: Container[int]) -> list[str]:
    """Direct objects as they are, and others after their preposition: "water", "from well"."""
    direct = children(verb, "dobj", "nsubjpass")
    if not direct and len(verb.doc) > verb.i + 2 and verb.nbor().pos_ == "CCONJ":  # "washed and dried it"
        direct = [
            noun
            for other in children(verb, "conj")
            if other.i == verb.i + 2
            for noun in children(other, "dobj")
        ]
    is_placed = any(word.dep_ == "prep" or word.tag_ == "WRB" for word in verb.lefts)  # "where she played"
    is_relative = (verb.dep_ == "relcl" and not is_placed) or (verb.tag_ == "VBN" and children(verb, "agent"))
    if not direct and is_relative and verb.head.i not in people:  # "the cake that she baked", "baked by her"
        direct = [verb.head]
    if not direct and verb.dep_ in ("compound", "amod"):  # "loves flying kites"
        direct = [verb.head]
    found = [name for noun in direct for name in _names(noun, people)]
    takers = [noun for it in children(verb, "dative") for noun in children(it, "pobj") or [it]]
    found += [f"to {name}" for noun in takers for name in _names(noun, people)]
    infinitives = [it for it in children(verb, "xcomp", "advcl") if it.tag_ == "VB"]
    # "Put him to sleep" keeps its verb, while "learnt to smile" is like "learnt that".
    found += [f"to {it.lower_}" if direct else "that" for it in infinitives if direct or it.dep_ == "xcomp"]
    for holder in (verb, *direct, *children(verb, "advmod")):
        for link in children(holder, "prep"):
            names = (name for noun in children(link, "pobj") for name in _names(noun, people))
            found += [f"{link.lower_} {name}" for name in names]
    # The object of "plays hopscotch" may be parsed as anything.
    found += [word.lower_ for word in children(verb, "xcomp", "acomp", "npadvmod") if word.i == verb.i + 1]
    if any(_has_subject(clause) for clause in children(verb, "ccomp") if clause.i > verb.i):
        found.append("that")
    return list(dict.fromkeys(found))


def _names(noun: Token, people: Container[int], end: float = math.inf) -> Iterator[str]:
    """The ways to call what a noun phrase stands for. An antecedent's `end` is where its pronoun stands."""
    joined = (other for other in noun.conjuncts if other.i > noun.i and other.pos_ != "VERB")
    for word in (word for word in (noun, *joined) if word.i < end):
        if word.lower_.endswith(("self", "selves")):
            yield SELF
        elif word.i in people or word.lower_ in _PERSONAL:
            yield PERSON
            if word.pos_ != "PRON":
                yield word.lemma_.lower()
        elif word.lower_ in ("it", "them", "some", "which", "that") and (thing := _antecedent(word, people)):
            yield from _names(thing, people, word.i)
        else:
            lemma = word.lemma_.lower()
            yield from (f"{part.lower_} {lemma}" for part in children(word, "compound", "amod")[-1:])
            yield from (lemma, THING)
            if lemma.endswith("s") and not lemma.endswith("ss"):  # The lemmatiser does not know "rotis".
                yield lemma[:-1]
            if lemma in _eaten(word.doc):
                yield "food"
            if any(owner.i in people and owner.pos_ != "PRON" for owner in children(word, "poss")):
                yield f"{PERSON}'s {lemma}"
            for part in (it for link in word.rights if link.lower_ == "of" for it in children(link, "pobj")):
                if word.lower_ == "care":
                    yield from (f"care of {name}" for name in _names(part, people, end))
                elif part.i not in people and word.dep_ != "pobj":  # "a bucket of water"
                    yield part.lemma_.lower()


def _eaten(doc: Doc) -> set[str]:
    """No list holds every local dish, but whatever a text has someone eat is food."""
    if "eaten" not in doc.user_data:
        objects = (word for word in doc if word.dep_ == "dobj" and word.head.lemma_ in _EATING)
        doc.user_data["eaten"] = {word.lemma_.lower() for word in objects if word.pos_ in ("NOUN", "PROPN")}
    eaten: set[str] = doc.user_data["eaten"]
    return eaten


def _antecedent(pronoun: Token, people: Container[int]) -> Token | None:
    if pronoun.head.dep_ == "relcl" and pronoun.lower_ in ("which", "that"):
        return pronoun.head.head if pronoun.head.head.pos_ == "NOUN" else None
    tags = {"it": ("NN",), "them": ("NNS",)}.get(pronoun.lower_, ("NN", "NNS"))
    before = pronoun.doc[max(pronoun.i - _LOOK_BACK, 0) : pronoun.i]
    return next((word for word in reversed(before) if word.tag_ in tags and word.dep_ == "dobj"), None)


def _qualities(head: Token) -> list[Token]:
    """Adjectives and participles said of someone, before the noun or after a linking verb."""
    noun = first_conjunct(head)
    said = [] if _is_denied(noun) else children(head, "amod")
    verbs = list(_verbs(head))
    if noun.dep_ == "nsubjpass" and not children(noun.head, "agent") and is_done(noun.head):
        said.append(noun.head)  # "was frightened"
    for verb in verbs:
        if verb.lemma_ in _LINKING and is_done(verb):
            said += children(verb, "acomp", "oprd")
            said += [word for word in children(verb, "attr", "advmod", "xcomp") if word.tag_[:2] == "JJ"]
        elif is_done(verb):  # "walked away disappointed"
            said += [
                it for it in children(verb, "advcl", "oprd") if it.pos_ == "ADJ" and not _has_subject(it)
            ]
    if noun.dep_ in ("nsubj", "dobj"):  # "made her happy"
        clause = noun.head
        if clause.pos_ == "ADJ" and clause.dep_ == "ccomp" and is_done(clause.head):
            said.append(clause)
    joined = (other for word in said for other in word.conjuncts if not _has_subject(other))
    words = {*said, *(other for other in joined if other.pos_ == "ADJ" or other.tag_ == "VBN")}
    return [
        word
        for word in words
        if not is_negated(word) and not any(child.lower_ in _LESSENING for child in word.children)
    ]


def _is_denied(noun: Token) -> bool:
    """As in "she is not a clever girl" and "be a good boy"."""
    return noun.dep_ == "attr" and not is_done(noun.head)


def _quality(word: Token) -> list[str]:
    """An age is "8 years old". The word that decides a sense comes along: "good girl", "feel bad"."""
    if word.lower_ == "old":
        years = [unit for unit in word.children if unit.lemma_ == "year"]
        if numbers := [number for unit in years for number in children(unit, "nummod")]:
            return [f"{numbers[0].lower_} years old"]
    quality = word.lemma_.lower() if word.tag_ in ("JJR", "JJS") else word.lower_
    if word.i > 1 and word.nbor(-1).text == "-" and not word.nbor(-1).whitespace_:
        quality = f"{word.nbor(-2).lower_}-{quality}"
    lemma = word.head.lemma_.lower()
    return [quality, f"{quality} {lemma}" if word.dep_ == "amod" else f"{lemma} {quality}"]
