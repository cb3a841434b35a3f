"""Puts editions, books or dictionaries side by side."""
