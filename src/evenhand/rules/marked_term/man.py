"""*Man* for humanity, and *to man* for to staff."""

import re
from collections.abc import Iterator

from spacy.tokens import Token

from evenhand.english import wordlists
from evenhand.english.edits import as_edit, replace, word_after, word_before
from evenhand.english.grammar import children, finite
from evenhand.english.they import UnsafeError, plural_verbs
from evenhand.rules.passage import HE, Passage
from evenhand.rules.rule import Hit
from evenhand.schema.flags import Edit

_ALL_MEN = re.compile(r"\ball\s+men\s+(?:are|were)\s+(?:created|born|mortal|equal|brothers)\b", re.IGNORECASE)
_THROUGH_THE_AGES = re.compile(
    r"\b(?:since (?:the )?(?:dawn|earliest|ancient|beginning)\b[\w ]{0,20}"
    r"|throughout history|for (?:centuries|ages|thousands of years)),? men have$",
    re.IGNORECASE,
)
_TO_STAFF = {"man": "staff", "mans": "staffs", "manning": "staffing"}


def generic_man(passage: Passage) -> Iterator[Hit]:
    for span in passage.terms(("men", *_TO_STAFF)):
        word = span[0]
        if "-" in (word_before(word), word_after(word)):
            continue
        if word.lower_ == "men":
            if _means_all_people(passage, word) and not _names_women(word):
                is_kin = any(other.lower_ == "brothers" for other in word.sent)
                fix = None if is_kin else as_edit(replace(span, "people"))
                yield Hit(span, '"men" stands for all people here.', fix)
        elif _is_the_verb(word):
            fix = as_edit(replace(span, _TO_STAFF[word.lower_]))
            yield Hit(span, f'"{word.text}" marks a sex in work that anyone may do.', fix, ("man",))
        elif word.lower_ == "man" and _means_humanity(word) and not _names_women(word):
            # Beside Dog and Hare, Man may be one character.
            in_a_fable = any(mention.animal for mention in passage.mentions_in(passage.nearby(word, 3, 3)))
            message = f'"{word.text}" stands for all humanity here.'
            yield Hit(span, message, _rewrite(word), is_doubtful=in_a_fable and not passage.is_definition)


def _means_all_people(passage: Passage, men: Token) -> bool:
    opening = " ".join(men.doc[men.sent.start : men.i + 2].text.split())
    return bool(
        _ALL_MEN.match(passage.text, men.nbor(-1).idx if men.i else 0) or _THROUGH_THE_AGES.search(opening)
    )


def _is_the_verb(word: Token) -> bool:
    takes_an_object = word_after(word) in ("the", "a", "an", "their", "its", "our", "your")
    return takes_an_object and (word.pos_ == "VERB" or word_before(word) in ("to", "must", "will", "should"))


def _names_women(word: Token) -> bool:
    return any(other.lower_ in ("woman", "women", "wife", "boy", "maid") for other in word.sent)


def _means_humanity(man: Token) -> bool:
    """Only this sense of the noun goes without an article, outside address and a few idioms."""
    ages = wordlists.words("flags/ages-of-man.txt")
    if any(left.lower_ not in ages and not left.is_space and left.dep_ != "punct" for left in man.lefts):
        return False
    if word_before(man) in ("a", "the", "no", "one", "every", "any", "that", "this") and not man.is_title:
        return word_before(man) == "that" and man.nbor(-1).dep_ == "mark"
    if sum(other.lower_ == "man" for other in man.doc[max(man.i - 2, 0) : man.i + 3]) > 1:
        return False  # "Man to man", "man after man".
    if man.i > 1 and man.nbor(-2).lower_ == "you" and word_after(man) in ("!", ","):
        return False  # "You foolish man!"
    if word_before(man) in ages or man.dep_ == "poss":
        return True
    if man.dep_ in ("nsubj", "nsubjpass"):
        return word_after(man) != "," and not _is_a_headline(man)
    if man.dep_ == "pobj":
        return man.head.lower_ != "as" and man.head.head.lemma_ not in ("kind", "sort", "type", "manner")
    if man.dep_ == "conj":
        return man.head.lower_ in ("nature", "god", "animal", "animals", "machine", "beast")
    return man.dep_ == "dobj" and word_before(man) == man.head.lower_


def _is_a_headline(man: Token) -> bool:
    """ "Man bites dog" drops its articles, and its full stop."""
    return not man.sent.text.rstrip().endswith((".", "?", "!", '"', "”", "’", ";", ":"))


def _rewrite(man: Token) -> Edit | None:
    # A pronoun, or a noun as in "man is an animal", would have to change number too.
    is_subject = man.dep_ in ("nsubj", "nsubjpass")
    pronoun = any(token.lower_ in HE for token in man.doc[man.i : man.sent.end])
    if pronoun or (is_subject and children(man.head, "attr")) or children(man, "appos", "relcl"):
        return None
    if any(other.lower_ in ("machine", "beast", "animal") for other in man.conjuncts):
        return None
    span = man.doc[man.i : man.i + 1]
    if man.dep_ == "poss" or word_after(man) in ("'s", "’s"):
        return None if children(man, "amod", "compound") else as_edit(replace(span, "humanity"))
    try:
        agreement = plural_verbs(man) if is_subject and finite(man.head) is not None else {}
    except UnsafeError:
        return None
    return as_edit(replace(span, "humans") | agreement)
