import pytest

import evenhand
from evenhand.schema.flags import applied, edits_of


@pytest.fixture
def decided(audited, tmp_path):
    """The outcome of the last row, and the text with the rewrites that the rows settle."""

    def apply(*rows):
        (tmp_path / "rows.csv").write_text("\n".join(("action,target,value", *rows)), encoding="utf-8")
        audit = evenhand.load(audited).correct(tmp_path / "rows.csv")
        text = audit.documents.filter(document="roads.md")["text"].item()
        edits = [
            edit for flag in audit.flags.drop_nulls("decision").to_dicts() for edit in edits_of(flag, text)
        ]
        return audit.corrections.row(-1, named=True), applied(edits, text)

    return apply


def test_the_last_row_about_a_flag_settles_its_wording(decided):
    _, text = decided(
        "dismiss,policemen,",
        "accept,policemen,",
        "accept,carry [[his]] licence,",
        'rewrite,every driver must carry [[his]] licence.,"Drivers, too, must carry a licence!"',
    )
    assert text == "Drivers, too, must carry a licence!\n\nThe town needs more police officers."


def test_a_bare_word_is_all_that_its_rewrite_replaces(decided):
    _, text = decided("rewrite,policemen,constables", "accept,his,", "dismiss,his,")
    assert text == "Every driver must carry his licence.\n\nThe town needs more constables."


@pytest.mark.parametrize(
    ("row", "matched", "message"),
    [
        ("rewrite,more [[policemen]],more policemen", False, "the same as the old"),
        ("keep,008,", True, "will not be swapped"),
        ("keep,010,", False, "no item has the id"),
    ],
)
def test_a_row_says_what_it_did(decided, row, matched, message):
    outcome, _ = decided(row)
    assert outcome["matched"] == matched
    assert message in outcome["message"]


def test_a_rewrite_needs_its_words(decided):
    with pytest.raises(evenhand.EvenhandError, match="row 2: value is empty"):
        decided("rewrite,policemen,")
