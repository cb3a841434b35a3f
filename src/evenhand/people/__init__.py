"""Finds every person in a text, the gender that the text gives them, and what it says of them."""

from evenhand.people.finding import find_people, read_people

__all__ = ["find_people", "read_people"]
