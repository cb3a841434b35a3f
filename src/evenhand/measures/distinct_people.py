"""How many different individuals of each gender appear, however often each is mentioned."""

from evenhand.measures.base import Measure
from evenhand.schema.findings import Wording

MEASURE = Measure(
    "distinct-people",
    Wording(
        title="Characters",
        unit="people",
        male="More different men and boys appear than women and girls.",
        female="More different women and girls appear than men and boys.",
        advice="Look through the cast for who is missing, and for examples in which anyone could appear.",
        statement="are {count} characters",
    ),
    lambda corpus: corpus.mentions.filter("individual"),
    once_per_person=True,
)
