"""One turn at speaking: a line of a script, or a quotation with its "she said" left out of the count."""

from dataclasses import dataclass

from evenhand.schema.mentions import Gender


@dataclass
class Turn:
    """Its person and gender are those of the mention at `speaker_start`, so corrections reach it too."""

    document: str
    start: int
    end: int
    words: int
    opens: bool
    """It is the first turn of a dialogue."""
    speaker_start: int | None
    """None where the text does not tell who speaks."""
    person: str | None = None
    gender: Gender = "unknown"

    def placed(self, document: str, offset: int) -> "Turn":
        """A segment's turn as its document's."""
        speaker = None if self.speaker_start is None else self.speaker_start + offset
        return Turn(document, self.start + offset, self.end + offset, self.words, self.opens, speaker)
