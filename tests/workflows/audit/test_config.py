import pytest

from evenhand import EvenhandError
from evenhand.schema.settings_file import load_settings


def test_the_nearest_file_is_read_and_choices_win(tmp_path, monkeypatch):
    text = 'by = "grade"\r\nname-guess = false\r\nText_Column = ["stem"]\r\nagency_lexicon = "verbs.csv"\r\n'
    (tmp_path / "evenhand.toml").write_text(text, encoding="utf-8-sig")
    (tmp_path / "unit").mkdir()
    monkeypatch.chdir(tmp_path / "unit")

    saved = load_settings(by=None)
    assert (saved.by, saved.name_guess, saved.text_columns) == (("grade",), False, ("stem",))
    assert saved.agency_lexicon == str(tmp_path / "verbs.csv")
    chosen = load_settings(by=["subject"], name_guess=True)
    assert (chosen.by, chosen.name_guess, chosen.text_columns) == (("subject",), True, ("stem",))


@pytest.mark.parametrize(
    "text, message",
    [
        ("metod = 'paper'", "no setting 'metod'. Did you mean method?"),
        ("[tool]\nx = 1", "no setting 'tool'. The settings are method, "),
        ("method = 'best'", "method cannot be 'best'. It should be 'default' or 'paper'"),
        ("by = 3", "by cannot be 3. It should be a valid list"),
        ("animals = 'sometimes'", "animals cannot be 'sometimes'"),
        ("name-guess = true\nname_guess = false", "set twice"),
        ("by = grade", "not valid TOML"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, text, message):
    path = tmp_path / "mine.toml"
    path.write_text(text)
    with pytest.raises(EvenhandError) as error:
        load_settings(path)
    assert str(error.value).startswith(str(path))
    assert message in str(error.value)
    assert "\n" not in str(error.value)
