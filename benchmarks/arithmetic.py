"""Counts the encoder's multiply-adds a word, alike on any processor, and the mentions that its gate keeps.

    python benchmarks/arithmetic.py [PATH...]

Each path is a file or folder that an audit reads. It is set against a plain encoder of the same size, which
works on every piece of every sentence in every layer, with a quarter of each window as overlap.
"""

import json
import runpy
import sys
from pathlib import Path
from unittest import mock

import numpy as np

from evenhand.people import candidates, encoding, resolver
from evenhand.people.parsing import parse
from evenhand.reading import read
from evenhand.schema.documents import Document
from evenhand.schema.settings import Settings

HERE = Path(__file__).parent
DATA = HERE.parents[1] / "shared" / "data"
WIDTH, LAYERS, NARROW_LAYERS = 384, 8, 3


def multiply_adds(pieces, wanted):
    def layer(asking):
        keys_and_values = 2 * pieces * WIDTH**2
        return keys_and_values + asking * (10 * WIDTH**2 + 2 * pieces * WIDTH)

    return (LAYERS - NARROW_LAYERS) * layer(pieces) + NARROW_LAYERS * layer(wanted)


def ours(doc):
    with mock.patch.object(resolver, "_session") as session:
        session().run.return_value = None, mock.MagicMock(), None
        resolver._read(doc, mock.Mock(marks=lambda *_: []))
    inputs = (call.args[1] for call in session().run.call_args_list)
    return sum(multiply_adds(len(it["ids"]), len(it["wanted"])) for it in inputs)


def plain(doc):
    pieces = encoding.token_pieces(doc)
    with mock.patch.object(encoding, "LEFT_CONTEXT", encoding.WINDOW // 4):
        windows = encoding.windows(doc, pieces)
    sizes = (2 + sum(map(len, pieces[window.context : window.end])) for window in windows)
    return sum(multiply_adds(size, size) for size in sizes)


def count(path):
    texts = (item.text for item in read([path], Settings()) if isinstance(item, Document))
    words, done, whole = np.sum([(len(d.text.split()), ours(d), plain(d)) for d in map(parse, texts)], axis=0)
    print(f"{path.name}: {done / words / 1e6:.1f} million a word, {done / whole:.2f} of the plain encoder's")


def gate(name, records):
    """Of the labelled mentions of women and men, and of named people, those that the encoder may mark."""
    kept = []
    for record in records:
        doc = parse(record["text"])
        possible = candidates.could_be_people(doc)
        is_open = candidates.with_their_joints(doc, possible) & candidates.in_peopled_sentences(doc, possible)
        for mention in record["mentions"]:
            span = doc.char_span(mention["start"], mention["end"], alignment_mode="expand")
            is_counted = mention["kind"] == "name" or mention["gender"] in ("female", "male")
            if is_counted and span.text.lower() not in ("i", "me", "my", "mine", "myself", "you", "your"):
                kept.append(is_open[span.start : span.end].any())
    print(f"{name}: the gate keeps {np.mean(kept):.2%} of {len(kept):,} mentions")


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or [DATA / "onestop/advanced"]):
        count(path)
    gate("school readers", runpy.run_path(str(HERE / "school.py"))["labelled"]())
    for name in ("litbank", "gum"):
        gate(name, map(json.loads, (DATA / f"people/{name}-dev.jsonl").read_text("utf-8").splitlines()))
