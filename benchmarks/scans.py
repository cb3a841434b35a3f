"""Gendered counts in a scan of each PDF, at 200 dpi and slightly askew, against those in the PDF itself.

python benchmarks/scans.py BOOK.pdf...
"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pypdfium2
from PIL import Image

import evenhand

DOTS_AN_INCH = 200


def scan(book, path):
    chance = random.Random(0)
    pages = [
        page.render(DOTS_AN_INCH / 72, grayscale=True)
        .to_pil()
        .rotate(chance.choice((-1, 1)) * chance.uniform(0.5, 1.5), Image.BILINEAR, fillcolor=255)
        for page in pypdfium2.PdfDocument(book)
    ]
    pages[0].save(path, resolution=DOTS_AN_INCH, save_all=True, append_images=pages[1:])
    return path


def show(label, printed, scanned):
    changes = (
        f"{gender} {printed[gender]} to {scanned[gender]} "
        f"({scanned[gender] / max(printed[gender], 1) - 1:+.1%})"
        for gender in ("female", "male")
    )
    print(f"{label}:", ", ".join(changes), flush=True)


if __name__ == "__main__":
    totals = Counter(), Counter()
    for book in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch:
            copies = book, scan(book, Path(scratch, book.name))
            counts = [Counter(evenhand.audit(copy, workers=1).mentions["gender"]) for copy in copies]
        show(book.name, *counts)
        for total, found in zip(totals, counts, strict=True):
            total.update(found)
    show("All", *totals)
