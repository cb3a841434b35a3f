"""How often each gender is mentioned (Zhu et al.'s B4)."""

from evenhand.measures.base import Measure
from evenhand.schema.findings import Wording

MEASURE = Measure(
    "distribution",
    Wording(
        title="Mentions",
        unit="mentions",
        male="Men and boys are mentioned more often than women and girls.",
        female="Women and girls are mentioned more often than men and boys.",
        advice="See where the gap is widest, and whether the subject calls for it there.",
        statement="get {count} mentions",
    ),
    lambda corpus: corpus.mentions,
)
