"""The loss on one batch of excerpts, an excerpt being a few consecutive windows of one example."""

from collections import Counter

import numpy as np
import torch
from torch.nn import functional

from evenhand.people import encoding, pairs
from training.augment import with_other_names
from training.examples import IGNORED

WEIGHTS = {"tags": 1.5, "links": 1.0, "same": 0.12, "traits": 1.2, "question": 5.0}
ROUNDED_TO = 64
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()
"""Where the processor has it, a step takes a third of the time. Emulated, it takes longer."""


def losses(model, excerpts, rng):
    """Summed, not averaged, so that every labelled decision weighs the same whatever batch it is in."""
    inputs = [_inputs(example, windows, rng) for example, windows in excerpts]
    flat = [encoded for excerpt in inputs for encoded in excerpt]
    lengths = [len(encoded.ids) for encoded in flat]
    ids = torch.from_numpy(np.concatenate([encoded.ids for encoded in flat]))
    features = torch.from_numpy(np.concatenate([encoded.features for encoded in flat]))
    windows = [(window, example.is_wanted) for example, its in excerpts for window in its]
    places = zip(windows, flat, np.cumsum([0, *lengths]), strict=False)
    wanted = np.concatenate([at + encoding.wanted_pieces(w, it, flags) for (w, flags), it, at in places])
    # One more window, of filler, rounds the batch up: bfloat16 compiles a kernel for each size that it meets.
    lengths.append(ROUNDED_TO - len(ids) % ROUNDED_TO)
    ids, features = functional.pad(ids, (0, lengths[-1])), functional.pad(features, (0, 0, 0, lengths[-1]))
    with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
        states, tags, maps = model.encoder(ids, features, torch.from_numpy(wanted), lengths)
    outputs = zip(flat, states.float().split(lengths), tags.float().split(lengths), maps, strict=False)
    total = Counter()
    for example, windows in excerpts:
        for name, loss in _excerpt(model.linker, example, [(w, *next(outputs)) for w in windows], rng):
            total[name] = total[name] + loss
    return total


def _inputs(example, windows, rng):
    pieces, features = example.pieces, example.token_features.copy()
    if rng.random() < 0.5:
        pieces = with_other_names(pieces, example.name_tokens, rng)
    if rng.random() < 0.02:
        features[:, encoding.CASE] = 1  # all in lower case
    return [encoding.encoder_input(window, pieces, features) for window in windows]


def _excerpt(linker, example, windows, rng):
    starts = example.spans[:, 0]
    lowest, begin, end = np.searchsorted(
        starts, [windows[0][0].context, windows[0][0].start, windows[-1][0].end]
    )
    vectors, outward, inward = [], [], []
    for window, encoded, states, tags, attention in windows:
        gold = torch.from_numpy(example.tags[window.start : window.end])
        first_pieces = encoded.offsets[window.start - window.context : -1]
        yield (
            "tags",
            functional.cross_entropy(tags[first_pieces], gold, reduction="sum", ignore_index=IGNORED),
        )
        first, owned, last = np.searchsorted(starts, [window.context, window.start, window.end])
        masks = encoding.piece_masks(window, encoded, example.spans[first:last])
        means = torch.from_numpy(encoding.mean_weights(masks))
        vectors.append((means @ states)[owned - first if vectors else 0 : -1])
        pooled = means @ attention @ torch.from_numpy(masks).T
        rows = np.arange(owned - first, last - first)[:, None]
        columns = encoding.window_positions(example.pairs.antecedents[owned:last], first, last - first)
        outward.append(pooled[:, rows, columns])
        inward.append(pooled[:, columns, rows])
    if begin == end:
        return
    antecedents = example.pairs.antecedents[begin:end]
    antecedents = np.where((antecedents >= lowest) & (antecedents < end), antecedents, -1)
    used = (antecedents >= 0).any(0) | (np.arange(antecedents.shape[1]) == 0)
    antecedents = antecedents[:, used]
    features = example.pairs.features[begin:end, used].astype(np.int64)
    if rng.random() < 0.3:
        pairs.forget_first_names(features)
    links, same, traits = linker(
        torch.cat(vectors),
        torch.arange(begin - lowest, end - lowest),
        torch.from_numpy(np.maximum(antecedents - lowest, -1)),
        torch.from_numpy(features),
        torch.cat(outward, 1)[..., used],
        torch.cat(inward, 1)[..., used],
    )
    gold_traits = torch.from_numpy(example.traits[begin:end])
    known = gold_traits != IGNORED
    yield (
        "traits",
        functional.binary_cross_entropy_with_logits(traits[known], gold_traits[known], reduction="sum"),
    )
    if example.question:
        yield "question", _question_loss(example, links, antecedents)
    else:
        yield from _chain_losses(example, links, same, antecedents, begin)


def _chain_losses(example, links, same, antecedents, begin):
    own = np.arange(begin, begin + len(antecedents))
    correct = (example.people[antecedents] == example.people[own, None]) & (antecedents >= 0)
    behind = (correct & (antecedents < own[:, None])).any(1)
    # A noun may leave the link to the name after it for that name to make.
    alone = np.where(example.is_singular_pronoun[own], ~correct.any(1), ~behind)
    cut_off = np.array(
        [person in example.people[:n] for n, person in zip(own, example.people[own], strict=True)]
    )
    counted = behind | ~cut_off
    gold = torch.from_numpy(np.column_stack([alone, correct]))
    loss = links.logsumexp(1) - links.masked_fill(~gold, -1e4).logsumexp(1)
    # Links to and from a gender's source decide the labels; those between plurals decide none.
    form = example.pairs.features[own, 0, 1] // pairs.FORMS
    weight = np.select([np.isin(form, (4, 7)), form == 5], [0.3, 0.6], 1.0) * counted
    yield "links", (loss * torch.from_numpy(weight).float()).sum()
    valid = torch.from_numpy((antecedents >= 0) & (form != 7)[:, None])
    target = torch.from_numpy(correct).float()
    yield "same", functional.binary_cross_entropy_with_logits(same[valid], target[valid], reduction="sum")


def _question_loss(example, links, antecedents):
    """Follows links from the pronoun, through whatever is unlabelled, to the name where they end."""
    pronoun, right, wrong = example.question
    count = len(right)
    steps = torch.zeros(count, count).scatter_add(
        1, torch.from_numpy(np.maximum(antecedents, 0)), links.softmax(1)[:, 1:]
    )
    onward = torch.from_numpy(~(example.is_name | right | wrong)).float()[:, None]
    reached = torch.linalg.inv(torch.eye(count) - 0.99 * steps * onward)[pronoun]
    chance = reached[right].sum() if right.any() else 1 - reached[wrong].sum()
    return -(chance.clamp(min=0) + 1e-4).log()
