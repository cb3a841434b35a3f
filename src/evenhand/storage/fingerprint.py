"""Names a version of some work by all that it rests on, found by following its imports."""

import ast
import hashlib
import sys
from collections.abc import Iterator
from functools import cache
from importlib.metadata import PackageNotFoundError, packages_distributions, version
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
_distributions = cache(packages_distributions)


@cache
def fingerprint(module: str, *, with_data: bool = False) -> str:
    """Changes with the module, with any of ours that it leads to, and with any library that those import.

    `with_data` adds the word lists and the models.
    """
    files, libraries = _dependencies(module)
    if with_data:
        files |= {path for path in (PACKAGE / "data").rglob("[!.]*") if path.is_file()}
    digest = hashlib.sha256(repr([(name, _version(name)) for name in sorted(libraries)]).encode())
    for path in sorted(files, key=Path.as_posix):
        # A checkout on Windows has other line endings, and may serve on the same cluster.
        digest.update(path.read_bytes().replace(b"\r", b""))
    return digest.hexdigest()


def _dependencies(module: str) -> tuple[set[Path], set[str]]:
    files: set[Path] = set()
    libraries: set[str] = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if (top := name.partition(".")[0]) != PACKAGE.name:
            libraries.add(top)
        elif (file := _file(name)) not in files:
            files.add(file)
            waiting += _imports(file)
    return files, libraries - sys.stdlib_module_names


def _file(name: str) -> Path:
    """That of the module, or of the one that holds this name."""
    path = PACKAGE.parent.joinpath(*name.split("."))
    found = (file for file in (path / "__init__.py", path.with_suffix(".py")) if _is_spelt_so(file))
    return next(found, None) or _file(name.rpartition(".")[0])


def _is_spelt_so(file: Path) -> bool:
    """Some disks would take the class `Rule` for the module rule.py."""
    return str(file.relative_to(PACKAGE.parent)).islower() and file.is_file()


def _imports(file: Path) -> Iterator[str]:
    """Those inside functions too."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            parent = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (parent + alias.name for alias in node.names)


def _version(library: str) -> str:
    try:
        return version(library)
    except PackageNotFoundError:  # installed under another name, or not at all
        return " ".join(sorted(set(map(version, _distributions().get(library, [])))))
