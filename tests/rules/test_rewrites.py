from dataclasses import asdict

from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.schema.flags import Edit, applied, edits_of


def changes(flag, text):
    return [(text[edit.start : edit.end], edit.text) for edit in edits_of(asdict(flag), text)]


def test_a_sentence_has_one_rewrite_and_each_flag_its_own_edits(flags, rewritten):
    text = "Every fireman must check the hose before he leaves."
    role, pronoun = flags(text)
    assert rewritten(text) == "Every firefighter must check the hose before they leave."
    assert pronoun.suggestion is None
    assert 'The rewrite at "fireman" mends this too' in pronoun.message
    assert changes(role, text) == [("fireman", "firefighter")]
    assert changes(pronoun, text) == [("he", "they"), ("leaves", "leave")]
    assert (role.safe, pronoun.safe) == (True, True)


def test_a_quotation_has_edits_for_a_reviewer_but_is_never_safe(flags):
    text = "The sign says, “Ask a policeman.”"
    [flag] = flags(text)
    assert (flag.quoted, flag.suggestion, flag.safe) == (True, None, False)
    assert changes(flag, text) == [("policeman", "police officer")]


def test_a_flag_saved_without_edits_gives_them_from_its_suggestion():
    flag = {"start": 3, "suggestion": "they often go", "fix_start": 3, "fix_end": 16}
    assert edits_of(flag, "If he often goes") == [Edit(3, 5, "they"), Edit(12, 16, "go")]


PHRASES = st.lists(st.sampled_from(["he", "a", "man-made", "’s", " ", " ", "\n", ","])).map("".join)


@settings(max_examples=100, derandomize=True, database=None)
@given(PHRASES, PHRASES)
def test_narrowing_an_edit_leaves_its_result_alone(old, new):
    text, edit = f"So {old}.", Edit(3, 3 + len(old), new)
    assert applied(edit.narrowed(text), text) == edit.apply(text)
