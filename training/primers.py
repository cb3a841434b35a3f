"""Pages of a first reader, made from patterns: sentences so bare that only the verb says who is a person."""

import random
import zlib

from evenhand.english import lexicon, wordlists
from training.corpora import PASSAGES, passage


def _word_lists():
    lines = (PASSAGES.parent / "primer-words.tsv").read_text(encoding="utf-8").splitlines()
    lists = {}
    for key, *words in (line.split("\t") for line in lines if not line.startswith("#")):
        lists.setdefault(key, []).extend(words)
    return lists


def pages(count=900):
    rng, words = random.Random(0), _word_lists()
    listed = [name for _, *row in wordlists.rows("first-names.tsv") for name in row]
    pools = [sorted(lexicon.local_names()), listed, words["word-name"], words["kin"]]
    for _ in range(count):
        names = (rng.choice(rng.choices(pools, (5, 3, 1, 0.7))[0]).title() for _ in range(40))
        people = (f"[{name}|{n}]" for n, name in enumerate(dict.fromkeys(names)))
        parts = rng.choices(
            (_sentences, _frames, _table, _roll, _history), (6, 3, 1, 1, 1.5), k=rng.choice((1, 1, 2, 3))
        )
        yield passage(" ¶ ".join(part(people, words, rng) for part in parts))


def _thing(words, rng):
    kind = rng.choice(("food", "plant", "place", "feast", "stuff", "things"))
    return f"{rng.choice(words[kind]).capitalize()} {rng.choice(words[f'{kind} does'])}."


def _sentences(people, words, rng):
    share = rng.choice((1, 1, 0.7, 0.3))
    lines = [
        f"{next(people)} {rng.choice(words['person does'])}." if rng.random() < share else _thing(words, rng)
        for _ in range(rng.choice((1, 1, 2, 4, 6)))
    ]
    return rng.choice((" ", " ", " ¶ ")).join(lines)


def _history(_, words, rng):
    leader = rng.choice(sorted(wordlists.words("surnames.txt"))).title()
    lines = [
        f"[{leader}|{zlib.crc32(leader.encode())}] {rng.choice(words['leader does'])}.",
        f"{rng.choice(words['country'])} {rng.choice(words['country does'])}.",
    ]
    return " ".join(rng.sample(lines, rng.choice((1, 2))))


def _frames(people, words, rng):
    things = {kind: rng.choice(words[kind]).title() for kind in ("food", "plant", "place", "feast")}
    return " ".join(frame.format(name=next(people), **things) for frame in rng.sample(words["frame"], 2))


def _table(people, words, rng):
    heading, kind = rng.choice((("Job", "job"), ("Work", "job"), ("Home", "place"), ("Likes", "food")))
    cells = [rng.choice(("Name", "Who", "Person")), heading]
    for _ in range(rng.randint(2, 5)):
        person, word = next(people), rng.choice((str.lower, str.title))(rng.choice(words[kind]))
        cells += [person, f"[{word}|{person[:-1].split('|')[1]}n]" if kind == "job" else word]
    return " ¶ ".join(cells)


def _roll(people, words, rng):
    kind = rng.choice(("person", "person", "food", "plant", "place", "feast"))
    listed = [
        next(people) if kind == "person" else rng.choice(words[kind]).title()
        for _ in range(rng.randint(3, 6))
    ]
    return f"{rng.choice(words[f'{kind} heading'])}: {', '.join(listed)}."
