"""Rewrites one person's pronouns as singular *they*, with the verbs that agree with them.

The parser makes mistakes, so wherever the words leave room for two readings there is no rewrite.
"""

import re
from collections.abc import Sequence

from spacy.tokens import Token

from evenhand.english import wordlists
from evenhand.english.edits import Changes, as_edit, cased_like, following, previous, word_after
from evenhand.english.grammar import SUBJECTS, children, finite
from evenhand.schema.flags import Edit

_PLAIN = {"him": "them", "hers": "theirs", "himself": "themselves", "herself": "themselves"}
_AUXILIARIES = {"is": "are", "was": "were", "has": "have", "does": "do"}
_CONTRACTED = ("'s", "’s")
_STARTS_A_NOUN_PHRASE = ("NOUN", "PROPN", "ADJ", "NUM")


class UnsafeError(Exception):
    """The sentence can be read in two ways that need different rewrites."""


def singular_they(pronouns: Sequence[Token], noun: Token | None = None) -> Edit | None:
    """One edit for all the given forms of *he* and *she*, or None where no rewrite is safe."""
    try:
        return as_edit(they_changes(pronouns, noun))
    except UnsafeError:
        return None


def they_changes(pronouns: Sequence[Token], noun: Token | None = None) -> Changes:
    """`noun` is what the pronouns stand for, where that is known."""
    changes: Changes = {}
    for pronoun in pronouns:
        if pronoun.lower_ not in ("he", "she"):
            changes[pronoun] = cased_like(
                pronoun.text,
                _PLAIN.get(pronoun.lower_)
                or _his_or_her(pronoun, pronouns if noun is None else (noun, *pronouns)),
            )
        elif word_after(pronoun) in ("who", "whose", "whom"):
            changes[pronoun] = cased_like(pronoun.text, "anyone")
        else:
            changes[pronoun] = cased_like(pronoun.text, "they")
            changes |= plural_verbs(pronoun)
    return changes


def _his_or_her(pronoun: Token, same: Sequence[Token]) -> str:
    alone = "theirs" if pronoun.lower_ == "his" else "them"
    after = following(pronoun)
    if after is not None and after.is_quote and pronoun.whitespace_:
        after = following(after)
    if after is None or (after.is_punct and not after.is_left_punct):
        return alone
    if after.lower_ in ("own", "every"):
        return "their"
    if after.lower_ in ("and", "or"):
        # "His and the school's duty" shares a noun; "ask her and wait" does not.
        if pronoun.lower_ == "her" and pronoun.tag_ == "PRP":
            return alone
        raise UnsafeError
    if word_after(after) != "-" and after.pos_ in ("DET", "ADP", "SCONJ", "CCONJ", "AUX", "PRON", "PART"):
        return alone
    if (
        after.pos_ == "ADV"
        and pronoun.dep_ != "poss"
        and after.head.pos_ in ("ADJ", "VERB")
        and after.head.i > after.i
    ):
        raise UnsafeError  # "Using her newly won power."
    if pronoun.lower_ == "his":
        return "their" if pronoun.dep_ == "poss" or after.pos_ != "VERB" else _unsafe()
    if pronoun.dep_ == "poss":
        return _unsafe() if _may_be_an_object(pronoun) and _doer(pronoun.head) not in same else "their"
    if after.pos_ in _STARTS_A_NOUN_PHRASE and not _follows_double_object_verb(pronoun):
        return _unsafe() if after.pos_ != "NOUN" else "their"
    return _unsafe() if after.pos_ in ("NOUN", "PROPN") else alone


def _doer(thing: Token) -> Token:
    """Who acts on it, or else itself. In "a grower sells her crop", an object would be "herself"."""
    verb = thing.head
    if verb.dep_ == "xcomp" and not children(verb, *SUBJECTS) and not children(verb.head, "dobj"):
        verb = verb.head
    return next(iter(children(verb, "nsubj")), thing)


def _unsafe() -> str:
    raise UnsafeError


def _follows_double_object_verb(pronoun: Token) -> bool:
    verb = previous(pronoun)
    return verb is not None and verb.lemma_.lower() in wordlists.words("flags/double-object-verbs.txt")


def _may_be_an_object(her: Token) -> bool:
    """ "Give her advice" and "let her work" go either way; "give her class a test" does not."""
    if not _follows_double_object_verb(her):
        return False
    owned = her.head
    is_recipient = owned.dep_ in ("dative", "nsubj") or owned.lemma_ in wordlists.words("flags/roles.txt")
    return not is_recipient and not any(p.lower_ == "to" for p in children(owned.head, "dative", "prep"))


