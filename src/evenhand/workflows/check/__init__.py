"""Checks files as a linter does: flags alone, placed in the user's files, with nothing written."""
