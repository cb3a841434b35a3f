"""Writes the trained resolver as the ONNX files that the package ships."""

import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import nn

from evenhand.people import encoding, pairs
from training.network import ATTENTION_MAPS, WIDTH


class OneWindow(nn.Module):
    def __init__(self, encoder):
        super().__init__()
        self.encoder = encoder

    def forward(self, ids, features, wanted):
        states, tags, (attention,) = self.encoder(ids, features, wanted)
        return states, tags.softmax(-1), attention


class Probabilities(nn.Module):
    def __init__(self, linker):
        super().__init__()
        self.linker = linker

    def forward(self, *inputs):
        links, same, traits = self.linker(*inputs)
        return links.softmax(-1), same.sigmoid(), traits.sigmoid()


def export(model, folder):
    def whole(*shape):
        return torch.ones(shape, dtype=torch.int64)

    with tempfile.TemporaryDirectory() as scratch:
        exact = Path(scratch) / "encoder.onnx"
        inputs = {"ids": (whole(9), [0]), "features": (whole(9, len(encoding.TOKEN_FEATURE_SIZES)), [0])}
        inputs["wanted"] = (torch.arange(4), [0])
        _write(OneWindow(model.encoder), inputs, ["states", "tags", "attention"], exact)
        # Seven-bit weights: with eight, processors without VNNI overflow and give other answers.
        quantize_dynamic(
            exact, folder / "encoder.onnx", weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
        )
    inputs = {
        "vectors": (torch.ones(7, WIDTH), [0]),
        "anaphors": (whole(5), [0]),
        "antecedents": (whole(5, 4), [0, 1]),
        "features": (whole(5, 4, pairs.FEATURES), [0, 1]),
        "outward": (torch.ones(ATTENTION_MAPS, 5, 4), [1, 2]),
        "inward": (torch.ones(ATTENTION_MAPS, 5, 4), [1, 2]),
    }
    _write(Probabilities(model.linker), inputs, ["links", "same", "traits"], folder / "linker.onnx")


def _write(module, inputs, outputs, path):
    torch.onnx.export(
        module.eval(),
        tuple(sample for sample, _ in inputs.values()),
        path,
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes={name: axes for name, (_, axes) in inputs.items()},
        opset_version=17,
        dynamo=False,
    )
