"""Reads the sheets that a user brings to an audit: corrections, codings, a cast list and word lists."""

from collections.abc import Sequence
from pathlib import Path

from evenhand import measures, review
from evenhand.schema.corrections import Correction
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import PathLike, as_path
from evenhand.schema.settings import Settings

_LARGEST_LEXICON_BYTES = 5_000_000


def read_corrections(path: Path) -> list[tuple[int, Correction]]:
    """Or the codings of a filled-in coding sheet."""
    from evenhand import reading

    tables = reading.read_tables(path, expect=(*review.CORRECTION_HEADERS, *review.CODING_HEADERS))
    if sheets := [table for table in tables if set(review.CODING_HEADERS) <= set(table.columns)]:
        if problems := [problem for table in sheets for problem in table.problems]:
            raise EvenhandError(f"{path}: {problems[0]}")
        rows = ((row.number, row.cells) for table in sheets for row in table.rows)
        return review.parse_coding_sheet(rows, str(path))
    return review.parse_corrections(read_sheet(path, review.CORRECTION_HEADERS), str(path))


def read_either(path: Path) -> list[tuple[int, Correction]]:
    """Corrections or a cast list, whichever the header says."""
    from evenhand import reading

    tables = reading.read_tables(path, expect=(*review.CORRECTION_HEADERS, *review.CAST_HEADERS))
    is_cast = any(table.find("name") and not table.find("action") for table in tables)
    return read_rows(None, path) if is_cast else read_corrections(path)


def read_rows(
    corrections: PathLike | None, cast: PathLike | None, earlier: Sequence[tuple[int, Correction]] = ()
) -> list[tuple[int, Correction]]:
    """A cast list goes first, so that other rows can refine it, and takes the place of any earlier one."""
    rows = list(earlier) if corrections is None else read_corrections(as_path(corrections))
    if cast is None:
        return rows
    listed = review.parse_cast(read_sheet(as_path(cast), review.CAST_HEADERS), str(cast))
    return [*listed, *(row for row in rows if row[1].action != "cast")]


def word_lists(settings: Settings) -> tuple[measures.Lexicon, measures.Scheme]:
    return read_lexicon(settings.agency_lexicon), read_scheme(settings.categories)


def read_scheme(file: str | None) -> measures.Scheme:
    """Our categories of activities and traits, after a user's rules if there are any."""
    if file is None:
        return measures.own_scheme()
    _check_size(Path(file), "category, verbs and objects")
    return measures.parse_scheme(read_sheet(Path(file), measures.CATEGORY_HEADERS), file)


def read_lexicon(file: str | None) -> measures.Lexicon:
    """A user's verbs of high and low agency, or else ours."""
    if file is None:
        return measures.own_lexicon()
    _check_size(Path(file), "verb and agency (high, low or neutral)")
    return measures.parse_lexicon(read_sheet(Path(file), measures.LEXICON_HEADERS), file)


def _check_size(path: Path, columns: str) -> None:
    if path.is_file() and path.stat().st_size > _LARGEST_LEXICON_BYTES:
        raise EvenhandError(
            f"{path} is over {_LARGEST_LEXICON_BYTES // 10**6} MB, too large for a list of verbs. "
            f"Give a CSV file with the columns {columns}."
        )


def read_sheet(path: Path, headers: tuple[str, ...]) -> list[tuple[int, dict[str, str]]]:
    """The numbered rows of the one table in the file that has these columns."""
    from evenhand import reading

    found = [
        table for table in reading.read_tables(path, expect=headers) if set(headers) <= set(table.columns)
    ]
    if len(found) != 1:
        problem = f"{len(found)} sheets have" if found else "no header row has"
        raise EvenhandError(
            f"{path}: {problem} the columns {', '.join(headers)}. Save one sheet that has them."
        )
    if found[0].problems:
        raise EvenhandError(f"{path}: {found[0].problems[0]}")
    return [(row.number, row.cells) for row in found[0].rows]
