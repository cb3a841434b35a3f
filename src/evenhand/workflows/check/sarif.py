"""The outcome of a check in SARIF 2.1.0, which code hosts and editors read."""

import os
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from evenhand.rules import RULES
from evenhand.workflows.check.diagnostics import Diagnostic, Outcome, Region

Json = dict[str, Any]


def sarif(outcome: Outcome) -> Json:
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "defaultConfiguration": {"enabled": rule.default, "level": rule.level},
        }
        for rule in RULES
    ]
    failures = [
        {"level": "error", "message": _message(f"{skipped.source}: {skipped.reason}")}
        for skipped in outcome.unread
    ]
    run = {
        "tool": {"driver": {"name": "evenhand", "version": version("evenhand"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": failures}],
        "results": [_result(diagnostic) for diagnostic in outcome.diagnostics],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _result(diagnostic: Diagnostic) -> Json:
    flag = diagnostic.flag
    artifact = {"uri": _uri(diagnostic.source)}
    location: Json = {"physicalLocation": {"artifactLocation": artifact}}
    if diagnostic.region:
        location["physicalLocation"]["region"] = _region(diagnostic.region) | {"snippet": {"text": flag.text}}
    elif diagnostic.place:
        location["logicalLocations"] = [{"name": diagnostic.place}]
        # Code hosts show a result only if it has a line, and they do not show logical locations.
        location["physicalLocation"]["region"] = {"startLine": 1}
    place = f" ({diagnostic.place})" if diagnostic.place else ""
    advice = "" if flag.suggestion is None else f'Write "{flag.suggestion}" for "{diagnostic.replaces}".'
    result: Json = {
        "ruleId": flag.rule,
        "ruleIndex": [rule.name for rule in RULES].index(flag.rule),
        "level": "note" if flag.quoted else flag.level,
        "message": _message(f"{flag.message} {advice}".strip() + place),
        "locations": [location],
        "properties": {"sentence": diagnostic.sentence, "quoted": flag.quoted},
    }
    if diagnostic.fix_region:
        replacement = {
            "deletedRegion": _region(diagnostic.fix_region),
            "insertedContent": {"text": flag.suggestion},
        }
        change = {"artifactLocation": artifact, "replacements": [replacement]}
        result["fixes"] = [{"description": _message(advice), "artifactChanges": [change]}]
    return result


def _message(text: str) -> Json:
    """In a message, braces mark a placeholder and "[text](address)" a link. The user's words are neither."""
    text = " ".join(text.split()).replace("{", "{{").replace("}", "}}")
    return {"text": re.sub(r"[][\\]", r"\\\g<0>", text) if "](" in text else text}


def _region(region: Region) -> Json:
    return dict(zip(("startLine", "startColumn", "endLine", "endColumn"), region, strict=True))


def _uri(source: str) -> str:
    """Relative where it can be, since code hosts match results to files by their path in the repository."""
    path = Path(source)
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
