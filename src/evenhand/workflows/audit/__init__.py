"""An audit of running text or exam items.

Nothing is imported here: `measuring` must start without the models, and `labelling` without Polars.
"""