def plural_verbs(subject: Token) -> Changes:
    """The changes that verbs need once their singular subject becomes plural."""
    if subject.dep_ == "conj" or children(subject, "conj"):
        joiners = {cc.lower_ for word in (subject, subject.head) for cc in children(word, "cc")}
        if joiners == {"and"} and all(word.pos_ != "VERB" for word in subject.conjuncts):
            return {}
        raise UnsafeError
    nearby = _adjacent_verb(subject)
    if subject.dep_ not in SUBJECTS:
        if nearby is None or children(nearby, "conj"):
            raise UnsafeError
        verbs = [nearby]
    else:
        verbs = [finite(verb) or verb for verb in _sharing_a_subject(subject.head)]
        verbs += [nearby] if nearby is not None else []
    _refuse_stray_verbs(subject, verbs)
    return {verb: _plural(verb) for verb in verbs if _is_singular(verb) or verb == nearby}


def _adjacent_verb(subject: Token) -> Token | None:
    """A singular verb known by its place alone, as in "isn't he?" and "he often works"."""
    before = previous(subject)
    if before is not None and before.norm_ == "not":
        before = previous(before)
    if before is not None and before.lower_ in _AUXILIARIES:
        clause = before.head if before.dep_ in ("aux", "auxpass") else before
        if all(other == subject for other in children(clause, *SUBJECTS)) or word_after(subject) == "?":
            return before
    after = following(subject)
    while after is not None and (after.pos_ == "ADV" or after.lower_ in _PLAIN):
        after = following(after)
    looks_singular = after is not None and re.fullmatch(r"[a-z]+[^s]s|['’]s", after.lower_)
    return (
        after
        if looks_singular and after is not None and after.pos_ in ("VERB", "AUX", "NOUN", "PART")
        else None
    )


def _sharing_a_subject(verb: Token) -> list[Token]:
    verbs = [verb]
    for other in children(verb, "conj"):
        if not children(other, *SUBJECTS):
            if other.tag_ == "NNS" and list(other.lefts):
                raise UnsafeError
            verbs += _sharing_a_subject(other)
    return verbs


def _refuse_stray_verbs(subject: Token, verbs: list[Token]) -> None:
    """A later verb that the parse leaves without a subject may be this subject's."""
    for token in subject.doc[subject.i + 1 : subject.sent.end]:
        if token in verbs:
            continue
        if token.tag_ == "VBZ" or token.lower_ == "was":
            clause = token.head if token.dep_ in ("aux", "auxpass") else token
            while clause.dep_ == "conj" and not children(clause, *SUBJECTS):
                clause = clause.head
            tensed = finite(clause)
            agrees = tensed is not None and (tensed.tag_ == "VBZ" or tensed.lower_ == "was")
            if children(clause, *SUBJECTS) in ([], [subject]) or (not agrees and clause.i < subject.i):
                raise UnsafeError
        elif token.tag_ == "NNS" and token.dep_ == "conj" and _may_be_a_verb(token, subject):
            raise UnsafeError


def _may_be_a_verb(noun: Token, subject: Token) -> bool:
    """ "He checks the oil and drives": a bare plural joined to something that is not one."""
    unlike = noun.head.tag_ != "NNS" or bool(children(noun.head, "det", "poss"))
    return unlike and not list(noun.lefts) and subject.head.tag_ == "VBZ" and subject.head.is_ancestor(noun)


def _is_singular(verb: Token) -> bool:
    return verb.tag_ in ("VBZ", "NNS") or verb.lower_ in _AUXILIARIES


def _plural(verb: Token) -> str:
    word = verb.lower_
    if word in _CONTRACTED:
        plural = word[0] + ("ve" if _stands_for_has(verb) else "re")
        return plural.upper() if verb.text.isupper() else plural
    irregular = _AUXILIARIES | {row[0]: row[1] for row in wordlists.rows("flags/irregular-verbs.tsv")}
    if word in irregular:
        return cased_like(verb.text, irregular[word])
    if not word.endswith("s"):
        raise UnsafeError
    if word.endswith("ies") and len(word) > len("ties"):
        return cased_like(verb.text, word[:-3] + "y")
    return verb.text[: -2 if re.search(r"(ss|sh|ch|x|zz|o)es$", word) else -1]


def _stands_for_has(contraction: Token) -> bool:
    verb = following(contraction)
    while verb is not None and (verb.pos_ == "ADV" or verb.norm_ == "not"):
        verb = following(verb)
    if verb is None or verb.tag_ not in ("VBN", "VBD"):
        return False
    if verb.lower_ in ("been", "got", "had", "become"):
        return True
    if children(verb, "agent") or verb.lower_ in wordlists.words("flags/state-participles.txt"):
        return False
    has_an_object = children(verb, "dobj") or word_after(verb) in ("the", "a", "an", "his", "her", "it")
    if has_an_object and verb.lemma_ not in wordlists.words("flags/double-object-verbs.txt"):
        return True
    raise UnsafeError
