import re

from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.english import wordlists
from evenhand.english.assets import load_parser
from evenhand.english.marked_nouns import marked_nouns
from evenhand.rules import find_flags
from evenhand.schema.documents import Document
from evenhand.schema.settings import Settings

quick = settings(max_examples=20, derandomize=True, deadline=None, database=None)

FORMS = (("he", "him", "his", "himself"), ("she", "her", "her", "herself"))
PAIRS = (
    ("he or she", "him or her", "his or her", "himself or herself"),
    ("s/he", "him/her", "his/her", "him/herself"),
)
FRAMES = (
    "{Every} {job} must sign {his} name.",
    "{Every} {job} should check that {he} has {his} pass.",
    "{Every} {job} must rest when {he} is tired.",
    "{Every} {job} should ask {himself} what {he} wants.",
    "{Every} {job} must know what is expected of {him}.",
    "{Every} {job} should say so if {he} doesn't agree and wishes to leave.",
)
PLURAL = {
    "he": "they", "him": "them", "his": "their", "himself": "themselves",
}  # fmt: skip


@quick
@given(
    st.sampled_from(FRAMES),
    st.sampled_from(["Every", "Each", "Any"]),
    st.sampled_from(sorted(wordlists.words("flags/jobs.txt") - wordlists.words("gendered-nouns.tsv"))),
    st.sampled_from(FORMS + PAIRS),
)
def test_a_pronoun_rewrite_agrees_and_leaves_no_flag(flags, rewritten, frame, every, job, forms):
    text = frame.format(Every=every, job=job, **dict(zip(PLURAL, forms, strict=True)))
    expected = frame.format(Every=every, job=job, **PLURAL)
    for singular, plural in (("has", "have"), ("is", "are"), ("wants", "want"), ("doesn't", "don't")):
        expected = expected.replace(f"they {singular}", f"they {plural}")
    assert rewritten(text) == expected.replace("wishes", "wish")
    assert flags(rewritten(text)) == []


def test_every_listed_term_has_a_rewrite_that_leaves_no_flag():
    def check(text):
        # These sentences need no resolver, which would take most of the time.
        return find_flags(Document("text", "text", text), load_parser()(text), [], Settings())

    lines = [f"Ask {'some' if noun.plural else 'any'} {term}." for term, noun in marked_nouns().items()]
    lines += [f"Note the {row[0]}." for row in wordlists.rows("flags/marked-phrases.tsv")]
    text = "\n\n".join(lines)
    found = check(text)
    assert len(found) == len(lines)
    for flag in reversed(found):
        text = text[: flag.fix_start] + flag.suggestion + text[flag.fix_end :]
    assert check(text) == []


WORDS = "a an the every he his him she her 's s/he or and is has who man men policeman lady doctor girls wife"
PIECES = [*WORDS.split(), "of", "Tom", "must", "manned", "actress", "MAN", "\n\n", *"-,.?\"'“(/\nİ😀"]


@settings(quick, max_examples=60)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", " ", ""])), max_size=14))
def test_any_text_gives_flags_that_lie_where_they_say(flags, pieces):
    text = "".join(word + space for word, space in pieces)
    for flag in flags(text):
        assert text[flag.start : flag.end] == flag.text
        assert flag.sentence_start <= flag.start < flag.end <= flag.sentence_end
        if flag.suggestion is not None:
            assert not flag.quoted
            assert flag.fix_start <= flag.start < flag.end <= flag.fix_end
            assert not re.search(r"\b(it|its|itself)\b", flag.suggestion)
