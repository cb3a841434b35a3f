"""A group that turns out to be all of one sex: "the settlers and their wives"."""

from collections.abc import Iterator

from spacy.tokens import Token

from evenhand.english import wordlists
from evenhand.english.edits import as_edit, previous, replace, word_after, word_before
from evenhand.english.grammar import children, determiner, is_name, is_subject
from evenhand.english.marked_nouns import is_of_one_sex, marked_nouns, names_a_role
from evenhand.rules.generic_pronoun import generic_pronouns_of
from evenhand.rules.passage import Passage
from evenhand.rules.rule import Hit

_PARTNERS = {
    "wives": ("men", "spouses"),
    "wife": ("men", "spouse"),
    "girlfriends": ("men", "partners"),
    "girlfriend": ("men", "partner"),
    "women": ("men", None),
    "womenfolk": ("men", None),
    "husbands": ("women", "spouses"),
}
_EITHER = ("husband", "husbands", "spouse", "spouses", "partner", "partners", "boyfriend", "boyfriends")


def partners_of_a_group(passage: Passage) -> Iterator[Hit]:
    for word in passage.tokens(_PARTNERS):
        if _is_part_of_a_longer_noun(word) or _names_both_sexes(word):
            continue
        if word.lower_ == "husbands" and any(other.lower_ == "women" for other in passage.nearby(word, 4)):
            continue  # They are the ones meant.
        if whom := _neutral_owner(passage, word):
            sex, neutral = _PARTNERS[word.lower_]
            span = passage.doc[word.i : word.i + 1]
            message = f'"{word.text}" takes it that {whom} are all {sex}. If they are, say so.'
            is_alone = not any(other.lower_ in _PARTNERS for other in word.conjuncts)
            fix = as_edit(replace(span, neutral)) if neutral and is_alone else None
            yield Hit(span, message, fix, is_doubtful=True)


def _is_part_of_a_longer_noun(word: Token) -> bool:
    """ "Its women's team", "old wives' tales", "their women members"."""
    is_idiom = word_before(word) == "old" or "-" in (word_before(word), word_after(word))
    return is_idiom or word.dep_ in ("compound", "nmod") or (word.lower_ == "women" and word.dep_ == "poss")


def _names_both_sexes(word: Token) -> bool:
    others: tuple[str, ...] = ("wife", "wives") if word.lower_ == "husbands" else _EITHER
    others += ("men",) if word.lower_ == "women" else ()
    return any(other.lower_ in others for other in word.sent)


def _neutral_owner(passage: Passage, word: Token) -> str | None:
    """Whose partners these are, where the word for them states no sex."""
    article = determiner(word)
    if article == "your" and word.lower_ != "women":
        return "the readers" if _speaks_to_the_reader(passage, word) else None
    if word.lower_ in ("wife", "girlfriend"):
        group = _owner_of_one(passage, word)
    elif article == "their":
        group = _group_before(passage, word)
    elif word.lower_ == "women" or (article == "the" and passage.in_narrative(word)):
        return None  # "The wives of the senators founded it" tells of certain women.
    else:
        group = _stated_owner(word) or (_group_beside(word) if article in ("", "the") else None)
        group = group if group is not None and _is_a_group(passage, group) else None
    if group is None or not _is_open_to_anyone(passage, group):
        return None
    return (
        f'those meant by "{group.text}"' if group.tag_ not in ("NNS", "NNPS") else f"the {_as_written(group)}"
    )


def _as_written(group: Token) -> str:
    return group.text if is_name(group) else group.lower_


def _speaks_to_the_reader(passage: Passage, word: Token) -> bool:
    speakers = any(mention.kind == "name" for mention in passage.mentions_in(passage.item(word)))
    speakers = speakers or any(other.lower_ in ("i", "my", "me") for other in passage.item(word))
    speakers = speakers or any(other.tag_ == "VBD" for other in word.sent)
    return not (speakers or passage.is_quoted(word.idx) or passage.in_narrative(word))


