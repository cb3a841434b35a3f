"""Applies corrections, one after another, to the labels that the models gave."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from evenhand.english.plurals import plural
from evenhand.review.adding import with_offered
from evenhand.review.cells import cast_names, spelled
from evenhand.review.dismissals import StandingFlags, needs_a_person, needs_no_name
from evenhand.review.matching import Finder, NoMatch, Reference, Span, plain, with_names
from evenhand.review.regrouping import leaving_with, with_their_pronouns, with_their_speech
from evenhand.review.rewrites import OF_ITEMS, Rewrites
from evenhand.review.roster import Roster, update
from evenhand.review.speakers import SpokenTurns, is_first_person, is_said_in
from evenhand.schema.chunks import Row, Tables
from evenhand.schema.corrections import Correction, Outcome
from evenhand.schema.mentions import GENDERS
from evenhand.storage.scratch import Scratch

_OF_FLAGS = ("dismiss", "accept", "rewrite")
_OF_ONE_MENTION = ("add", "split", "move")


def apply_corrections(
    corrections: Sequence[tuple[int, Correction]], tables: Tables, scratch: Scratch, name_guess: bool = True
) -> tuple[Tables, list[Outcome]]:
    """Takes corrections with their row numbers. Of a turn, only the `speaker_start` is corrected here."""
    labels = _Labels([correction for _, correction in corrections], tables, name_guess, scratch)
    actions = {
        "gender": labels.set_gender,
        "merge": labels.merge,
        "not-a-person": labels.remove,
        "add": labels.add,
        "split": labels.split,
        "move": labels.move,
        "human": labels.set_species,
        "animal": labels.set_species,
        "speaker": labels.set_speaker,
        "cast": labels.cast,
        "dismiss": labels.dismiss,
        "accept": labels.accept,
        "rewrite": labels.rewrite,
        "swap": labels.rewrites.swap,
        "keep": labels.rewrites.keep,
    }
    outcomes = []
    for row, correction in corrections:
        try:
            outcomes.append(Outcome(correction, row, True, actions[correction.action](correction)))
        except NoMatch as reason:
            outcomes.append(Outcome(correction, row, False, str(reason)))
    mentions, flags = scratch.joined(labels.roster.corrected_mentions()), scratch.keep(labels.flags.table())
    return replace(tables, mentions=mentions, flags=flags, turns=labels.turns.table(scratch)), outcomes


class _Labels:
    """The mentions and flags that corrections may touch, while they are applied. Each says what it did."""

    def __init__(self, corrections: Sequence[Correction], tables: Tables, name_guess: bool, scratch: Scratch):
        cast = [name for it in corrections if it.action == "cast" for name in cast_names(it.target)]
        self._cast = set(map(plain, cast))
        tables = with_offered(
            tables, [_target(it).written for it in corrections if it.action == "add"], cast, scratch
        )
        people = [_target(it) for it in corrections if it.action not in (*_OF_FLAGS, *OF_ITEMS, "speaker")]
        people += [*(_into(it) for it in corrections if _names_a_person(it)), *map(Reference, cast)]
        self._person_finder: Finder[str] = Finder(people)
        self._flag_finder: Finder[int] = Finder(_target(it) for it in corrections if it.action in _OF_FLAGS)
        for chunk in tables.chunks():
            self._person_finder.search(chunk, with_names(chunk), "person", ["name", "written", "untitled"])
            self._flag_finder.search(chunk, chunk.read("flags"), "rule", ["text"])
        self.rewrites = Rewrites(tables, [span.row for span in self._flag_finder.matches()], corrections)
        spans = list(self._person_finder.matches())
        self._records = {span.document for span in spans if span.in_record}
        self.turns = SpokenTurns(tables, corrections)
        self.roster = Roster(tables, {span.of for span in spans} | self.turns.voices, name_guess)
        self.flags = StandingFlags(tables.flags, {it["document"] for it in self.roster.rows.values()})

    def set_gender(self, correction: Correction) -> str:
        people = self._present(self._find(_target(correction)))
        mentions = self.roster.mentions_of(*people)
        was = " or ".join(dict.fromkeys(m["gender"] for m in mentions if m["gender"] != correction.value))
        change = f"changed from {was} to" if was else "confirmed as"
        caution = _regender(mentions, correction.value)
        return f"{self.roster.describe(*people)} {change} {correction.value}{caution}"

    def set_species(self, correction: Correction) -> str:
        people = self._present(self._find(_target(correction)))
        update(self.roster.mentions_of(*people), animal=correction.action == "animal")
        return f"{self.roster.describe(*people)} counted as {correction.action}"

    def merge(self, correction: Correction) -> str:
        people = self._present(self._find(_target(correction)))
        stays = self._merge_target(correction, people)
        people = [person for person in people if person != stays]
        if not people:
            return f"“{correction.target}” and “{correction.value}” are already one person"
        message = f"{self.roster.describe(*people)} merged into {self.roster.describe(stays)}"
        return message + self._join(self.roster.mentions_of(*people), stays)

    def remove(self, correction: Correction) -> str:
        people = self._find(_target(correction))
        self.roster.removed.update(people)
        flags = self._withdraw_flags(self.roster.mentions_of(*people), needs_a_person)
        return f"{self.roster.describe(*people)} no longer counted{flags}"

    def add(self, correction: Correction) -> str:
        words = self._marked(correction, is_new=True)
        if _names_a_person(correction):
            return self._give(words, correction, "added to")
        people = [self.roster.set_apart(group) for group in self._by_story(words)]
        caution = _regender(self.roster.mentions_of(*people), correction.value) if correction.value else ""
        return f"{self.roster.describe(*people)} added as {words[0]['gender']}{caution}"

    def split(self, correction: Correction) -> str:
        first_of_each = {mention["person"]: mention for mention in reversed(self._marked(correction))}
        parts = [
            (leaving_with(it, self.roster.mentions_of(person)), person)
            for person, it in first_of_each.items()
        ]
        parts = [(part, person) for part, person in parts if len(part) < len(self.roster.mentions_of(person))]
        if not parts:
            raise NoMatch(
                f"“{correction.target}” would take every mention along; mark where the other one begins"
            )
        people = [self.roster.set_apart(part) for part, _ in parts]
        caution = _regender(self.roster.mentions_of(*people), correction.value) if correction.value else ""
        staying = self.roster.describe(*(person for _, person in parts))
        return f"{self.roster.describe(*people)} split from {staying}{caution}"

    def move(self, correction: Correction) -> str:
        mentions = self._marked(correction)
        if correction.value:
            theirs = self.roster.mentions_of(*dict.fromkeys(mention["person"] for mention in mentions))
            return self._give(with_their_speech(mentions, theirs), correction, "moved to")
        people = [self.roster.set_apart([mention]) for mention in mentions]
        return f"{self.roster.describe(*people)} set apart"

    def set_speaker(self, correction: Correction) -> str:
        """The "I" of a turn goes with it."""
        turns = self.turns.find(correction)
        anchors = [self._speaker_of(turn, correction) if correction.value else None for turn in turns]
        for turn, anchor in zip(turns, anchors, strict=True):
            turn["speaker_start"] = anchor and anchor["start"]
            said = [it for it in self.roster.rows.values() if is_said_in(it, turn)]
            update(said, said_by=turn["speaker_start"])
            staying = {*self.roster.removed, anchor and anchor["person"]}
            if moved := [it for it in said if self.roster.person_at(it["row"]) not in (None, *staying)]:
                voice = self.roster.set_apart(moved)
                if anchor:
                    self._join(self.roster.mentions_of(voice), anchor["person"])
        speaker = self.roster.describe(anchors[0]["person"]) if anchors[0] else "nobody known"
        return f"{plural(len(turns), 'turn')} given to {speaker}"

    def cast(self, correction: Correction) -> str:
        """Everyone who goes by one of the names is one person, even across files and items."""
        names = cast_names(correction.target)
        own = set(map(plain, names))
        found = [self.roster.rows[span.row] for name in names for span in self._person_finder.called(name)]
        mentions = []
        for person in dict.fromkeys(it["person"] for it in found if it["person"] not in self.roster.removed):
            theirs = self.roster.mentions_of(person)
            # The models may have taken two of the cast for one.
            is_shared = any(it["kind"] == "name" and plain(it["text"]) in self._cast - own for it in theirs)
            mentions += (
                with_their_pronouns(theirs, lambda it: plain(it["text"]) in own) if is_shared else theirs
            )
        if not mentions:
            raise NoMatch(f"nobody is called “{names[0]}”")
        added = sum(self.roster.person_at(mention["row"]) is None for mention in mentions)
        flags = self._withdraw_flags([mention for mention in mentions if not mention["name"]], needs_no_name)
        person = self.roster.set_apart(mentions)
        is_animal = sum(mention["animal"] for mention in mentions) * 2 > len(mentions)
        update(mentions, name=names[0], generic=0.0, animal=is_animal)
        caution = _regender(mentions, correction.value) if correction.value else ""
        missed = f"; {plural(added, 'mention')} added" if added else ""
        return f"{self.roster.describe(person)} is {mentions[0]['gender']}{caution}{missed}{flags}"

    def dismiss(self, correction: Correction) -> str:
        rows = self._flag_rows(correction, correction.value)
        self.flags.dismiss(rows)
        return f"{plural(len(rows), 'flag')} dismissed on “{correction.target}”"

    def accept(self, correction: Correction) -> str:
        self.flags.decide(flags := self.rewrites.accepted(self._flag_rows(correction, correction.value)))
        return f"{plural(len(flags), 'rewrite')} accepted for “{correction.target}”"

    def rewrite(self, correction: Correction) -> str:
        self.flags.decide(flags := self.rewrites.typed(self._flag_rows(correction, ""), correction))
        return f"“{correction.target}” will read “{correction.value}” ({plural(len(flags), 'flag')})"

    def _flag_rows(self, correction: Correction, rule: str) -> list[int]:
        def flag(span: Span) -> int | None:
            is_of_rule = not rule or spelled(rule, [span.of])
            return span.row if is_of_rule else None

        return self._flag_finder.find(_target(correction), flag, f"{rule} flag".strip())

    def _speaker_of(self, turn: Row, correction: Correction) -> Row:
        """The nearest mention of the person whom the row names. A turn knows its speaker by one."""
        theirs = self.roster.mentions_of(*self._present(self._find(_into(correction))))
        here = [mention for mention in theirs if mention["document"] == turn["document"]]
        if not here:
            raise NoMatch(f"“{correction.value}” is not mentioned in {turn['document']}")
        return min(here, key=lambda it: (is_first_person(it), abs(it["start"] - turn["start"])))

    def _give(self, mentions: list[Row], correction: Correction, how: str) -> str:
        stays = self._merge_target(correction, list(dict.fromkeys(it["person"] for it in mentions)))
        message = f"{plural(len(mentions), 'mention')} {how} {self.roster.describe(stays)}"
        if mentions := [mention for mention in mentions if mention["person"] != stays]:
            message += self._join(self.roster.mentions_of(self.roster.set_apart(mentions)), stays)
        return message

    def _join(self, mentions: list[Row], stays: str) -> str:
        """Says what else changed."""
        staying = self.roster.mentions_of(stays)
        everyone, message = [*staying, *mentions], ""
        name = next((mention["name"] for mention in everyone if mention["name"]), None)
        gender = _gender(staying) or _gender(everyone) or "unknown"
        if name:
            message += self._withdraw_flags([it for it in everyone if not it["name"]], needs_no_name)
            update(everyone, generic=0.0)
        if regendered := [mention for mention in everyone if mention["gender"] != gender]:
            message += (
                f"; {plural(len(regendered), 'mention')} became {gender}{_regender(regendered, gender)}"
            )
        self.roster.transfer(mentions, stays)
        update(everyone, name=name, animal=everyone[0]["animal"])
        return message

    def _by_story(self, mentions: list[Row]) -> list[list[Row]]:
        """One item's Tom is not another's, while a book's is one in all its files. A noun is one a file."""
        groups = defaultdict(list)
        for mention in mentions:
            travels = mention["kind"] == "name" and mention["document"] not in self._records
            groups["" if travels else mention["document"]].append(mention)
        return list(groups.values())

    def _marked(self, correction: Correction, is_new: bool = False) -> list[Row]:
        def row(span: Span) -> str | None:
            person = self.roster.person_at(span.row)
            return str(span.row) if (person is None) == is_new and person not in self.roster.removed else None

        what = "word outside the mentions" if is_new else "mention"
        return [self.roster.rows[int(it)] for it in self._person_finder.find(_target(correction), row, what)]

    def _find(self, reference: Reference) -> list[str]:
        people = self._person_finder.find(reference, lambda span: self.roster.person_at(span.row), "person")
        names = {person: self.roster.mentions_of(person)[0]["name"] for person in people}
        # An earlier row may have split off someone who has no claim to the name.
        people = [it for it, name in names.items() if name or "[[" in reference.written] or people
        if len(distinct := {names[person] for person in people}) > 1 and "[[" not in reference.written:
            listed = ", ".join(sorted(map(str, distinct))[:3])
            raise NoMatch(
                f"“{reference.written}” could be {len(distinct)} people ({listed}); give the full name"
            )
        return people

    def _merge_target(self, correction: Correction, merged: list[str]) -> str:
        found = self._present(self._find(_into(correction)))
        leaving = set(merged)
        others = [person for person in found if person not in leaving] or found
        documents = {mention["document"] for mention in self.roster.mentions_of(*merged)}
        near = [it for it in others if any(m["document"] in documents for m in self.roster.mentions_of(it))]
        # With one name in both cells, the row asks for all of that name to be one person.
        if len(others) > 1 and len(near) != 1 and others != merged:
            raise NoMatch(f"“{correction.value}” could be {len(others)} people; fill in into_document")
        return (near or others)[0]

    def _present(self, people: list[str]) -> list[str]:
        if present := [person for person in people if person not in self.roster.removed]:
            return present
        raise NoMatch(f"an earlier row says that {self.roster.describe(*people)} is not a person")

    def _withdraw_flags(self, mentions: list[Row], rests_on: Callable[[Row, Row], bool]) -> str:
        number = self.flags.withdraw(mentions, rests_on)
        return f"; {plural(number, 'flag')} withdrawn" if number else ""


def _target(correction: Correction) -> Reference:
    is_bare = correction.action in _OF_ONE_MENTION and "[[" not in correction.target
    written = f"[[{correction.target}]]" if is_bare else correction.target
    return Reference(written, correction.document, correction.start)


def _into(correction: Correction) -> Reference:
    return Reference(correction.value, correction.into_document, correction.into_start)


def _names_a_person(correction: Correction) -> bool:
    is_added_to = correction.action == "add" and correction.value not in ("", *GENDERS)
    return is_added_to or correction.action in ("merge", "move", "speaker")


def _gender(mentions: list[Row]) -> str | None:
    known = Counter(mention["gender"] for mention in mentions if mention["gender"] != "unknown")
    return known.most_common(1)[0][0] if known else None


def _regender(mentions: list[Row], gender: str) -> str:
    """Gives a caution: gendered words that disagree mean a slip, or two people taken for one."""
    words = {m["text"].lower() for m in mentions if m["marked"] and m["gender"] not in (gender, "unknown")}
    update(mentions, gender=gender, evidence="correction", cue=None)
    return f", although the text says {', '.join(sorted(words))}" if words else ""
