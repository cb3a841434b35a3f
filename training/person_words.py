"""Lists the encoder's words that could mean a person: `python -m training.person_words DATA`.

The labels say which words they have seen used of people, and a logistic regression on the pretrained word
vectors extends that to words they have not seen.
"""

import re
import sys
import textwrap
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import optimize, special
from transformers import AutoModel, AutoTokenizer

from training import corpora
from training.network import PRETRAINED

TABLE = Path(__file__).parents[1] / "src/evenhand/data/person-words.txt"
PENALTY = 1e-3
RARELY = 0.08
"""A word that is a person less often than this is left out."""


def shares(data):
    """For each lower-case word of the training text, how often it is a noun for a person."""
    sources = [*corpora.school_readers(data)]
    sources += [
        it for name in ("litbank", "gum") for it in corpora.chains(data / f"people/{name}-train.jsonl")
    ]
    sources += [it for path in sorted(corpora.PASSAGES.glob("*.txt")) for it in corpora.passages(path)]
    marked = Counter(s.text[m.start : m.end] for s in sources for m in s.marks if m.kind == "noun")
    seen = Counter(word for source in sources for word in re.findall(r"\b[a-z]+\b", source.text))
    return {word: min(marked[word] / count, 1) for word, count in seen.items()}


def main(data):
    vocabulary = {
        w: n
        for w, n in AutoTokenizer.from_pretrained(PRETRAINED).vocab.items()
        if re.fullmatch("[a-z]{2,}", w)
    }
    vectors = AutoModel.from_pretrained(PRETRAINED).embeddings.word_embeddings.weight.detach().numpy()
    vectors = (vectors - vectors.mean(0)) / vectors.std(0)
    vectors = np.column_stack([vectors, np.ones(len(vectors))])
    known = {word: share for word, share in shares(data).items() if word in vocabulary}
    seen, is_person = vectors[[vocabulary[word] for word in known]], np.array([*known.values()]) > 0.3

    def loss(weights):
        odds = seen @ weights
        value = np.mean(np.logaddexp(0, odds) - is_person * odds) + PENALTY * weights[:-1] @ weights[:-1]
        slope = seen.T @ (special.expit(odds) - is_person) / len(odds)
        return value, slope + 2 * PENALTY * np.append(weights[:-1], 0)

    chances = special.expit(
        vectors @ optimize.minimize(loss, np.zeros(seen.shape[1]), jac=True, method="L-BFGS-B").x
    )
    words = sorted(word for word, n in vocabulary.items() if max(chances[n] * 2, known.get(word, 0)) > RARELY)
    lines = ["# Words that could mean a person, most of them seldom. Made by training/person_words.py."]
    TABLE.write_text(
        "\n".join([*lines, *(row.replace(" ", "\t") for row in textwrap.wrap(" ".join(words), 200))]) + "\n",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
