"""Looks at the images that a file links to: in itself, in its package or beside it, and never elsewhere."""

import io
import posixpath
import re
import warnings
from base64 import b64decode
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from evenhand.reading import pictures
from evenhand.reading.compose import Result
from evenhand.reading.files import File, on_disk
from evenhand.reading.package import Package, resolve
from evenhand.reading.source import Unreadable, check_memory
from evenhand.schema.documents import Document, Skipped
from evenhand.schema.pictures import Box, FoundPicture
from evenhand.schema.settings import Settings

Load = Callable[[Document, str], bytes | None]
"""Gives the image that a link in a document points to, or None if it is not at hand."""

_ELSEWHERE = re.compile(r"[a-z][a-z\d+.-]*:|//", re.IGNORECASE)
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF")
"""Pillow hands some others to outside programs."""
_SVG = re.compile(rb"<svg[\s>]")
_MOST_SVG_BYTES = 500_000
_LEAST_PIXELS, _ICON_PIXELS, _LONGEST_STRIP = 40, 200, 7


def member(base: str, link: str) -> str:
    """What a link in the member `base` is called in its package. One that leads elsewhere stays as it is."""
    return link if _ELSEWHERE.match(link) else resolve(base, link)


def in_package(package: Package) -> Load:
    return lambda _, name: package.read(name, pictures.MAX_IMAGE_BYTES) if name in package else None


class Beside:
    """Loads from the files that were given together, or from a page's own folder and those under it."""

    def __init__(self, files: Sequence[File], is_package: bool) -> None:
        self._files, self._is_package = files, is_package

    def __call__(self, document: Document, link: str) -> bytes | None:
        link = link.partition("?")[0]
        file = self._by_path.get(resolve(Path(document.source).as_posix(), link))
        if file is None and self._is_package:
            # Platforms start a link with a word of their own, such as $IMS-CC-FILEBASE$.
            named = self._by_name[posixpath.basename(unquote(link))]
            file = named[0] if len(named) == 1 else None
        file = file or _under(Path(document.source), unquote(link))
        return file.load(pictures.MAX_IMAGE_BYTES) if file else None

    @cached_property
    def _by_path(self) -> dict[str, File]:
        return {posixpath.normpath(Path(file.path).as_posix()).lstrip("/"): file for file in self._files}

    @cached_property
    def _by_name(self) -> defaultdict[str, list[File]]:
        files = defaultdict(list)
        for path, file in self._by_path.items():
            files[posixpath.basename(path)].append(file)
        return files


def _under(page: Path, link: str) -> File | None:
    """A page from a stranger must not put the user's own photographs into a report."""
    try:
        path = (page.parent / link).resolve()
        is_under = page.is_file() and path.is_relative_to(page.parent.resolve()) and path.is_file()
    except (OSError, ValueError, RuntimeError):
        return None
    return on_disk(path, link) if is_under else None


def with_images(results: Iterable[Result], load: Load, settings: Settings) -> Iterator[Result]:
    for result in results:
        if not isinstance(result, Document) or not any(picture.link for picture in result.pictures):
            yield result
        elif settings.pictures:
            yield from _looked_at(result, load)
        else:
            yield replace(result, pictures=())


def _looked_at(document: Document, load: Load) -> Iterator[Result]:
    uses = Counter((picture.link, picture.crop) for picture in document.pictures)
    seen = {shown: _image(document, *shown, load, count) for shown, count in uses.items()}
    found = (
        replace(
            seen[it.link, it.crop],
            caption=it.caption,
            page=it.page,
            start=it.start,
            left_out=it.left_out or seen[it.link, it.crop].left_out,
        )
        for it in document.pictures
    )
    yield replace(document, pictures=tuple(found))
    for (link, _), image in seen.items():
        if image.problem and "over the limit" in image.problem:
            name = "" if link.startswith("data:") else f", {posixpath.basename(link)},"
            yield Skipped(document.source, f"has an image{name} that {image.problem}; save it smaller")


def _image(document: Document, link: str, crop: Box | None, load: Load, uses: int) -> FoundPicture:
    from evenhand.storage.images import look_of_bytes

    data = None
    try:
        if link.startswith("data:"):
            data = _inline(link)
        elif _ELSEWHERE.match(link):
            raise Unreadable("is only linked to, and nothing is fetched")
        elif (data := load(document, link)) is None:
            raise Unreadable("is not among the files given")
        if _SVG.search(data[:2_000]) and len(data) <= _MOST_SVG_BYTES:
            left_out = pictures.REPEATED if uses >= pictures.FEWEST_REPEATS else None
            return FoundPicture(look=look_of_bytes(data), thumbnail=data, left_out=left_out)
        return _decoded(data, crop, uses)
    except Unreadable as error:
        return FoundPicture(
            look=look_of_bytes(data or link.encode(errors="replace")),
            problem=str(error).partition(";")[0],
            left_out=pictures.REPEATED if uses >= pictures.FEWEST_REPEATS else None,
        )


def _inline(link: str) -> bytes:
    kind, _, content = link.partition(",")
    if len(content) * 3 // 4 > pictures.MAX_IMAGE_BYTES:
        raise Unreadable(f"is over the limit of {pictures.MAX_IMAGE_BYTES // 10**6} MB")
    try:
        return b64decode(unquote(content) + "==") if kind.endswith("base64") else unquote_to_bytes(content)
    except ValueError:
        raise Unreadable("is damaged") from None


def _decoded(data: bytes, crop: Box | None, uses: int) -> FoundPicture:
    from PIL import Image, ImageOps

    from evenhand.storage import images

    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)  # reads the header alone
            size = image.size
            if problem := pictures.too_large(*size):
                raise Unreadable(problem)
            if crop is None:
                image.draft("RGB", (images.THUMBNAIL_PIXELS // 2,) * 2)
            image = ImageOps.exif_transpose(image)
            if crop:
                image = images.cut_out(image, crop.scaled(*image.size))
                size = image.size
            if image.has_transparency_data:
                paper = Image.new("RGBA", image.size, "white")
                image = Image.alpha_composite(paper, image.convert("RGBA"))
            image = image.convert("RGB")
    except Image.DecompressionBombError:
        raise Unreadable(f"is over the limit of {pictures.MAX_PIXELS // 10**6} million pixels") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        check_memory(error)
        raise Unreadable("is damaged, or in a format that cannot be shown, such as EMF") from None
    darkest, lightest = image.reduce(1 + min(image.size) // 100).convert("L").getextrema()
    reasons = {
        pictures.RULE: max(size) > _LONGEST_STRIP * min(size),
        pictures.TINY: min(size) < _LEAST_PIXELS,
        pictures.REPEATED: uses >= pictures.FEWEST_REPEATS and min(size) <= _ICON_PIXELS,
        pictures.BACKGROUND: lightest == darkest,
    }
    left_out = next((reason for reason, holds in reasons.items() if holds), None)
    return FoundPicture(look=images.look_of(image), thumbnail=images.packed(image), left_out=left_out)
