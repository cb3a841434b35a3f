from functools import cache

import pytest

from evenhand.people import find_people
from evenhand.rules import RULES, find_flags
from evenhand.schema.documents import Document
from evenhand.schema.settings import Settings

EVERY_RULE = Settings(enable=tuple(rule.name for rule in RULES))


@pytest.fixture(scope="session")
def flags():
    """The flags of one text under every rule, from the real models."""

    @cache
    def run(text):
        [found] = find_people([Document("text", "text", text)], EVERY_RULE)
        return find_flags(*found, EVERY_RULE)

    return run


@pytest.fixture(scope="session")
def rewritten(flags):
    """A text with all its suggestions applied."""

    def run(text):
        for flag in reversed([flag for flag in flags(text) if flag.suggestion is not None]):
            text = text[: flag.fix_start] + flag.suggestion + text[flag.fix_end :]
        return text

    return run
