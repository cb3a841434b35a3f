"""The one exception that users are meant to see."""


class EvenhandError(Exception):
    """Something the user can fix. The message is one line that names the cause and the fix."""
