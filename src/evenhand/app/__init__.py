"""The app: a local server whose pages call the public API, and keep all they know in the audit's folder."""

from evenhand.app.server import serve

__all__ = ["serve"]
