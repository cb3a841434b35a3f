"""When a person is nobody in particular, as in "a student should bring his book"."""

GENERIC = 0.5
"""Someone without a name is generic if the mean of their pronouns' `generic` is above this."""
