"""Fits the weights that `evenhand.people.odds` reads: `python -m training.choices DATA`."""

import sys
from pathlib import Path

import numpy as np
from scipy import optimize, sparse

from training import chains, speakers

TABLES = Path(__file__).parents[1] / "src/evenhand/data"
PENALTY = 0.7


def fit(examples):
    """Each example is every candidate's cues, and the candidates that are right."""
    names = sorted({cue for cues, _ in examples for its in cues.values() for cue in its})
    rows = [[its.get(name, 0) for name in names] for cues, _ in examples for its in cues.values()]
    features = sparse.csr_array(np.array(rows, float))
    is_right = np.array([person in right for cues, right in examples for person in cues])
    example = np.repeat(np.arange(len(examples)), [len(cues) for cues, _ in examples])

    def loss(weights):
        odds = np.exp(features @ weights)
        total, right = np.bincount(example, odds), np.bincount(example, odds * is_right)
        value = np.log(total / right).sum() + PENALTY * weights @ weights
        return value, features.T @ (
            odds / total[example] - odds * is_right / right[example]
        ) + 2 * PENALTY * weights

    fitted = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    return dict(zip(names, fitted.x, strict=True))


def write(weights, table, question):
    lines = [f"# Log-odds that each cue adds to {question}. Fitted by training/choices.py."]
    lines += [f"{cue}\t{weight:.2f}" for cue, weight in weights.items() if abs(weight) >= 0.05]
    (TABLES / table).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    data = Path(sys.argv[1])
    spoken = [choice for source in speakers.sources(data) for choice in speakers.choices(*source)]
    write(fit(spoken), "speaker-cues.tsv", "a person's being the speaker")
    split = [choice for source in chains.sources(data) for choice in chains.choices(*source)]
    write(fit(split), "chain-cues.tsv", "a chain's being an earlier person")
