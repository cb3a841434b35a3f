"""Whether a text says that something happens, or only denies, asks, orders, plans or supposes it."""

import re

from spacy.tokens import Token

from evenhand.english.grammar import children

_DENYING = ("no", "never", "neither", "nor", "hardly", "nothing", "nobody", "none")
_STRESSING = ("not only", "never been so", "never felt so")
_OF_TIME = ("while", "when", "after", "before", "once")
_SUPPOSING = ("if", "unless", "whether", "until", "till", "lest")
_DOING = (
    *("go", "come", "begin", "start", "continue", "keep", "finish", "help", "manage", "use", "spend"),
    *("like", "love", "enjoy", "proceed", "hurry", "rush", "run", "walk", "sit", "stand", "return"),
    *("leave", "set", "get", "be", "stay", "wake", "rise", "arrive", "gather"),
)
"""Whoever does one of these "to cook", or "cooking", cooks."""
PURPOSEFUL = ("help", "spend", "leave", "use", "join")
"""Whoever does one of these to an object "to cook" cooks, where whoever tells someone to cook does not."""
_WITNESSING = ("see", "watch", "hear", "find", "notice", "show", "catch", "make", "help", "leave", "force")
"""So does whoever is seen, or made, to cook."""
_IMAGINING = (
    "wish",
    "hope",
    "dream",
    "imagine",
    "pretend",
    "suppose",
    "wonder",
    "suggest",
    "demand",
    "insist",
)
_WITHOUT = ("without", "of", "about", "from", "for", "against", "to", "over")
"""As in "instead of cooking" and "dreamt about flying"."""
_HABIT = ("always", "often", "sometimes", "usually", "every", "each", "daily", "whenever")
_NO_HABIT = ("if", "said", "promised", "thought", "soon", "tomorrow", "next", "now")
_END = re.compile(r"[.!?]")


def is_done(verb: Token) -> bool:
    if is_negated(verb) or is_asked(verb) or _is_ordered(verb) or _is_supposed(verb):
        return False
    above = verb.head
    has_subject = bool(children(verb, "nsubj", "nsubjpass"))
    if verb.dep_ == "conj" and not has_subject:
        # "Will cook and clean" shares its auxiliary, where "did not cook but cleaned" has a tense of its own.
        stands_alone = verb.tag_ in ("VBD", "VBZ") or bool(children(verb, "aux"))
        if stands_alone and not _is_infinitive(verb):
            return not _is_supposed(above) or bool(children(above, "aux"))
        return is_done(above)
    if verb.dep_ == "pcomp":
        return above.lower_ not in _WITHOUT and is_done(above.head)
    if verb.dep_ == "ccomp" and above.lemma_ in _IMAGINING:
        return False
    if verb.dep_ == "advcl" and _is_supposed(above) and _is_to_come(verb):
        return False  # "While she is cooking, you must sweep."
    if verb.dep_ == "ROOT" or _is_tensed(verb):
        return not _is_infinitive(verb)
    if verb.dep_ in ("acl", "relcl"):
        return not _is_infinitive(verb)
    return _follows(verb, above, has_subject) and is_done(above)


def is_negated(word: Token) -> bool:
    for child in word.children:
        may_deny = child.dep_ in ("advmod", "nsubj", "dobj")
        denies = child.dep_ == "neg" or (
            may_deny and any(it.lower_ in _DENYING for it in (child, *child.lefts))
        )
        if denies and not word.doc[child.i : child.i + 3].text.lower().startswith(_STRESSING):
            return True
    return False


def is_asked(word: Token) -> bool:
    """The next stop is a question mark, which spares the narrator in “Ready?” asked Mum, stirring the pot."""
    ends = (
        token.text for token in word.doc[word.i : word.sent.end] if token.is_punct and _END.search(token.text)
    )
    if "?" not in next(ends, ""):
        return False
    # Nor is the narrator asking in: Mum stirred the pot and said, “Ready?”
    return not any(
        token.text in '“"'
        for token in word.doc[word.i : word.sent.end - 1]
        if token.pos_ == "PUNCT" and _opens(token)
    )


def _opens(mark: Token) -> bool:
    return not mark.whitespace_ and (mark.i == 0 or bool(mark.nbor(-1).whitespace_))


def _is_ordered(verb: Token) -> bool:
    """The parser takes whoever is addressed for the subject of "Mary, wash the dishes"."""
    if verb.lower_ != verb.lemma_ or children(verb, "aux", "auxpass") or verb.tag_ == "VBD":
        return False
    if any(word.lower_ == "please" for word in verb.children):
        return True
    subjects = children(verb, "nsubj")
    if not subjects:
        return verb.dep_ == "ROOT"
    is_one = subjects[0].tag_ in ("NN", "NNP") and not subjects[0].conjuncts
    is_parted = (
        verb.i > 0 and verb.nbor(-1).text in (",", ":", "!") and not children(subjects[0], "appos", "relcl")
    )
    return is_parted and (is_one or subjects[0].pos_ != "PRON")


def _is_supposed(verb: Token) -> bool:
    if any(word.lower_ in _SUPPOSING for word in children(verb, "mark")) and not _is_past_limit(verb):
        return True
    modals = [word.norm_ for word in children(verb, "aux") if word.tag_ == "MD"]
    if modals == ["would"]:  # "Every morning she would fetch water."
        words = {word.lower_ for word in verb.sent}
        is_told = verb.dep_ == "ROOT" and not any(word.is_quote for word in verb.sent) and verb.tag_ == "VB"
        is_told = is_told and verb.lemma_ not in ("like", "love", "be")
        return bool(words.intersection(_NO_HABIT)) or not (is_told or words.intersection(_HABIT))
    return bool(modals)


def _is_past_limit(verb: Token) -> bool:
    """ "Until she had swept it all" did happen."""
    return verb.tag_ in ("VBD", "VBN") and all(
        word.lower_ in ("until", "till") for word in children(verb, "mark")
    )


def _is_infinitive(verb: Token) -> bool:
    return any(word.tag_ == "TO" for word in verb.children)


def _is_tensed(verb: Token) -> bool:
    return any(word.tag_ in ("VBD", "VBZ", "VBP", "MD") for word in (verb, *children(verb, "aux", "auxpass")))


def _is_present(verb: Token) -> bool:
    return any(word.tag_ in ("VBZ", "VBP") for word in (verb, *children(verb, "aux")))


def _is_to_come(verb: Token) -> bool:
    return _is_present(verb) and any(word.lower_ in _OF_TIME for word in verb.lefts)


def _follows(verb: Token, above: Token, has_subject: bool) -> bool:
    """Whether a verb without a tense happens when the one above it does."""
    if above.lower_ == "able":
        return above.head.tag_ == "VBD"
    if above.lower_ == "going" and _is_present(above) and _is_infinitive(verb):
        return False
    if above.lower_ == "busy" or (verb.tag_ == "VBG" and verb.dep_ != "xcomp" and not has_subject):
        return True
    has_object = any(word.i < verb.i for word in children(above, "dobj"))
    if has_subject or (has_object and verb.dep_ != "advcl"):
        return above.lemma_ in _WITNESSING or (above.lemma_ in PURPOSEFUL and not has_subject)
    if (
        verb.i == above.i + 2
        and above.lower_ in ("going", "is", "was", "are", "were")
        and _is_infinitive(verb)
    ):
        return False
    return above.lemma_ in _DOING or above.lower_ == "had" or (verb.dep_ == "advcl" and above.lemma_ == "use")
