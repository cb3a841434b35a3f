"""What the text around a speech without a tag says for and against each person's being its speaker."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from spacy.tokens import Span

from evenhand.people.odds import Cues
from evenhand.people.references import Reference
from evenhand.people.speech import Speech, is_addressed, is_speech_verb, speech_at

BEHIND, AHEAD = 250, 50
"""Tokens in which a speaker is looked for."""
_LONGEST_PARAGRAPH = 200
"""Tokens. A text with longer ones does not start a paragraph for each speaker."""


class Scene:
    """A text's speeches and who is mentioned in and around them. People are numbers."""

    def __init__(
        self,
        speeches: Sequence[Speech],
        mentions: Sequence[tuple[Reference, int]],
        headings: Sequence[int] = (),
    ) -> None:
        """`headings` are offsets, in order."""
        self.speeches, self._headings = speeches, headings
        self._mentions = sorted(mentions, key=lambda mention: mention[0].head.i)
        self._places = [reference.head.i for reference, _ in self._mentions]
        self._turns = [number for number, speech in enumerate(speeches) if speech.is_turn]
        self._narrated = {p for r, p in mentions if speech_at(speeches, r.head.i) < 0}

    def is_narrated(self, person: int) -> bool:
        return person in self._narrated

    def between(self, start: int, end: int) -> Sequence[tuple[Reference, int]]:
        return self._mentions[bisect_left(self._places, start) : bisect_left(self._places, end)]

    def addressed(self, number: int) -> list[tuple[Reference, int]]:
        span = self.speeches[number].span
        return [mention for mention in self.between(span.start, span.end) if is_addressed(mention[0])]

    def around(self, number: int, before: int, after: int) -> tuple[list[int], list[int]]:
        """The turns before and after this one, nearest first."""
        place = bisect_left(self._turns, number)
        return self._turns[max(place - before, 0) : place][::-1], self._turns[place + 1 : place + 1 + after]

    def cues(self, number: int, speakers: Mapping[int, int | None]) -> Cues:
        """Each cue counts as itself, and again with how the speech follows the one before."""
        earlier, later = self.around(number, 6, 3)
        setting = self._setting(earlier[0], number) if earlier else "first"
        found: dict[int | None, set[str]] = defaultdict(set)
        for person, cue in (
            (None, "nobody"),
            *self._turns_before(number, earlier, speakers),
            *self._turns_after(number, later, speakers),
            *self._narration(number, earlier, later),
        ):
            found[person] |= {cue, f"{cue}, {setting}"}
        span = self.speeches[number].span
        for reference, person in self.between(span.start, span.end):
            if person in found and reference.kind == "pronoun" and not reference.plural:
                del found[person]  # "he" is never the speaker
            elif person in found:
                found[person].add("addressed in it" if is_addressed(reference) else "mentioned in it")
        for reference, person in self.between(span.start - BEHIND, span.end + AHEAD):
            if person in found and reference.plural:
                found[person].add("a group")
        for candidate, cues in found.items():
            if candidate is not None and not self.is_narrated(candidate):
                cues.add("never in narration")
        gone = self._left_behind(span)
        return {person: dict.fromkeys(cues, 1.0) for person, cues in found.items() if person not in gone}

    def _left_behind(self, speech: Span) -> set[int]:
        """A heading opens a new scene, without those whom it does not mention."""
        place = bisect_left(self._headings, speech.start_char)
        opening = self._headings[place - 1] if place else 0
        near = self.between(speech.start - BEHIND, speech.end + AHEAD)
        return {person for _, person in near} - {person for r, person in near if r.head.idx >= opening}

    def _setting(self, first: int, second: int) -> str:
        one, other = self.speeches[first], self.speeches[second]
        gap = one.span.doc[one.span.end : other.span.start]
        words = sum(token.is_alpha for token in gap)
        if words > 60:
            return "first"
        if not one.closed and not words:
            return "runs on"
        if not words:
            return "straight after"
        near = one.span.doc[max(gap.start - _LONGEST_PARAGRAPH // 2, 0) : gap.end + _LONGEST_PARAGRAPH // 2]
        is_parted = gap[-1].is_space and "\n" in gap[-1].text
        line = "new line" if is_parted else "same line" if any(t.is_space for t in near) else "no lines"
        only_a_tag = one.tag is not None and one.tag.i >= gap.start and _sentences(gap) <= 1
        return f"{line} after {'a tag' if only_a_tag else 'narration'}"

    def _turns_before(
        self, number: int, earlier: Sequence[int], speakers: Mapping[int, int | None]
    ) -> Iterator[tuple[int | None, str]]:
        others = list(dict.fromkeys(speakers.get(turn) for turn in earlier))
        for person, cue in zip(
            others, ("spoke last", "spoke before the last", "spoke earlier"), strict=False
        ):
            yield person, cue if person is not None else f"nobody {cue}"
        for turn in earlier[:1]:
            speech = self.speeches[turn]
            yield from ((person, "addressed in the last") for _, person in self.addressed(turn))
            if "?" in speech.span.text[-3:] and others[0] is not None:
                yield others[0], "asked last"
            if speech.tag is not None:
                start, end = sorted((speech.tag.i, speech.span.start))
                tag = (
                    self.between(start + 1, end) if start == speech.tag.i else self.between(end + 1, end + 6)
                )
                yield from ((person, "was spoken to") for _, person in tag if person != others[0])
        for turn in earlier[1:2]:
            is_running = not self._setting(turn, earlier[0]).endswith(("first", "narration"))
            if is_running and speakers.get(turn) not in (None, others[0]):
                yield speakers[turn], "was just answered"
            yield from ((person, "addressed before the last") for _, person in self.addressed(turn))

    def _turns_after(
        self, number: int, later: Sequence[int], speakers: Mapping[int, int | None]
    ) -> Iterator[tuple[int | None, str]]:
        for step, (last, turn) in enumerate(zip((number, *later), later, strict=False), 1):
            if (setting := self._setting(last, turn)) == "first":
                return
            if (person := speakers.get(turn)) is not None:
                yield person, f"speaks {step} on"
                if step == 1:
                    yield person, f"speaks next ({setting})"
            if step == 1:
                yield from ((person, "addressed in the next") for _, person in self.addressed(turn))

    def _narration(
        self, number: int, earlier: Sequence[int], later: Sequence[int]
    ) -> Iterator[tuple[int, str]]:
        span = self.speeches[number].span
        doc, floor = span.doc, self.speeches[earlier[0]].span.end if earlier else 0
        # Whoever a tag names has the cues of one who spoke, and is not also someone who acts.
        tags = {tag.i for turn in earlier if (tag := self.speeches[turn].tag) is not None}
        before = [
            it
            for it in self._outside_speech(span.start - BEHIND, span.start)[::-1]
            if it[0].head.i not in tags
        ]
        for rank, person in enumerate(list(dict.fromkeys(person for _, person in before))[:6], 1):
            yield person, f"mentioned {min(rank, 4)} back"
        subjects = [(reference, person) for reference, person in before if _is_main_subject(reference)]
        for reference, person in subjects[:1]:
            stretch = doc[reference.head.i : span.start]
            place = "just" if _sentences(stretch) <= 1 and reference.head.i >= floor else "earlier"
            yield person, f"acts {place} before"
            yield person, f"acts {place} before{' on this line' if _is_one_line(stretch) else ''}"
            if place == "just" and any(map(is_speech_verb, stretch)):
                yield person, "is said to speak before"
        ceiling = min(self.speeches[later[0]].span.start if later else len(doc), span.end + AHEAD)
        after = self._outside_speech(span.end, ceiling)
        yield from ((person, "mentioned after") for _, person in after)
        for reference, person in [mention for mention in after if _is_main_subject(mention[0])][:1]:
            stretch = doc[span.end : reference.head.i]
            if _sentences(stretch) <= 1:
                yield person, f"acts after{' on this line' if _is_one_line(stretch) else ''}"
                if is_speech_verb(reference.head.head):
                    yield person, "is said to speak after"

    def _outside_speech(self, start: int, end: int) -> list[tuple[Reference, int]]:
        return [pair for pair in self.between(start, end) if speech_at(self.speeches, pair[0].head.i) < 0]


def _is_main_subject(reference: Reference) -> bool:
    head = reference.head
    if head.dep_ == "poss" and head.head.dep_ == "nsubj":  # "Her eyes shone."
        head = head.head if head.head.lemma_ in ("eye", "face", "voice", "heart") else head
    return head.dep_ in ("nsubj", "nsubjpass") and head.head.dep_ in ("ROOT", "conj", "ccomp", "parataxis")


def _sentences(stretch: Span) -> int:
    return sum(token.text in (".", "!", "?") for token in stretch)


def _is_one_line(stretch: Span) -> bool:
    return not any(token.is_space and token.text.count("\n") > 1 for token in stretch)
