"""Thumbnails, and the look that is worked out from one."""

import io
from functools import cache
from hashlib import blake2b
from math import isqrt
from typing import Any

import numpy
from PIL import Image

from evenhand.schema.pictures import LOOK_BITS, Box, look_of_bits

THUMBNAIL_PIXELS = 720
"""On the longer side. A face in a group is still plain at this size."""
_SAMPLES = 48


def look_of(image: Image.Image, box: Box | None = None) -> str:
    """A perceptual hash: which of the coarsest waves of light and dark are stronger than their median."""
    small = image.resize((_SAMPLES, _SAMPLES), Image.Resampling.BILINEAR, box).convert("L")
    waves = (_cosines() @ numpy.asarray(small, float) @ _cosines().T).ravel()
    # Half the waves of a symmetrical picture are nil, and noise alone must not tip those.
    is_strong = waves > numpy.median(waves) + 0.01 * numpy.abs(waves[1:]).mean()
    return look_of_bits(int.from_bytes(numpy.packbits(is_strong).tobytes()))


def look_of_bytes(data: bytes) -> str:
    """For what cannot be drawn, and so is like nothing but itself."""
    return look_of_bits(int.from_bytes(blake2b(data, digest_size=LOOK_BITS // 8).digest()))


def packed(image: Image.Image, pixels: int = THUMBNAIL_PIXELS, quality: int = 72) -> bytes:
    """As a JPEG, no larger than `pixels` either way."""
    if (scale := pixels / max(image.size)) < 1:
        size = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
        image = image.resize(size, Image.Resampling.BILINEAR, reducing_gap=1.5)
    saved = io.BytesIO()
    image.save(saved, "JPEG", quality=quality)
    return saved.getvalue()


def unpacked(thumbnail: bytes, box: Box | None = None) -> Image.Image:
    """`box` is a part to cut out, in shares of the width and height."""
    image = Image.open(io.BytesIO(thumbnail), formats=["JPEG"])
    return image if box is None else cut_out(image, box.scaled(*image.size))


def cut_out(image: Image.Image, box: Box) -> Image.Image:
    left, top, right, bottom = map(round, box)
    return image.crop((left, top, max(right, left + 1), max(bottom, top + 1)))


def media_type(thumbnail: bytes) -> str:
    """An SVG drawing is its own thumbnail."""
    return "image/jpeg" if thumbnail.startswith(b"\xff\xd8") else "image/svg+xml"


@cache
def _cosines() -> Any:
    return numpy.cos(numpy.pi / _SAMPLES * numpy.outer(range(isqrt(LOOK_BITS)), numpy.arange(_SAMPLES) + 0.5))
