"""Runs the two ONNX models: the encoder marks references, and the linker scores pairs of them."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache
from itertools import compress
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from spacy.tokens import Doc

from evenhand.english.assets import RESOLVER
from evenhand.people import candidates, encoding, pairs
from evenhand.people.boundaries import Mark
from evenhand.people.consistency import are_people
from evenhand.people.encoding import Floats, Ints
from evenhand.people.layout import Layout
from evenhand.people.references import Reference, describe
from evenhand.people.speech import Speech, find_speech
from evenhand.people.tags import Marker


@dataclass(frozen=True)
class Scores:
    """Row i is about reference i, and column k about its candidate `antecedents[i, k]`."""

    references: list[Reference]
    speeches: list[Speech]
    antecedents: Ints
    links: Floats
    """The chance that the candidate is the antecedent. What a row lacks of 1 is the chance of none."""
    links_without_names: Floats
    """The same with no first name taken to suggest a gender."""
    same: Floats
    """The chance that the two are one person, judged apart from the other candidates."""


@dataclass(frozen=True)
class _Reading:
    """What is kept of one window: its references are those from `first`, its own those from `owned`."""

    first: int
    owned: int
    vectors: Floats
    attention: Floats

    def only(self, kept: NDArray[np.bool_]) -> "_Reading":
        """As if only these of the document's marks had been made."""
        end = self.owned + len(self.vectors)
        rows = np.flatnonzero(np.append(kept[self.first : end], True))
        first, owned = (int(kept[:place].sum()) for place in (self.first, self.owned))
        return _Reading(
            first, owned, self.vectors[kept[self.owned : end]], self.attention[:, rows[:, None], rows]
        )


@cache
def _session(name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # documents are spread over processes instead
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(str(RESOLVER / name), options, providers=["CPUExecutionProvider"])


def resolve(doc: Doc, text: str, layout: Layout) -> Scores:
    marker = Marker(doc, text)
    marks, readings = _read(doc, marker)
    kept = np.array(are_people(doc, marks, marker.certainty, layout), bool)
    readings = [reading for reading in (reading.only(kept) for reading in readings) if len(reading.vectors)]
    references = describe(doc, compress(marks, kept))
    for reference in references:
        reference.certainty = marker.certainty[reference.head.i]
    speeches = find_speech(doc, references)
    described = pairs.describe_pairs(doc, references, speeches)
    links, without_names, same = np.zeros((3, *described.antecedents.shape), np.float32)
    vectors = np.concatenate([reading.vectors for reading in readings] or [np.zeros(0, np.float32)])
    for reading in readings:
        own = slice(reading.owned, reading.owned + len(reading.vectors))
        inputs = _linker_inputs(reading, vectors, described.antecedents[own], described.features[own])
        chances, same[own], traits = _session("linker.onnx").run(None, inputs)
        links[own] = without_names[own] = chances[:, 1:]
        if len(rows := pairs.forget_first_names(inputs["features"])):
            chances = _session("linker.onnx").run(["links"], _only_rows(inputs, rows))[0]
            without_names[reading.owned + rows] = chances[:, 1:]
        for reference, (animal, generic) in zip(references[own], traits.tolist(), strict=True):
            reference.animal = animal
            reference.generic = generic if reference.kind == "pronoun" else 0.0
    return Scores(references, speeches, described.antecedents, links, without_names, same)


def _read(doc: Doc, marker: Marker) -> tuple[list[Mark], list[_Reading]]:
    possible = candidates.could_be_people(doc, marker.labels)
    is_read = candidates.in_peopled_sentences(doc, possible)
    is_wanted = candidates.with_their_joints(doc, possible)
    pieces = [word if read else () for word, read in zip(encoding.token_pieces(doc), is_read, strict=True)]
    is_wanted &= np.array([bool(word) for word in pieces], bool)
    features = encoding.token_features(doc)
    marks: list[Mark] = []
    readings = []
    for window in encoding.windows(doc, pieces):
        encoded = encoding.encoder_input(window, pieces, features)
        wanted = encoding.wanted_pieces(window, encoded, is_wanted)
        own = np.flatnonzero(is_wanted[window.start : window.end])
        if not len(own):
            marker.pass_over(window)
            continue
        # One window a call: int8 scales are set from the whole input, so a batch would change the result.
        inputs = {"ids": encoded.ids, "features": encoded.features, "wanted": wanted}
        states, tags, attention = _session("encoder.onnx").run(None, inputs)
        first, owned = bisect_left(marks, (window.context,)), len(marks)
        first_pieces = np.searchsorted(wanted, encoded.offsets[own + window.start - window.context])
        marks += marker.marks(window, own, tags[first_pieces])
        if len(marks) > owned:
            spans = np.array([mark[:2] for mark in marks[first:]])
            masks = encoding.piece_masks(window, encoded, spans)[:, wanted]
            means = encoding.mean_weights(masks)
            readings.append(
                _Reading(first, owned, means[owned - first : -1] @ states, means @ attention @ masks.T)
            )
    return marks, readings


def _linker_inputs(
    reading: _Reading, vectors: Floats, antecedents: Ints, features: Ints
) -> dict[str, NDArray[Any]]:
    own = reading.owned + np.arange(len(antecedents))
    needed = np.union1d(own, antecedents[antecedents >= 0])
    rows = own[:, None] - reading.first
    columns = encoding.window_positions(antecedents, reading.first, own[-1] + 1 - reading.first)
    return {
        "vectors": vectors[needed],
        "anaphors": np.searchsorted(needed, own),
        "antecedents": np.where(antecedents >= 0, np.searchsorted(needed, antecedents), -1),
        "features": features.astype(np.int64),
        "outward": reading.attention[:, rows, columns],
        "inward": reading.attention[:, columns, rows],
    }


def _only_rows(inputs: dict[str, NDArray[Any]], rows: Ints) -> dict[str, NDArray[Any]]:
    by_row = {name: inputs[name][rows] for name in ("anaphors", "antecedents", "features")}
    return inputs | by_row | {name: inputs[name][:, rows] for name in ("outward", "inward")}
