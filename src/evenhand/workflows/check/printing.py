"""Writes the outcome of a check as text, JSON or SARIF."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from evenhand.workflows.check.diagnostics import Diagnostic, Outcome, Region
from evenhand.workflows.check.sarif import sarif


def as_row(diagnostic: Diagnostic) -> dict[str, Any]:
    region = diagnostic.region._asdict() if diagnostic.region else dict.fromkeys(Region._fields)
    return {
        "source": diagnostic.source,
        **region,
        "place": diagnostic.place,
        **asdict(diagnostic.flag),
        "replaces": diagnostic.replaces,
        "sentence": diagnostic.sentence,
    }


def _line(diagnostic: Diagnostic) -> str:
    flag, region = diagnostic.flag, diagnostic.region
    where = [diagnostic.source, *(map(str, region[:2]) if region else filter(None, [diagnostic.place]))]
    advice = f' Write "{flag.suggestion}"' if flag.suggestion is not None else ""
    if advice:
        advice += "." if diagnostic.replaces == flag.text else f' for "{diagnostic.replaces}".'
    # With no line to go to, the sentence is what an editor searches for.
    context = "" if region else f" In: {diagnostic.sentence}"
    rule = flag.rule + (" (note)" if flag.level == "note" else "")
    return " ".join(f"{':'.join(where)}: {rule} {flag.message}{advice}{context}".splitlines())


FORMATS: dict[str, Callable[[Outcome], str]] = {
    "text": lambda outcome: "\n".join(map(_line, outcome.diagnostics)),
    "json": lambda outcome: json.dumps([as_row(each) for each in outcome.diagnostics], indent=2),
    "sarif": lambda outcome: json.dumps(sarif(outcome), indent=2),
}
