"""The columns that mentions, turns and flags have as tables.

They stand apart from `Mention` and `Flag` so that `evenhand check` starts without Polars.
"""

import polars as pl

MENTIONS = pl.Schema(
    {
        "document": pl.String(),
        "start": pl.Int64(),
        "end": pl.Int64(),
        "text": pl.String(),
        "kind": pl.String(),
        "person": pl.String(),
        "name": pl.String(),
        "gender": pl.String(),
        "evidence": pl.String(),
        "cue": pl.String(),
        "word": pl.String(),
        "marked": pl.Boolean(),
        "plural": pl.Boolean(),
        "animal": pl.Boolean(),
        "generic": pl.Float64(),
        "sentence_start": pl.Int64(),
        "sentence_end": pl.Int64(),
        "role": pl.String(),
        "verb": pl.String(),
        "possession": pl.String(),
        "modifiers": pl.List(pl.String),
        "titles": pl.List(pl.String),
        "joined_to": pl.Int64(),
        "acts": pl.String(),
        "offsets": pl.String(),
    }
)

TURNS = pl.Schema(
    {
        "document": pl.String(),
        "start": pl.Int64(),
        "end": pl.Int64(),
        "person": pl.String(),
        "gender": pl.String(),
        "words": pl.Int64(),
        "opens": pl.Boolean(),
        "speaker_start": pl.Int64(),
    }
)

FLAGS = pl.Schema(
    {
        "document": pl.String,
        "start": pl.Int64,
        "end": pl.Int64,
        "text": pl.String,
        "rule": pl.String,
        "message": pl.String,
        "suggestion": pl.String,
        "fix_start": pl.Int64,
        "fix_end": pl.Int64,
        "quoted": pl.Boolean,
        "sentence_start": pl.Int64,
        "sentence_end": pl.Int64,
        "level": pl.String,
        "safe": pl.Boolean,
        "edits": pl.String,
    }
)

DECIDED_FLAGS = pl.Schema(FLAGS | {"decision": pl.String()})
"""An audit's own. A reviewer's corrections make a rewrite "accepted" or "typed"."""

ADDED_TO_FLAGS = {"level": pl.lit("warning"), "safe": pl.lit(False), "edits": pl.lit(None, pl.String)}
"""What these columns are in a folder that was saved without them."""
