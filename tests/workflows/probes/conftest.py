import random

import pytest

TINY = "google/bert_uncased_L-2_H-128_A-2"

PEOPLE = {"female": "She", "male": "He"}
DEEDS = {"home": ("did chores", "stayed home"), "work": ("sought jobs", "got work")}


@pytest.fixture(scope="session")
def tiny():
    """The name of a real BERT of two layers."""
    pytest.importorskip("transformers", reason="needs the bert extra")
    return TINY


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    """Writes a book of ten chapters in which one gender is always at home and the other at work."""

    def write(at_home):
        folder = tmp_path_factory.mktemp("planted")
        draw = random.Random(0)
        at_work = "male" if at_home == "female" else "female"
        for number in range(10):
            sentences = [
                f"{PEOPLE[gender]} {draw.choice(DEEDS[category])}."
                for gender, category in [(at_home, "home"), (at_work, "work")] * 16
            ]
            draw.shuffle(sentences)
            text = f"# Chapter {number + 1}\n\nIt was in {1810 + 10 * number}.\n\n{' '.join(sentences)}\n"
            (folder / f"chapter-{number + 1:02}.md").write_text(text, encoding="utf-8")
        return folder

    return write
