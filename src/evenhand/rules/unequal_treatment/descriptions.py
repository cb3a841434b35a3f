"""In one sentence, one person by title and work, and another by first name, looks or family."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import permutations

from spacy.tokens import Span, Token

from evenhand.english import lexicon, wordlists
from evenhand.english.edits import word_after, word_before
from evenhand.english.grammar import children, determiner, equated, is_predicate, is_subject
from evenhand.english.marked_nouns import names_a_job
from evenhand.rules.passage import Passage
from evenhand.rules.rule import Hit
from evenhand.schema.mentions import Mention

_PEERS = ("colleague", "partner", "co-worker", "coworker", "co-author", "candidate", "speaker", "member")
_TITLES_AT_WORK = ("dr", "professor", "prof", "senator", "judge", "governor", "minister")
_FAMILY_ROLES = ("mother", "mum", "mom", "grandmother", "wife", "housewife", "divorcee", "divorcée", "widow")


@dataclass
class _Portrait:
    """What one sentence says of one person."""

    mention: Mention
    head: Token
    work: list[Token] = field(default_factory=list)
    looks: list[Token] = field(default_factory=list)
    """With family roles: "a mother of two"."""

    @property
    def name(self) -> list[str]:
        words = self.mention.text.split() if self.mention.kind == "name" else []
        return words[len(self.mention.titles) :]

    @property
    def has_a_title(self) -> bool:
        """One of courtesy or rank, and not "Aunt" or "Queen"."""
        titles = self.mention.titles
        return (
            bool(titles and self.name)
            and not any(map(lexicon.gendered_noun, titles))
            and not self.is_familiar
        )

    @property
    def is_familiar(self) -> bool:
        """Called by a first name alone, or after a job: "Nurse Betty"."""
        if len(self.name) != 1 or set(self.mention.titles) - {"nurse"}:
            return False
        return lexicon.first_name_gender((self.name[0].lower(),)) != "unknown"

    @property
    def is_female(self) -> bool:
        by_name = lexicon.first_name_gender(tuple(word.lower() for word in self.name))
        return self.mention.gender == "female" or (self.mention.gender == "unknown" and by_name == "female")


def unequal_descriptions(passage: Passage) -> Iterator[Hit]:
    cues = wordlists.words("flags/looks.txt") | set(_FAMILY_ROLES)
    titled = (passage.head(mention) for mention in passage.mentions_in(passage.doc[:]) if mention.titles)
    for start in sorted({token.sent.start for token in (*passage.tokens(cues), *titled)}):
        if not passage.in_story(passage.doc[start]):
            pairs = permutations(_portraits(passage, passage.doc[start].sent), 2)
            yield from list(filter(None, (_compare(passage, *pair) for pair in pairs)))[:1]


def _compare(passage: Passage, high: _Portrait, low: _Portrait) -> Hit | None:
    genders = high.mention.gender, low.mention.gender
    if genders[0] == genders[1] != "unknown" or high.looks:
        return None
    first, second = (" ".join(each.mention.text.split()) for each in (high, low))
    is_named = "name" in (high.mention.kind, low.mention.kind) or high.mention.kind == "pronoun"
    if (
        low.looks
        and (high.work or high.has_a_title)
        and is_named
        and (genders[0] != "unknown" or low.is_female)
    ):
        cue = low.looks[0]
        by = "family" if cue.lower_ in _FAMILY_ROLES else "looks"
        if by == "looks" or (high.work and not low.work and genders[1] == "female"):
            message = f'"{first}" is given by title or work, but "{second}" by {by}. Describe both alike.'
            return Hit(passage.doc[cue.i : cue.i + 1], message)
    if high.has_a_title and low.is_familiar and low.is_female and _are_peers(high, low):
        message = f'"{first}" has a title and a surname, but "{second}" only a first name. Name both alike.'
        span = passage.doc.char_span(low.mention.start, low.mention.end, alignment_mode="expand")
        return Hit(span, message) if span is not None else None
    return None


def _are_peers(high: _Portrait, low: _Portrait) -> bool:
    """A teacher and a pupil are rightly "Mr Rao and Mina", so both must be shown to be at work."""
    sentence = low.head.sent
    if any(word.lemma_.lower() in wordlists.words("flags/childhood-cues.txt") for word in sentence):
        return False
    if low.mention.titles or any(high.work or word.lower_ in _PEERS for word in low.work):
        return True
    if not {low.head, *low.work} & set(high.head.conjuncts):
        return False
    if low.work:
        return True
    cues = wordlists.words("flags/workplaces.txt") | wordlists.words("flags/office-tasks.txt")
    return any(
        (word.tag_ == "NNS" and _is_work(word)) or word.lemma_.lower() in cues for word in sentence
    ) or not set(high.mention.titles).isdisjoint(_TITLES_AT_WORK)


def _portraits(passage: Passage, sentence: Span) -> list[_Portrait]:
    people: dict[str, _Portrait] = {}
    owners: dict[Token, _Portrait] = {}
    found = [(m, passage.head(m)) for m in passage.mentions_in(sentence) if not m.plural and not m.animal]
    names = {head for mention, head in found if mention.kind == "name"}
    # Names first, since "a gifted engineer" beside one is nobody new, whatever the resolver says.
    for mention, head in sorted(found, key=lambda pair: pair[0].kind != "name"):
        if mention.kind == "pronoun" and not (mention.marked and is_subject(head)):
            continue
        same = [owners[other] for other in (*equated(head), *_name_beside(head, names)) if other in owners]
        if same and mention.kind != "name":
            owners[head] = same[0]
        else:
            owners[head] = people.setdefault(mention.person, _Portrait(mention, head))
    for word in sentence:
        is_work = (
            word.tag_ in ("NN", "NNP") and _is_work(word) and (word in owners or word.dep_ != "compound")
        )
        if (is_work or _is_about_looks(word)) and (owner := _described(word, owners, names)):
            is_family = word.lower_ in _FAMILY_ROLES
            if not is_family or word != owner.head:
                (owner.work if is_work else owner.looks).append(word)
    return list(people.values())


def _name_beside(noun: Token, names: set[Token]) -> list[Token]:
    """The parser often takes "Carol, a redhead" for two people in a list."""
    start = noun.left_edge
    if word_before(start) == "," and start.i >= 2 and determiner(noun) and start.nbor(-2) in names:
        return [start.nbor(-2)]
    return [
        name for name in names if 0 < name.i - noun.i <= 2 and word_after(noun) not in ("and", "or", "of")
    ][:1]


def _described(word: Token, owners: dict[Token, _Portrait], names: set[Token]) -> _Portrait | None:
    """Whom a word describes: its own noun, or else the person just before it."""
    if named := [name for name in names if word.i + 1 in (name.i, name.left_edge.i) and name in owners]:
        return owners[named[0]]
    noun = word.head if word.dep_ in ("amod", "compound", "advmod") else word
    while noun not in owners and noun.dep_ in ("amod", "compound", "conj") and noun.pos_ in ("ADJ", "VERB"):
        noun = noun.head
    if noun in owners:
        return owners[noun]
    if noun != word and noun.pos_ in ("NOUN", "PROPN") and not _is_about_looks(noun):
        is_of_the_body = noun.lemma_ in wordlists.words("flags/body-words.txt")
        if not is_of_the_body and not names_a_job(noun.lower_):
            return None  # "A beautiful picture."
    subjects = [*equated(noun), *_name_beside(noun, names)]
    if noun.dep_ == "acomp" or is_predicate(noun):
        subjects += children(noun.head, "nsubj")
        return next((owners[subject] for subject in subjects if subject in owners), None)
    before = sorted((head for head in owners if head.i < word.i and word.i - head.i < 9), reverse=True)
    return next((owners[head] for head in (*subjects, *before) if head in owners), None)


def _is_work(word: Token) -> bool:
    return names_a_job(word.lemma_.lower()) or word.lemma_.lower() in _PEERS


def _is_about_looks(word: Token) -> bool:
    """Not "pretty good", or "an attractive candidate"."""
    if word.lower_ in _FAMILY_ROLES:
        is_counted = word_after(word) == "of" and word.i + 2 < len(word.doc) and word.nbor(2).like_num
        return word.is_lower and (is_counted or determiner(word) in ("a", "an"))
    if word.lower_ == "looking":
        return word.i > 1 and word_before(word) == "-" and word.nbor(-2).lower_ in ("good", "nice", "fine")
    is_of_merit = word.head.lower_ in ("candidate", "choice", "prospect", "speaker", "winner", "player")
    is_listed = word.lower_ in wordlists.words("flags/looks.txt") and (
        word.is_lower or bool(word.is_sent_start)
    )
    is_an_adverb = word.lower_ == "pretty" and (word.dep_ == "advmod" or word.pos_ == "ADV")
    return is_listed and not is_an_adverb and not is_of_merit
