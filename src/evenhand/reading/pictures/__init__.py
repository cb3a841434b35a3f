"""Finds the pictures. A PDF's are regions of its pages, and any other file's are images that it links to."""

MAX_PIXELS = 80_000_000
MAX_IMAGE_BYTES = 50_000_000
FEWEST_REPEATS = 3
"""A small image that is seen this often is an icon."""

REPEATED, HEADING, RULE, BACKGROUND, TINY = "repeats", "heading", "rule or border", "background", "very small"
QR_CODE, DIAGRAM = "QR code", "lines or shapes"
"""The reasons for leaving one out."""


def too_large(width: int, height: int) -> str | None:
    if width * height <= MAX_PIXELS:
        return None
    return f"is {width:,} by {height:,} pixels, over the limit of {MAX_PIXELS // 10**6} million"
