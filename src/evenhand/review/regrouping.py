"""Which mentions leave when a person is split, and what each part's own words then say of them."""

from collections.abc import Callable, Sequence
from typing import Any

from evenhand.english import lexicon
from evenhand.review.matching import plain
from evenhand.schema.chunks import Row


def leaving_with(marked: Row, mentions: Sequence[Row]) -> list[Row]:
    """The mentions worded alike and their pronouns. Where that is everyone, those from the marked one on."""
    words = plain(marked["text"])
    alike = with_their_pronouns(mentions, lambda mention: plain(mention["text"]) == words)
    if any(it["kind"] != "pronoun" and plain(it["text"]) != words for it in mentions) and alike:
        return alike
    return [mention for mention in mentions if mention["row"] >= marked["row"]]


def with_their_pronouns(mentions: Sequence[Row], is_chosen: Callable[[Row], bool]) -> list[Row]:
    """The chosen names and nouns of one person, each with the pronouns that follow it."""
    found, following = [], False
    for mention in sorted(mentions, key=lambda mention: mention["row"]):
        following = following if mention["kind"] == "pronoun" else is_chosen(mention)
        if following and mention.get("said_by") is None:
            found.append(mention)
    return with_their_speech(found, mentions)


def with_their_speech(chosen: Sequence[Row], mentions: Sequence[Row]) -> list[Row]:
    """Whoever takes "Mary" in "said Mary" takes the "I" of what she said."""
    places = {(it["document"], it["start"]) for it in chosen}
    spoken = (it for it in mentions if (it["document"], it.get("said_by")) in places)
    return sorted({it["row"]: it for it in (*chosen, *spoken)}.values(), key=lambda it: it["row"])


def own_label(mentions: Sequence[Row], name_guess: bool) -> dict[str, Any]:
    """The name and gender that these mentions support by themselves."""
    names = sorted((it for it in mentions if it["kind"] == "name"), key=lambda it: -len(it["text"].split()))
    name = " ".join(names[0]["text"].split()) if names else None
    cues = [
        *((it["gender"], "correction", None) for it in mentions if it["evidence"] == "correction"),
        *(
            (lexicon.word_gender(it["text"]), "pronoun", it["text"])
            for it in mentions
            if it["kind"] == "pronoun"
        ),
        *((lexicon.title_gender(word), "title", word) for it in names for word in it["text"].split()[:1]),
        *((lexicon.word_gender(it["text"]), "noun", it["text"]) for it in mentions if it["kind"] == "noun"),
    ]
    if name and name_guess:
        cues.append((lexicon.first_name_gender(tuple(name.lower().split())), "first-name", name.split()[0]))
    gender, evidence, cue = next(
        (it for it in cues if it[0] not in (None, "unknown")), ("unknown", "none", None)
    )
    return {"name": name, "gender": gender, "evidence": evidence, "cue": cue}
