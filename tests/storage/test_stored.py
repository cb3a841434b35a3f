import json

import polars as pl
import pytest

from evenhand import EvenhandError
from evenhand.storage.stored import Layout, read_table

SCHEMA = {"document": pl.String, "start": pl.Int64, "level": pl.String, "note": pl.String}


def test_an_older_table_gets_the_later_columns_and_must_have_the_first_ones(tmp_path):
    layout = Layout(SCHEMA, added_after="start", defaults={"level": pl.lit("warning")})
    pl.DataFrame({"document": ["a"], "start": [1]}).write_parquet(tmp_path / "flags.parquet")
    table = read_table(tmp_path, "flags", layout)
    assert (table.schema, table.rows()) == (SCHEMA, [("a", 1, "warning", None)])
    for wrong in ({"document": ["a"]}, {"document": ["a"], "start": ["1"]}):
        pl.DataFrame(wrong).write_parquet(tmp_path / "flags.parquet")
        with pytest.raises(EvenhandError, match="another table"):
            read_table(tmp_path, "flags", layout)


def test_an_optional_table_may_be_absent_but_not_lost(tmp_path):
    def read(files):
        (tmp_path / "audit.json").write_text(
            json.dumps({"format_version": 1, "kind": "audit", "files": files})
        )
        return read_table(tmp_path, "turns", Layout(SCHEMA, is_optional=True))

    assert (read([]).schema, read([]).height) == (SCHEMA, 0)
    with pytest.raises(EvenhandError, match="missing"):
        read(["turns.parquet"])
