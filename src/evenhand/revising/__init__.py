"""Chooses what to change in an audited text, and changes it in a copy of the user's own file."""

from evenhand.revising.cells import Refusal
from evenhand.revising.choosing import rewordings_of
from evenhand.revising.formats import OFFICE_SUFFIXES
from evenhand.revising.manuscript import Manuscript
from evenhand.revising.proofing import proofed
from evenhand.revising.rebalancing import NEAR_EVEN, Item, Plan, plan_swaps

__all__ = [
    "NEAR_EVEN",
    "OFFICE_SUFFIXES",
    "Item",
    "Manuscript",
    "Plan",
    "Refusal",
    "plan_swaps",
    "proofed",
    "rewordings_of",
]
