"""unequal-treatment: a woman and a man are not spoken of in the same terms."""

from collections.abc import Iterator

from evenhand.rules.passage import Passage
from evenhand.rules.rule import Hit, Rule
from evenhand.rules.unequal_treatment.descriptions import unequal_descriptions
from evenhand.rules.unequal_treatment.girls import women_as_girls


def find(passage: Passage) -> Iterator[Hit]:
    yield from unequal_descriptions(passage)
    yield from women_as_girls(passage)


UNEQUAL_TREATMENT = Rule("unequal-treatment", "One by title or work, the other by first name or looks", find)
