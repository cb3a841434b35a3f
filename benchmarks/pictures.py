"""Measures the finding of pictures. docs/pictures.md has the figures.

python benchmarks/pictures.py pages FILE... [--seed 1] [--skip 0] [--size 40] -o DIR
    Draws random pages of PDFs with their regions, to be judged by eye: red is offered, blue left out.
python benchmarks/pictures.py time FILE...
    The processor time of auditing each file, with and without pictures, once the models are loaded.
python benchmarks/pictures.py looks FILE...
    How far a picture's look moves when it is saved again or partly redrawn, and how near others come.
"""

import argparse
import io
import random
import time
from itertools import combinations
from pathlib import Path

import pypdfium2
from PIL import Image, ImageDraw

import evenhand
from evenhand import reading
from evenhand.schema.documents import Document
from evenhand.schema.pictures import ALIKE_BITS, bits_apart
from evenhand.schema.settings import Settings
from evenhand.storage.images import look_of

TILE, ACROSS, DOWN = (390, 495), 5, 2


def pictures_of(file):
    results = reading.reader([file], Settings(ocr="never", include=("other-languages",))).read()
    return [picture for it in results if isinstance(it, Document) for picture in it.pictures]


def pages(arguments):
    every = [(file, at) for file in sorted(arguments.files) for at in range(len(pypdfium2.PdfDocument(file)))]
    random.Random(arguments.seed).shuffle(every)
    chosen = every[arguments.skip :][: arguments.size]
    found = {file: pictures_of(file) for file in dict(chosen)}
    arguments.output.mkdir(parents=True, exist_ok=True)
    for number, (file, at) in enumerate(chosen):
        page = pypdfium2.PdfDocument(file)[at]
        image = page.render(min(side / own for side, own in zip(TILE, page.get_size(), strict=True))).to_pil()
        own = [it for it in found[file] if it.position == at + 1]
        pen, offered = ImageDraw.Draw(image), sum(not it.left_out for it in own)
        for it in own:
            colour, width = ("blue", 1) if it.left_out else ("red", 3)
            pen.rectangle(it.box.scaled(*image.size), outline=colour, width=width)
        pen.text((2, 2), f"{number}: {offered}", "black", font_size=18, stroke_width=2, stroke_fill="white")
        print(number, file.name, at + 1, offered)
        sheet_number, place = divmod(number, ACROSS * DOWN)
        if not place:
            sheet = Image.new("RGB", (ACROSS * TILE[0], DOWN * TILE[1]), "grey")
        sheet.paste(image, (place % ACROSS * TILE[0], place // ACROSS * TILE[1]))
        sheet.save(arguments.output / f"{sheet_number}.png")


def seconds(file, pictures):
    start = time.process_time()
    evenhand.audit(file, pictures=pictures, workers=1)
    return time.process_time() - start


def timing(arguments):
    print(f"Loading the models, and a first audit: {seconds(arguments.files[0], True):.1f} s")
    totals = [0, 0]
    for file in arguments.files:
        times = seconds(file, False), seconds(file, True)
        totals = [*map(sum, zip(totals, times, strict=True))]
        print(f"{file.name}: {times[0]:.2f} s, with pictures {times[1] / times[0] - 1:+.0%}")
    print(f"All: {totals[0]:.1f} s, with pictures {totals[1] / totals[0] - 1:+.0%}")


def saved_again(image):
    image.resize((image.width * 2 // 3, image.height * 2 // 3)).save(data := io.BytesIO(), "JPEG", quality=50)
    return Image.open(data)


def redrawn(image, other, share):
    """With a patch of another picture, as when one figure is replaced."""
    size = round(image.width * share**0.5), round(image.height * share**0.5)
    changed = image.copy()
    changed.paste(other.resize(size), (image.width // 4, image.height // 4))
    return changed


def looks(arguments):
    found = {
        it.look: it
        for file in arguments.files
        for it in pictures_of(file)
        if it.thumbnail and not it.left_out
    }
    images = [Image.open(io.BytesIO(it.thumbnail)) for it in found.values()]
    changes = {
        "Saved smaller and coarser": lambda image, _: saved_again(image),
        "A tenth redrawn": lambda image, other: redrawn(image, other, 0.1),
        "A fiftieth redrawn": lambda image, other: redrawn(image, other, 0.02),
    }
    for name, change in changes.items():
        pairs = zip(found, images, images[1:] + images[:1], strict=True)
        alike = sum(
            bits_apart(look, look_of(change(image, other))) <= ALIKE_BITS for look, image, other in pairs
        )
        print(f"{name}: {alike} of {len(found)} carry over")
    near = [bits_apart(*pair) <= ALIKE_BITS for pair in combinations(found, 2)]
    print(f"Pairs of pictures that are alike: {sum(near)} of {len(near):,}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=["pages", "time", "looks"])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--skip", type=int, default=0)
    parser.add_argument("--size", type=int, default=40)
    parser.add_argument("-o", "--output", type=Path, default=Path("pages"))
    arguments = parser.parse_args()
    {"pages": pages, "time": timing, "looks": looks}[arguments.task](arguments)
