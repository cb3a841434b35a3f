"""Evens out a bank, or a book's exercises, by changing the gender of a few invented people."""

from evenhand.revising.rebalancing.choosing import NEAR_EVEN
from evenhand.revising.rebalancing.items import Item
from evenhand.revising.rebalancing.planning import Plan, plan_swaps

__all__ = ["NEAR_EVEN", "Item", "Plan", "plan_swaps"]
