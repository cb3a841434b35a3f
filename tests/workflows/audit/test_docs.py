import json
import re
from dataclasses import fields
from pathlib import Path

import polars as pl

from evenhand.schema.settings import Settings
from evenhand.schema.settings_file import load_settings

DOCS = Path(__file__).parents[3] / "docs"


def test_every_setting_is_documented_with_a_flag_that_exists(cli, tmp_path):
    page = (DOCS / "auditing.md").read_text(encoding="utf-8")
    help_text = cli("audit", "--help").out
    for field in fields(Settings):
        row = next(line for line in page.splitlines() if re.match(rf"\| `--.*`{field.name}`", line))
        assert all(flag in help_text for flag in re.findall(r"--[a-z-]+", row))

    (tmp_path / "evenhand.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    assert load_settings(tmp_path / "evenhand.toml").by == ("grade",)


def test_every_file_and_column_is_documented(audited):
    page = "".join((DOCS / name).read_text(encoding="utf-8") for name in ("auditing.md", "pictures.md"))
    named = set(re.findall(r"`([\w.-]+)/?`", page))
    assert {path.name for path in audited.iterdir()} <= named
    assert set(json.loads((audited / "audit.json").read_text())) <= named
    metadata = {"id", "grade_level", "record_words"}
    for path in audited.glob("*.parquet"):
        assert set(pl.read_parquet_schema(path)) - metadata <= named
