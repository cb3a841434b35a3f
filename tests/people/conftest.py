import re

import pytest

import evenhand

MARK = re.compile(r"\[([^\]|]+)(?:\|([fmnu])(\d*))?\]")
GENDERS = {"f": "female", "m": "male", "n": "nonbinary", "u": "unknown"}


def unmark(marked):
    """The plain text, and (start, end, gender, person) for each `[text|f1]`; `[text]` is no person."""
    text, expected, position = "", [], 0
    for match in MARK.finditer(marked):
        text += marked[position : match.start()]
        expected.append((len(text), len(text) + len(match[1]), GENDERS.get(match[2]), match[3]))
        text += match[1]
        position = match.end()
    return text + marked[position:], expected


@pytest.fixture(scope="module")
def mentions_in(request):
    """Audits all of the module's CASES at once, and gives the mentions of one."""
    texts = {marked: unmark(marked)[0] for cases in request.module.CASES.values() for marked in cases}
    table = evenhand.audit_texts(texts, workers=1).mentions
    return lambda marked: table.filter(document=marked).rows(named=True)


@pytest.fixture
def assert_as_marked(mentions_in):
    def check(marked):
        text, expected = unmark(marked)
        people = set()
        for start, end, gender, person in expected:
            found = [m for m in mentions_in(marked) if m["start"] < end and start < m["end"]]
            wanted = [(text[start:end], gender)] if gender else []
            assert [(m["text"], m["gender"]) for m in found] == wanted
            if person:
                people.add((person, found[0]["person"]))
        assert len(people) == len({ours for ours, _ in people}) == len({theirs for _, theirs in people})

    return check
