"""Makes turns of speeches: a quotation that "she said" breaks in two is one turn."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence

from evenhand.people.layout import Layout
from evenhand.people.speakers import Cast
from evenhand.people.speech import Speech
from evenhand.schema.documents import Document
from evenhand.schema.turns import Turn

LONGEST_PAUSE = 40
"""Words of narration between two turns of one dialogue."""
_WORD = re.compile(r"[^\W_]+(?:['’.,-][^\W_]+)*")
_STAGE_DIRECTION = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_NEW_DIALOGUE = re.compile(r"(?im)^\W*(?:dialogue|conversation|scene|lesson|unit)\b[^\n.]{0,40}$")


def find_turns(
    document: Document,
    speeches: Sequence[Speech],
    speakers: Mapping[int, int | None],
    cast: Cast,
    layout: Layout,
) -> list[Turn]:
    text = document.text
    dialogues: list[list[Turn]] = []
    last: tuple[Speech, int | None] | None = None
    for number, speech in enumerate(speeches):
        if not speech.is_turn or layout.is_option(speech.span.start_char):
            continue
        start, written = speech.span.start_char, speech.span.text.rstrip()
        said = _STAGE_DIRECTION.sub("", written) if speech.is_script else written
        speaker, end = speakers[number], start + len(written)
        if not (words := len(_WORD.findall(said))):
            continue
        if not dialogues or _parts_dialogues(text, dialogues[-1][-1].end, start, layout):
            dialogues.append([])
        elif last and last[1] == speaker and _goes_on(last[0], speech, speaker):
            turn = dialogues[-1][-1]
            turn.end, turn.words, last = end, turn.words + words, (speech, speaker)
            continue
        dialogues[-1].append(Turn(document.id, start, end, words, False, _nearest(cast, speaker, speech)))
        last = speech, speaker
    for dialogue in dialogues:
        dialogue[0].opens = len(dialogue) > 1
    return [turn for dialogue in dialogues for turn in dialogue]


def _parts_dialogues(text: str, start: int, end: int, layout: Layout) -> bool:
    headed = bisect_left(layout.headings, (start,)) != bisect_left(layout.headings, (end,))
    in_another_item = layout.item_at(start - 1) != layout.item_at(end)
    is_long = len(_WORD.findall(text, start, end)) > LONGEST_PAUSE
    return headed or in_another_item or is_long or bool(_NEW_DIALOGUE.search(text, start, end))


def _goes_on(last: Speech, speech: Speech, speaker: int | None) -> bool:
    """Whoever is known to speak twice running holds one turn, unless a script labels each."""
    shares_a_tag = last.tag is not None and speech.tag is not None and last.tag.i == speech.tag.i
    return not speech.is_script and (speaker is not None or shares_a_tag or not last.closed)


def _nearest(cast: Cast, speaker: int | None, speech: Speech) -> int | None:
    """The start of the mention that says best who speaks. `--method paper` keeps no first person."""
    if speaker is None:
        return None
    place = speech.span.start if speech.tag is None else speech.tag.i
    nearest = min(cast.people[speaker], key=lambda r: (r.is_first_person, abs(r.head.i - place)))
    return nearest.span.start_char
