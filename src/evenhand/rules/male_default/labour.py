"""Men as the unit of labour in a sum: "Six men can dig a ditch in four days"."""

import re
from collections.abc import Iterator
from itertools import groupby

from spacy.tokens import Span, Token

from evenhand.english import wordlists
from evenhand.english.edits import Changes, as_edit, previous, replace, word_after, word_before
from evenhand.english.grammar import clauses, is_past, modal
from evenhand.rules.passage import HE, Passage
from evenhand.rules.rule import Hit

_RATE = re.compile(
    r"\b(?:minute|hour|day|week|fortnight|month|year|shift|wage)s?\b|\b(?:daily|how long)\b", re.I
)
_OTHERS = re.compile(r"\b(?:wom[ae]n|lad(?:y|ies)|girls?|females?|wi(?:fe|ves))\b", re.IGNORECASE)
_BETWEEN = ("more", "extra", "additional", "fewer", "less", "other", "skilled", "such", "remaining")
_COUNTING = ("many", "each", "per", "some")
_WORKERS = {"man": "worker", "men": "workers"}


def men_as_labour(passage: Passage) -> Iterator[Hit]:
    for item, words in groupby(passage.tokens(_WORKERS), key=passage.item):
        men = [word for word in words if "-" not in (word_before(word), word_after(word))]
        if _OTHERS.search(item.text) or not any(_is_a_unit(passage, item, word) for word in men):
            continue
        safe = not any(word.lower_ in (*HE, "boy", "boys") for word in item)
        is_fed = not _has_work(item)
        for _, group in groupby(men, key=lambda word: word.sent.start):
            own = list(group)
            changes: Changes = {}
            for word in own:
                neutral = {"man": "person", "men": "people"} if is_fed else _WORKERS
                changes |= replace(item.doc[word.i : word.i + 1], neutral[word.lower_])
                if word.lower_ == "men" and not is_fed and word_after(word) in ("'s", "’s"):
                    changes[word.nbor()] = word_after(word)[0]
            message = f'The sum counts "{own[0].text}" where anyone would do.'
            yield Hit(item.doc[own[0].i : own[0].i + 1], message, as_edit(changes), safe=safe)


def _is_a_unit(passage: Passage, item: Span, men: Token) -> bool:
    """They are counted, and work or eat at some rate, in a question or a supposed case."""
    is_asked = passage.in_word_problem(men) or (
        item.text.rstrip().endswith("?") and not passage.in_story(men)
    )
    scope = item if is_asked else men.sent
    is_fed = any(word.lower_ in ("food", "provisions", "rations", "supplies") for word in scope)
    if not _is_counted(men) or not (is_fed or _has_work(scope)):
        return False
    verb = next(clauses(men), None)
    is_timeless = verb is not None and not is_past(verb) and modal(verb) not in ("could", "would")
    is_timeless = is_timeless and verb is not None and verb.tag_ != "VBN" and not passage.in_narrative(men)
    has_a_rate = bool(_RATE.search(scope.text))
    return (is_asked and (has_a_rate or men.lower_ == "men")) or (is_timeless and has_a_rate)


def _is_counted(men: Token) -> bool:
    before = previous(men)
    while before is not None and before.lower_ in _BETWEEN:
        before = previous(before)
    if before is None:
        return False
    is_a_letter = len(before) == 1 and before.lower_ in "mnpxy"
    is_a_number_of = before.lower_ == "of" and word_before(before) == "number"
    return before.like_num or before.lower_ in _COUNTING or is_a_letter or is_a_number_of


def _has_work(span: Span) -> bool:
    cues = wordlists.words("flags/labour-cues.txt")
    return any(word.lemma_.lower() in cues or word.lower_ in cues for word in span)