def _owner_of_one(passage: Passage, wife: Token) -> Token | None:
    """ "Every clerk may bring his wife", "a worker with a wife", "time for the wife and kids"."""
    subjects = [word for word in wife.sent if is_subject(word) and names_a_role(word.lemma_.lower())]
    if not subjects or subjects[0].i > wife.i:
        return None
    subject = subjects[0]
    if determiner(wife) == "his":
        return subject if set(children(wife, "poss")) & set(generic_pronouns_of(passage, subject)) else None
    is_general = determiner(subject) != "the" and not any(word.tag_ == "VBD" for word in wife.sent)
    is_anyones = determiner(wife) in ("a", "their") or (
        determiner(wife) == "the" and word_after(wife) == "and"
    )
    return subject if is_general and is_anyones and not passage.in_word_problem(wife) else None


def _stated_owner(word: Token) -> Token | None:
    owners = children(word, "poss")
    owners += [owner for of in children(word, "prep") if of.lower_ == "of" for owner in children(of, "pobj")]
    before = previous(word)
    if before is not None and before.tag_ == "POS":
        owners.append(before.nbor(-1))
    return next(iter(owners), None)


def _group_beside(word: Token) -> Token | None:
    """ "Members may bring wives", but not "the war left wives and mothers at home"."""
    is_counted_out = word_before(word) in ("counting", "including", "excluding", "bring", "with", "without")
    if not is_counted_out or children(word, "poss", "prep") or any(w.tag_ == "VBD" for w in word.sent):
        return None
    return next((other for other in word.sent if other.i < word.i and other.tag_ in ("NNS", "NNPS")), None)


def _group_before(passage: Passage, word: Token) -> Token | None:
    """What "their" stands for. A group of one sex or a pair of names in its sentence may be meant instead."""
    for back in (0, 1):
        before = passage.doc[passage.nearby(word, back).start : word.i]
        before = before[sum(other.idx < passage.paragraph(word)[0] for other in before) :]
        if any(_is_a_rival(passage, other, word) for other in before):
            return None
        if groups := [
            other for other in before if _is_a_group(passage, other) and other not in word.conjuncts
        ] or [other for other in before if _is_a_group(passage, other)]:
            groups = [group for group in groups if determiner(group) != "their"] or groups
            return ([group for group in groups if is_subject(group)] or groups)[-1]
    return None


def _is_a_rival(passage: Passage, word: Token, partners: Token) -> bool:
    mention = passage.mention(word)
    is_paired = bool(word.conjuncts) and mention is not None and not mention.plural and mention.kind == "name"
    if is_paired or word.lower_ in ("male", "female", "he", "she"):
        return True
    if word.tag_ not in ("NNS", "NNPS") or determiner(word) == "their" or word in partners.conjuncts:
        return False
    return is_of_one_sex(word) or word.lower_ in marked_nouns() or word.lower_.endswith("men")


def _is_a_group(passage: Passage, word: Token) -> bool:
    if word.lower_ in ("staff", "people", "crew", "personnel", "clergy", "police", "everyone"):
        return word.dep_ != "compound"
    if word.tag_ not in ("NNS", "NNPS") and not (is_name(word) and word.text.endswith("s")):
        return False
    mention = passage.mention(word)
    if mention is not None:
        return mention.plural and not mention.animal
    singular = word.lower_.removesuffix("s")
    is_an_agent = singular.endswith(("er", "or", "ist", "ant", "an")) and is_subject(word)
    return names_a_role(singular) or is_an_agent or word.tag_ == "NNPS"


def _is_open_to_anyone(passage: Passage, group: Token) -> bool:
    """Nor "the two farmers" or the merchants of a tale, who are certain people."""
    if is_of_one_sex(group) or group.lower_ in marked_nouns() or group.lower_.endswith("men"):
        return False
    if any(word.lower_ in ("male", "female", "both", "two", "three", "four", "my") for word in group.lefts):
        return False
    is_a_parent = group.lemma_ in wordlists.words("kinship.tsv") and group.lemma_ not in (
        "ancestor",
        "forebear",
    )
    return not is_a_parent and not (passage.in_story(group) and determiner(group) != "")
