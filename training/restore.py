"""Reads exported weights back, so that training can start from a released model."""

import copy

import numpy as np
import onnx
import torch
from onnx import numpy_helper


def restore(model, folder):
    """Takes every trained weight. A table that has grown keeps its rows, and one that was cut starts anew."""
    stored = dict(_weights(folder / "encoder.onnx")) | dict(_weights(folder / "linker.onnx"))
    own = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    if len(stored["encoder.features.weight"][0]) > len(own["encoder.features.weight"]):
        del stored["encoder.features.weight"], stored["encoder.features_in.weight"]
    for name in own.keys() & stored.keys():
        values, step = stored[name]
        rows = own[name].data[: len(values)]
        # What was never trained is more exact as it was pretrained.
        if (np.abs(rows.numpy() - values) > step).any():
            rows.copy_(torch.tensor(values))


def blend(model, folder):
    """Averages with another run from the same start, which evens out the luck of each."""
    other = copy.deepcopy(model)
    restore(other, folder)
    for own, theirs in zip(model.parameters(), other.parameters(), strict=True):
        own.data.lerp_(theirs.data, 0.5)


def _weights(path):
    """By the name that PyTorch gives it, each weight and the step to which it was rounded."""
    graph = onnx.load(path).graph
    arrays = {array.name: numpy_helper.to_array(array) for array in graph.initializer}
    users = {name: node.name for node in graph.node for name in node.input}
    for key, values in arrays.items():
        name, step = key.removesuffix("_quantized"), 0
        if name != key:
            step = arrays[f"{name}_scale"]
            values = (values.astype(np.float32) - arrays[f"{name}_zero_point"]) * step
        if name.startswith("onnx::MatMul"):
            _, part, *_, module, _ = users[key].split("/")
            name = f"{part}.{module}.weight_Transposed"
        if name.endswith("_Transposed"):
            values, step = values.T, np.reshape(step, (-1, 1))
        yield name.removesuffix("_Transposed"), (values, step)
