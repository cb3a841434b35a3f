"""Decides who speaks each speech, and gives "I", "me" and "my" to that person."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from evenhand.people.first_person import Voice
from evenhand.people.layout import Layout
from evenhand.people.names import clash
from evenhand.people.odds import Cues, chances
from evenhand.people.references import Reference
from evenhand.people.speaker_cues import Scene
from evenhand.people.speech import Speech, speech_at

LIKELY = 0.4


class Cast:
    """People as lists of references, by number, while speakers and their "I" are joined."""

    def __init__(self, chains: Sequence[Sequence[Reference]]) -> None:
        self.people = [list(chain) for chain in chains]
        self._person_at = {token.i: n for n, chain in enumerate(chains) for r in chain for token in r.span}

    def person_at(self, token: int) -> int | None:
        return self._person_at.get(token)

    def add(self, references: Sequence[Reference], person: int | None = None) -> int:
        """Takes the references from whoever had them."""
        if person is None:
            person = len(self.people)
            self.people.append([])
        for reference in list(references):
            if (holder := self.person_at(reference.head.i)) is not None:
                self.people[holder] = [other for other in self.people[holder] if other is not reference]
            self.people[person].append(reference)
            self._person_at |= dict.fromkeys((token.i for token in reference.span), person)
        return person

    def could_be(self, person: int, references: Sequence[Reference]) -> bool:
        theirs = self.people[person]
        genders = [{r.gender for r in side} - {"unknown"} for side in (theirs, references)]
        names = [
            {n for r in side if r.name and r.name.parts for n in r.bearers} for side in (theirs, references)
        ]
        is_one = not any(r.plural and not r.is_they for r in (*theirs, *references))
        agree = not any(clash(one, other) for one in genders[0] for other in genders[1])
        return is_one and agree and (not all(names) or bool(names[0] & names[1]))

    def mentions(self) -> list[tuple[Reference, int]]:
        return [(reference, number) for number, person in enumerate(self.people) for reference in person]


def find_speakers(
    cast: Cast, speeches: Sequence[Speech], voices: Sequence[Voice], layout: Layout
) -> dict[int, int | None]:
    """For the number of each speech, its speaker. `cast` gains the first person."""
    narrators = [_identify(cast, voice, None) for voice in voices if voice.speech < 0]
    in_speech = {voice.speech: voice for voice in voices if voice.speech >= 0}
    scene = Scene(speeches, cast.mentions(), [start for start, _ in layout.headings])
    speakers = stated_speakers(cast, speeches, in_speech)
    for number, speech in enumerate(speeches):
        if number not in speakers:
            speakers[number] = _likeliest(scene.cues(number, speakers)) if speech.is_turn else None
    # A person is kept by one of their words, since joining people changes their numbers.
    anchors = {n: cast.people[p][0].head.i for n, p in speakers.items() if p is not None}
    answering = [
        (cast.people[narrator][0], _called(cast, scene, speakers, narrator)) for narrator in narrators
    ]
    for narrator, name in answering:
        person, other = cast.person_at(narrator.head.i), name and cast.person_at(name.head.i)
        if person is not None and isinstance(other, int) and cast.could_be(person, cast.people[other]):
            cast.add(cast.people[other], person)
    for number, voice in in_speech.items():
        _identify(cast, voice, cast.person_at(anchors.get(number, -1)))
    return {number: cast.person_at(anchors.get(number, -1)) for number in speakers}


def stated_speakers(
    cast: Cast, speeches: Sequence[Speech], voices: dict[int, Voice]
) -> dict[int, int | None]:
    """Those that a label, a tag or "I am Kavya" names."""
    speakers: dict[int, int | None] = {}
    for number, speech in enumerate(speeches):
        name = voices[number].name if number in voices else None
        if speech.tag is not None:
            speakers[number] = cast.person_at(speech.tag.i)
        if name and speakers.get(number) is None:
            speakers[number] = cast.person_at(name.head.i)
    return speakers | _by_label(cast, speeches, voices, speakers)


def _by_label(
    cast: Cast, speeches: Sequence[Speech], voices: dict[int, Voice], speakers: dict[int, int | None]
) -> dict[int, int | None]:
    """A label that is no name, such as "A:", is one speaker throughout its dialogue."""
    alike = defaultdict(list)
    dialogue, reached = 0, 0
    for number, speech in enumerate(speeches):
        if speech.is_script and speech.tag is not None and cast.person_at(speech.tag.i) is None:
            dialogue += sum(token.is_alpha for token in speech.tag.doc[reached : speech.tag.i]) > 0
            alike[dialogue, speech.tag.text].append(number)
        reached = speech.span.end
    found: dict[int, int | None] = {}
    for numbers in alike.values():
        person = next((speakers[number] for number in numbers if speakers[number] is not None), None)
        pronouns = [it for number in numbers if number in voices for it in voices[number].pronouns]
        found |= dict.fromkeys(numbers, cast.add(pronouns) if person is None and pronouns else person)
    return found


def _likeliest(cues: Cues) -> int | None:
    chance_of = chances(cues, "speaker-cues.tsv")
    best = max(chance_of, key=chance_of.__getitem__)
    return best if chance_of[best] > LIKELY else None


def _identify(cast: Cast, voice: Voice, speaker: int | None) -> int:
    """A group has no "I", so one that speaks for a group is somebody unnamed."""
    if speaker is not None and all(reference.plural for reference in cast.people[speaker]):
        speaker = None
    named = cast.person_at(voice.name.head.i) if voice.name else None
    if (
        named is not None
        and named != speaker
        and (speaker is None or cast.could_be(speaker, cast.people[named]))
    ):
        speaker = named if speaker is None else cast.add(cast.people[named], speaker)
    speaker = cast.add(voice.pronouns, speaker)
    for noun in voice.descriptions:
        if cast.could_be(speaker, [noun]):
            cast.add([noun], speaker)
    return speaker


def _called(cast: Cast, scene: Scene, speakers: dict[int, int | None], narrator: int) -> Reference | None:
    """What those who talk with a narrator call her, if the story itself never mentions anyone so called."""
    votes: Counter[int] = Counter()
    for number, speech in enumerate(scene.speeches):
        if speakers[number] == narrator or not (addressed := scene.addressed(number)):
            continue
        earlier, later = scene.around(number, 1, 1)
        near = scene.between(speech.span.start - 15, speech.span.end + 15)
        is_there = any(person == narrator and speech_at(scene.speeches, r.head.i) < 0 for r, person in near)
        if is_there or narrator in (speakers[turn] for turn in (*earlier, *later)):
            votes.update(p for r, p in addressed if not r.plural and (r.name or r.gender != "unknown"))
    for person, _ in votes.most_common():
        references = cast.people[person]
        is_a_stranger = scene.is_narrated(person) or person in speakers.values()
        if not is_a_stranger and all(reference.kind != "pronoun" for reference in references):
            return references[0]
    return None
