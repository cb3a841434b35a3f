"""Books whose pictures are made up of shapes, each seed giving another."""

import io
import random

import pytest
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import evenhand

WIDTH, HEIGHT = 600, 800
LINES = (
    "Asha walks to the river with her brother in the morning.",
    "He carries the water home, and she lights the fire.",
    "Their mother sells beans at the market in the town.",
    "Their father mends the roof before the rain comes.",
    "The teacher reads a story to the class after lunch.",
    "The children play in the yard until the sun goes down.",
)


class Studio:
    @staticmethod
    def scene(seed, size=(400, 300)):
        chance = random.Random(seed)
        image = Image.new("RGB", (400, 300), "#cde")
        for _ in range(70):
            x, y, reach = chance.randrange(400), chance.randrange(300), chance.randrange(8, 50)
            colour = tuple(chance.randrange(256) for _ in range(3))
            ImageDraw.Draw(image).ellipse((x - reach, y - reach, x + reach, y + reach), colour, "black", 2)
        return image.resize(size)

    @classmethod
    def saved(cls, seed, kind="PNG", size=(400, 300), **options):
        cls.scene(seed, size).save(data := io.BytesIO(), kind, **options)
        return data.getvalue()

    @classmethod
    def place(cls, canvas, image, left, top, width, height):
        """`image` may be a seed. Measured from the top left corner."""
        image = cls.scene(image) if isinstance(image, int) else image
        canvas.drawImage(ImageReader(image), left, HEIGHT - top - height, width, height)

    @staticmethod
    def pdf(*pages):
        """Each page is a function that draws on it, under a line of text."""
        canvas = Canvas(data := io.BytesIO(), (WIDTH, HEIGHT))
        for number, draw in enumerate(pages):
            canvas.setFont("Helvetica", 12)
            canvas.drawString(80, HEIGHT - 120 - 7 * number, LINES[number % len(LINES)])
            draw(canvas)
            canvas.showPage()
        canvas.save()
        return data.getvalue()

    @classmethod
    def book(cls, seeds, left=100, top=250, scale=1):
        """A picture on each page, and in its corner an emblem."""

        def page(seed):
            def draw(canvas):
                cls.place(canvas, seed, left, top, 320 * scale, 240 * scale)
                cls.place(canvas, cls.scene(99, (60, 60)), 10, 730, 60, 60)

            return draw

        return cls.pdf(*map(page, seeds))


@pytest.fixture(scope="session")
def studio():
    return Studio


@pytest.fixture(scope="package")
def pictured(tmp_path_factory):
    """An audit of five pages, of which the last shows the first picture again. Tests change copies of it."""
    folder = tmp_path_factory.mktemp("pictured")
    (folder / "river.pdf").write_bytes(Studio.book([1, 2, 3, 4, 1]))
    evenhand.audit(folder / "river.pdf", output=folder / "audit", workers=1)
    return folder / "audit"
