"""`evenhand.Review`, which the app saves through."""

import threading

import pytest

import evenhand

HALE = {"action": "gender", "target": "Captain Hale", "value": "female"}
FLAG = {"action": "dismiss", "target": "manpower"}


def test_decisions_one_by_one_give_the_audit_that_a_file_of_them_gives(
    folder, first_audit, tmp_path, assert_same
):
    review = evenhand.Review(folder)
    for row in (HALE | {"value": "male"}, HALE, FLAG):
        review.amend([row])
    audit = review.amend(remove=[HALE | {"value": "male"}])
    audit.write_corrections(tmp_path / "corrections.csv")
    expected = evenhand.load(first_audit).correct(tmp_path / "corrections.csv")
    assert expected.corrections["action"].to_list() == ["gender", "dismiss"]
    assert_same(audit, expected)
    review.save()
    assert_same(folder, expected)
    assert_same(review.original, first_audit)


def test_rows_are_numbered_as_in_their_file(folder):
    review = evenhand.Review(folder)
    for target in ("manpower", "policeman", "chairman"):
        audit = review.amend([FLAG | {"target": target}])
    assert audit.corrections["row"].to_list() == [2, 3, 4]


def test_two_reviews_of_one_folder_see_each_other(folder):
    one, other = evenhand.Review(folder), evenhand.Review(folder)
    one.amend([HALE])
    one.save()
    assert other.amend([FLAG]).corrections.height == one.audit.corrections.height == 2


def test_a_row_that_could_never_apply_is_refused_whole(folder):
    with pytest.raises(evenhand.EvenhandError, match="action cannot be 'rename'"):
        evenhand.Review(folder).amend([HALE, {"action": "rename", "target": "Captain Hale"}])
    assert evenhand.load(folder).corrections.is_empty()


def test_a_command_waits_for_a_save_and_a_correction_does_not(folder, monkeypatch):
    review, saving, done, save = (
        evenhand.Review(folder),
        threading.Event(),
        threading.Event(),
        evenhand.Audit.save,
    )
    review.amend([HALE])

    def slow_save(audit, path):
        saving.set()
        done.wait()
        save(audit, path)

    monkeypatch.setattr(evenhand.Audit, "save", slow_save)
    threading.Thread(target=review.save, daemon=True).start()
    saving.wait()
    review.amend([FLAG])
    threading.Timer(0.2, done.set).start()
    assert evenhand.remeasure(folder).corrections.height == 2
