"""Telling an item bank's text from its ids, keys and metadata."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from evenhand.reading.source import Unreadable
from evenhand.reading.tables.table import Table
from evenhand.schema.documents import Role, field_name

_OF = r"(item|question|problem|reading|full|main|shared)?"
_WORDING = r"(text|body|content|wording|html)?\d?"
_LABEL = r"([a-h]|\d{1,2})"
# Matched against names without their underscores, in the order in which an examinee reads an item.
_ROLES = {
    "passage": re.compile(rf"{_OF}(passage|stimulus|context|scenario|story|article|vignette){_WORDING}"),
    "text": re.compile(r"(full|main|raw|document)?(text|body|content|paragraph|sentence)s?\d?"),
    "stem": re.compile(rf"{_OF}(stem|prompt|wordproblem|problem|item|exercise|task){_WORDING}"),
    "question": re.compile(rf"{_OF}(question|leadin){_WORDING}"),
    "option": re.compile(
        rf"{_OF}(answer|response)?(option|opt|choice|distract[oe]r|alternative|foil)s?{_LABEL}?(text)?"
        rf"|(wrong|incorrect)answers?{_LABEL}?|(answer|response)s?{_LABEL}(?<!answers)"
        r"|statement\d+|[a-h]"
    ),
    "feedback": re.compile(
        rf"(general|correct|incorrect|wrong|right|item|question|answers?|options?|choices?|key|worked)*"
        r"(distract[oe]rs?)?"
        rf"{_LABEL}?(rationale|explanation|solution|feedback|hint|justification|reason|why)s?"
        rf"(for|if|when)?(correct|incorrect|wrong|right|answer|option|choice|distract[oe]r)*{_LABEL}?{_WORDING}"
    ),
}
_IDS = ("id", "item_id", "question_id", "document_id", "doc_id", "qid", "uid", "uuid", "identifier")
_LOOSE_IDS = ("item_code", "item_number", "item_no", "item", "question_number", "question_no", "document")
_KEY = re.compile(r"(correct|right)?(answer|option|choice|response)?s?(key|text)?")
_ABOUT_AN_ITEM = re.compile(r"(comment|note|title|source)s?")
_INSTRUCTION = re.compile(r"_(max|maximum|up_to|optional|required|english|in_english|en)(_.*)?$")
"""As in "Answer 1 - max 75 characters"."""
_NOTES = re.compile(
    r"(?i)\b(notes?|read.?me|instructions?|about|info\w*|help|legend|keys?|codes?|cover|metadata)\b"
)
_PLURAL = re.compile(r"s(_text)?$")
_SEVERAL = re.compile(r"""[\n|;]|["'], ?["']|\s\(?[Bb][.)]\s|</li>""")
_COMMON = frozenset(("grade", "subject", "answer", "key", "level", "topic"))


@dataclass(frozen=True)
class Layout:
    text: tuple[str, ...]
    id: str | None
    roles: dict[str, Role]
    """Of the text columns that hold a passage, which several items may share, an option or feedback."""
    option_lists: frozenset[str]
    """The columns that hold all of an item's options in one cell."""

    def is_asked(self, name: str) -> bool:
        return name in self.text and self.roles.get(name) in (None, "passage")


def is_item_column(name: str) -> bool:
    """Single letters are left out, since an answer key in the data looks just like them."""
    return len(name) > 1 and (_role(name) is not None or name in _IDS or name in _COMMON)


def named_text_columns(table: Table, chosen: Sequence[str]) -> list[str]:
    """The columns that the user chose, or else those whose names leave no doubt."""
    if chosen:
        return list(dict.fromkeys(column for name in chosen if (column := table.find(name))))
    by_role = {role: [name for name in table.columns if _role(name) == role] for role in _ROLES}
    options = by_role.pop("option")
    del by_role["feedback"]
    if not options and (answers := table.find("answers", "responses")) and _lists_options(table, answers):
        options = [answers]
    if "text" in by_role["text"] and table.words["text"].total:
        by_role["text"] = ["text"]
    # "Item" and "Passage" often head a column of codes.
    main = [
        name for names in by_role.values() for name in names if name == "text" or table.words[name].most >= 3
    ]
    if len([name for name in main if _role(name) == "text"]) > 1:
        return []
    if len([name for name in options if len(name) == 1]) == 1:
        options = [name for name in options if len(name) > 1]
    if options and all(re.search("distract|wrong|incorrect|foil", name) for name in options):
        # With only the wrong options listed, the key is the remaining option, unless it is a letter.
        keys = [name for name in table.columns if _KEY.fullmatch(name.replace("_", ""))]
        options = [name for name in keys if any(len(row.cells[name]) > 1 for row in table.rows)][:1] + options
    return main + sorted(options, key=_option_order) + _feedback_columns(table) if main else []


def _feedback_columns(table: Table) -> list[str]:
    """A "solution" that is never more than a word is the key."""
    fewest = {name: 2 if "solution" in name else 1 for name in table.columns if _role(name) == "feedback"}
    return [name for name, words in fewest.items() if table.words[name].most >= words]


def sole_prose_column(table: Table) -> list[str]:
    """With no telling names, only a single column of sentences leaves no doubt."""
    prose = [name for name in prose_columns(table) if not _is_about_an_item(name)]
    options = [name for name in table.columns if _role(name) == "option"]
    stems = [name for name in prose if name not in options]
    if len(stems) == 1 and len(options) > 1:
        return stems + options + _feedback_columns(table)
    if len(prose) == 1:
        return prose + _feedback_columns(table)
    if prose:
        raise Unreadable(
            f"has text in several columns ({', '.join(prose[:8])}); name each one to audit, "
            f"as in --text-column {prose[0]}"
        )
    raise Unreadable(
        f"has no column that is plainly text; name it with --text-column (it has {list_columns(table)})"
    )


def columns_of_another_sheet(table: Table) -> list[str]:
    """Beside a sheet of items, one with an unusual header holds items too, unless it says it is notes."""
    if _NOTES.search(f"{table.name} {table.columns[0].replace('_', ' ')}"):
        return []
    try:
        return sole_prose_column(table)
    except Unreadable:
        return []


def layout_of(table: Table, text: Sequence[str], id_column: str | None = None) -> Layout:
    identifier = table.find(*filter(None, [id_column]), *_IDS) or table.find(
        *(name for name in _LOOSE_IDS if field_name(name) not in text)
    )
    asks = any(_role(name) in ("stem", "question") for name in text)
    passages = {name for name in text if _role(name) == "passage" or (asks and _role(name) == "text")}
    passages |= {name for name in text[:-1] if _role(name) is None and table.words[name].mean > 40}
    roles: dict[str, Role] = dict.fromkeys(passages, "passage")
    for name in text:
        is_key = name != text[0] and _role(name) is None and _KEY.fullmatch(name.replace("_", ""))
        if _role(name) == "option" or is_key:
            roles[name] = "option"
        elif _role(name) == "feedback":
            roles[name] = "feedback"
    if all(roles.get(name) in ("passage", "feedback") for name in text):
        roles = {name: role for name, role in roles.items() if role == "feedback" and len(text) > 1}
    ordered = sorted(text, key=lambda name: roles.get(name) != "passage")
    lists = frozenset(
        name for name, role in roles.items() if role == "option" and _lists_options(table, name)
    )
    return Layout(tuple(ordered), None if identifier in text else identifier, roles, lists)


def _lists_options(table: Table, name: str) -> bool:
    cells = (row.cells[name] for row in islice(table.rows, 200))
    return bool(_PLURAL.search(name)) and any(map(_SEVERAL.search, cells))


def prose_columns(table: Table) -> list[str]:
    return [name for name in table.columns if table.words[name].mean >= 4]


def list_columns(table: Table) -> str:
    return ", ".join(table.columns[:12]) + (", ..." if len(table.columns) > 12 else "")


def _role(name: str) -> str | None:
    joined = _INSTRUCTION.sub("", name).replace("_", "")
    return next((role for role, pattern in _ROLES.items() if pattern.fullmatch(joined)), None)


def _is_about_an_item(name: str) -> bool:
    joined = name.replace("_", "")
    return _role(name) == "feedback" or any(pattern.fullmatch(joined) for pattern in (_KEY, _ABOUT_AN_ITEM))


def _option_order(name: str) -> tuple[int, str]:
    label = re.search(r"(?:^|_)([a-h])$|(\d+)$", _INSTRUCTION.sub("", name))
    return (0, "") if label is None else (int(label[2] or 0), label[1] or "")
