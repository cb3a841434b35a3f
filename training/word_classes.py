"""Derives `data/categories/wordnet-classes.tsv` from WordNet 3.0 (Princeton University).

    python -m training.word_classes /usr/share/wordnet

A class holds the nouns that have a common sense at or below one of its roots.
"""

import sys
import textwrap
from pathlib import Path

TABLE = Path(__file__).parents[1] / "src/evenhand/data/categories/wordnet-classes.tsv"
HEADER = """\
# Classes of nouns, as class<TAB>words. Derived from WordNet 3.0, Copyright 2006 Princeton University, by
# training/word_classes.py. Add words to classes.tsv, not here.
"""
SENSES = 2
"""How many of a noun's senses are common. Its verb picks among them."""
ROOTS = {
    "food": "food.2 nutriment.1 foodstuff.2 beverage.1",
    "crop": "vegetable.1 edible_fruit.1 cereal.1 crop.1 crop.2 edible_nut.1 fruit_tree.1",
    "livestock": "livestock.1 domestic_fowl.1 bovine.1 sheep.1 goat.1 ass.3 camel.1",
    "dishes": "tableware.1 kitchen_utensil.1 cutlery.2",
    "clothing": "clothing.1 footwear.2 bedclothes.1 linen.3 fabric.1",
    "household": "room.1 furnishing.2 dwelling.1 home_appliance.1",
    "body": "external_body_part.1",
    "vehicle": "vehicle.1 public_transport.1",
    "game": "sport.1 game.1 athletic_game.1 plaything.1 game_equipment.1",
    "instrument": "musical_instrument.1",
    "reading": "publication.1 literary_composition.1 print_media.1 essay.1",
    "subject": "discipline.1",
    "building": "building.1 housing.1 barrier.1 bridge.1 road.1 building_complex.1",
    "device": "machine.1 electronic_equipment.1 tool.1 timepiece.1 mechanism.5 home_appliance.1",
    "organisation": "organization.1 gathering.1",
    "animal": "mammal.1 bird.1 reptile.1",
    "fish": "fish.1 shellfish.2",
    "artefact": "container.1 furnishing.2 implement.1 decoration.1 art.1 weapon.1 sign.4 plaything.1",
}
FIRST_SENSE_ONLY = ("animal", "artefact")
"""Their verbs, such as "catch" and "make", take too many kinds of object to pick a sense."""


def classes(folder: Path) -> dict[str, list[str]]:
    senses = {word: rest[-int(count) :] for word, _, count, *rest in _rows(folder / "index.noun")}
    synsets = {synset: cells for synset, *cells in _rows(folder / "data.noun")}

    def descendants(synset: str) -> set[str]:
        cells = synsets[synset]
        return {synset}.union(*(descendants(cells[at + 1]) for at, cell in enumerate(cells) if cell == "~"))

    found = {}
    for name, roots in ROOTS.items():
        pairs = (root.split(".") for root in roots.split())
        members = set().union(*(descendants(senses[word][int(number) - 1]) for word, number in pairs))
        # A synset spells a proper name with its capital, so this leaves those out.
        found[name] = [
            word
            for word, its in senses.items()
            if word.isalpha()
            and any(
                word in synsets[synset]
                for synset in members.intersection(its[: 1 if name in FIRST_SENSE_ONLY else SENSES])
            )
        ]
    return found


def _rows(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]


if __name__ == "__main__":
    lines = [
        f"{name}\t{', '.join(line.split())}\n"
        for name, words in classes(Path(sys.argv[1])).items()
        for line in textwrap.wrap(" ".join(words), 100)
    ]
    TABLE.write_text(HEADER + "".join(lines), encoding="utf-8")
