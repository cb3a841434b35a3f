"""The resolver: the lower two thirds of a small pretrained encoder, a tagger and a pair scorer."""

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel

from evenhand.english.plurals import pluralise
from evenhand.people import encoding, pairs
from evenhand.people.tags import TAGS

PRETRAINED = "intfloat/e5-small-v2"
# Before any fine-tuning, the attention of layers 5 to 8 already picks a GAP pronoun's antecedent as well
# as that of all twelve, and five points better than all of a six-layer model's.
FROZEN, READ_FROM, LAYERS = 2, 4, 8
NARROW_FROM = 5
"""From this layer on, only the words that could be people are worked on. The rest are still attended to."""
WIDTH, HEADS = 384, 12
ATTENTION_MAPS = (LAYERS - READ_FROM) * HEADS


class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        pretrained = AutoModel.from_pretrained(PRETRAINED)
        self.embeddings = pretrained.embeddings.requires_grad_(False)
        self.layers = pretrained.encoder.layer[:LAYERS]
        self.layers[:FROZEN].requires_grad_(False)
        self.features = nn.Embedding(1 + sum(encoding.TOKEN_FEATURE_SIZES), 48, padding_idx=0)
        self.features_in = nn.Linear(48, WIDTH, bias=False)
        nn.init.zeros_(self.features_in.weight)
        self.tagger = nn.Sequential(nn.Linear(WIDTH + 48, 192), nn.GELU(), nn.Linear(192, TAGS))
        self._average_counterparts()

    def _average_counterparts(self):
        """The word that stands for "he" and "she" starts midway between them, and so for "king"."""
        groups = {"he": ["she"], "him": ["her"], "his": ["her"], "himself": ["herself"], "mr": ["mrs"]}
        for male, female in encoding.lexicon.noun_pairs():
            for pair in ((male, female), map(pluralise, (male, female))):
                one, other = pair
                if encoding.blind_nouns().get(one) == one:
                    groups.setdefault(one, []).append(other)
        table = self.embeddings.word_embeddings.weight.data
        original = table.clone()
        for word, others in groups.items():
            own, *theirs = map(encoding.word_pieces, (word, *others))
            single = [pieces[0] for pieces in theirs if len(pieces) == 1]
            if len(own) == 1 and single:
                table[own[0]] = (original[own[0]] + original[single].mean(0)) / 2

    def forward(self, ids, features, wanted, lengths=None):
        """Gives results for the pieces that are `wanted`, by position, in one window.

        In training, `lengths` splits the pieces into windows, which are packed end to end instead of padded,
        and every piece has a row in the results.
        """
        positions = torch.cat([torch.arange(n) for n in lengths or [ids.shape[0]]])
        tables = self.embeddings
        states = tables.word_embeddings(ids) + tables.position_embeddings(positions)
        states = tables.LayerNorm(states + tables.token_type_embeddings.weight[0])
        described = self.features(features).sum(1)
        maps = []
        for number, layer in enumerate(self.layers):
            if number == FROZEN:
                states = states + self.features_in(described)
            dropping = self.training and number >= FROZEN
            asking = wanted if number >= NARROW_FROM and not lengths else None
            updated, attention = _layer(layer, states, lengths, dropping, asking)
            if number >= NARROW_FROM:
                updated = states.index_copy(0, wanted, updated[wanted] if lengths else updated)
            states = updated
            if number >= READ_FROM and not lengths:
                attention = [(attention[0] if asking is not None else attention[0][:, wanted])[:, :, wanted]]
            maps += [attention] if number >= READ_FROM else []
        if not lengths:
            states, described = states[wanted], described[wanted]
        tags = self.tagger(torch.cat([states, described], 1))
        return states, tags, [torch.cat(window) for window in zip(*maps, strict=True)]


def _layer(layer, everything, lengths, dropping, asking):
    own, out = layer.attention.self, layer.attention.output
    states = everything if asking is None else everything[asking]
    projected = (own.query(states) * (WIDTH // HEADS) ** -0.5, own.key(everything), own.value(everything))
    parts = [p.float().reshape(-1, HEADS, WIDTH // HEADS).transpose(0, 1) for p in projected]
    mixed, maps = [], []
    with torch.autocast("cpu", enabled=False):  # bfloat16 compiles a kernel for each length of window
        for query, key, value in zip(*(p.split(lengths, 1) if lengths else [p] for p in parts), strict=True):
            maps.append((query @ key.transpose(1, 2)).softmax(-1))
            mixed.append(maps[-1] @ value)
    attended = out.dense(torch.cat(mixed, 1).transpose(0, 1).reshape(-1, WIDTH))
    states = out.LayerNorm(states + attended)
    expanded = layer.output.dense(functional.gelu(layer.intermediate.dense(states)))
    return layer.output.LayerNorm(states + functional.dropout(expanded, 0.1, dropping)), maps


class Linker(nn.Module):
    def __init__(self, size=160):
        super().__init__()
        self.normalise = nn.Sequential(nn.LayerNorm(WIDTH), nn.Dropout(0.2))
        self.anaphor, self.antecedent = nn.Linear(WIDTH, 2 * size), nn.Linear(WIDTH, 2 * size)
        self.product = nn.Linear(size, size, bias=False)
        self.features = nn.Embedding(pairs.FEATURES * pairs.SLOTS_A_FEATURE, size)
        nn.init.normal_(self.features.weight, std=0.05)
        self.attention = nn.Linear(2 * ATTENTION_MAPS + 1, size)
        self.hidden = nn.Sequential(nn.ReLU(), nn.Linear(size, size // 2), nn.ReLU())
        self.scores = nn.Linear(size // 2, 2)
        self.direct = nn.Linear(size, 2, bias=False)
        self.own = nn.Sequential(nn.Linear(WIDTH, size), nn.GELU(), nn.Linear(size, 3))

    def forward(self, vectors, anaphors, antecedents, features, outward, inward):
        """Scores for linking (the first is for no antecedent) and for being one person, and two traits."""
        vectors = self.normalise(vectors)
        own_sum, own_product = self.anaphor(vectors[anaphors])[:, None].chunk(2, -1)
        their_sum, their_product = self.antecedent(vectors)[antecedents.clamp(min=0)].chunk(2, -1)
        attention = torch.cat([outward, inward]).permute(1, 2, 0)
        in_window = (attention.sum(-1, keepdim=True) > 0).float()
        attention = (
            torch.cat([(attention + 1e-3).log() / 2 + 2.7, torch.ones_like(in_window)], -1) * in_window
        )
        slots = features + torch.arange(pairs.FEATURES) * pairs.SLOTS_A_FEATURE
        if self.training:
            bags = functional.embedding_bag(slots.flatten(0, 1), self.features.weight, mode="sum")
            described = bags.reshape(their_sum.shape)
        else:
            described = self.features(slots).sum(2)
        evidence = described + self.attention(attention)
        pair = evidence + (own_sum + their_sum) / 2 + self.product(own_product * their_product)
        scores = self.scores(self.hidden(pair)) + self.direct(evidence)
        own = self.own(vectors[anaphors])
        links = torch.cat([own[:, :1], scores[..., 0].masked_fill(antecedents < 0, -1e4)], 1)
        return links, scores[..., 1], own[:, 1:]


class Resolver(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder, self.linker = Encoder(), Linker()
