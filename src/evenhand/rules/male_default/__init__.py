"""male-default: wording that takes its readers, a group or a worker to be men."""

from collections.abc import Iterator

from evenhand.rules.male_default.labour import men_as_labour
from evenhand.rules.male_default.partners import partners_of_a_group
from evenhand.rules.male_default.salutations import salutations
from evenhand.rules.passage import Passage
from evenhand.rules.rule import Hit, Rule


def find(passage: Passage) -> Iterator[Hit]:
    for search in (partners_of_a_group, salutations, men_as_labour):
        yield from search(passage)


MALE_DEFAULT = Rule("male-default", "A group, a reader or a worker who is taken to be a man", find)
