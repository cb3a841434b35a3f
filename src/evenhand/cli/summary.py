"""What the terminal says once an audit is written."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from evenhand.cli.console import say, warn
from evenhand.english.plurals import plural
from evenhand.schema.audit import Results
from evenhand.schema.chunks import streamed
from evenhand.schema.corrections import Change, Correction
from evenhand.schema.documents import OPTIONAL_PARTS, LeftOut
from evenhand.schema.findings import Finding

_MOST_LINES = 12


def show_audit(results: Results) -> None:
    corpus = results.corpus[0]
    say(f"Read {plural(corpus.documents, 'document')}, {plural(corpus.words, 'word')}.")
    left_out: Counter[str] = Counter()
    for part in results.left_out:
        left_out[_how_to_include(part)] += part.words
    for line in _first([f"Left out {plural(words, 'word')}: {what}." for what, words in left_out.items()]):
        say(line)
    for line in _first([f"skipped {item.source}: {item.reason}" for item in results.skipped]):
        warn(line)

    whole = [finding for finding in results.findings if finding.group is None and finding.term is None]
    counts = next((finding.counts for finding in whole if finding.measure == "distribution"), {})
    if not any(counts.values()):
        say("No people were found, so there is nothing to measure.")
    else:
        say(f"Mentions: {', '.join(f'{count:,} {gender}' for gender, count in counts.items())}.")
        for finding in whole:
            if finding.leans:
                say(f"  {finding.title}: {finding.summary}")
        rest = Counter(finding.verdict for finding in whole if not finding.leans)
        for verdict, number in rest.items():
            say(f"  {plural(number, 'measure')}: {verdict}.")
    flagged = Counter(streamed(results.flags.select("rule"))["rule"])
    rules = ", ".join(f"{number:,} {rule}" for rule, number in flagged.most_common())
    say(f"Flags: {rules or 'none'}.")


def show_corrections(results: Results, earlier: Sequence[Correction]) -> None:
    """`earlier` holds the corrections that the folder had before this run."""
    outcomes = results.corrections.outcomes if results.corrections else []
    if undone := set(earlier) - {outcome.correction for outcome in outcomes}:
        warn(
            f"warning: {plural(len(undone), 'earlier correction')} of this folder no longer in force, "
            "because --corrections did not name a file that has them."
        )
    if not results.corrections:
        return
    applied = [f"  row {outcome.row}: {outcome.message}" for outcome in outcomes if outcome.matched]
    say(f"Applied {len(applied):,} of {plural(len(outcomes), 'correction')}.")
    for line in _first(applied):
        say(line)
    for outcome in outcomes:
        if not outcome.matched:
            warn(f"warning: row {outcome.row} was not applied: {outcome.message}.")

    changes = sorted(results.corrections.changes, key=_is_headline, reverse=True)
    listed = [change for change in changes if _is_headline(change) or not _keeps_its_verdict(change)]
    say(f"Against the original labels, {plural(len(changes), 'finding')} changed. The report lists them.")
    for line in _first([f"  {_describe(change)}" for change in listed]):
        say(line)


def show_report(folder: Path) -> None:
    say(f"Report: {folder / 'report.html'}")


def _how_to_include(part: LeftOut) -> str:
    if part.kind == "column":
        return f"the column {part.heading} (--text-column names the columns to read)"
    return f"{part.kind} (--include {part.kind} reads it)" if part.kind in OPTIONAL_PARTS else part.kind


def _first(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    return (
        [*lines[:_MOST_LINES], f"  and {more:,} more, listed in the report and audit.json"]
        if more > 1
        else lines
    )


def _subject(change: Change) -> Finding:
    finding = change.after or change.before
    assert finding is not None
    return finding


def _is_headline(change: Change) -> bool:
    finding = _subject(change)
    return finding.group is None and finding.measure in ("distribution", "distinct-people")


def _verdicts(change: Change) -> tuple[str, str]:
    before, after = (side.verdict if side else "too few to tell" for side in (change.before, change.after))
    return before, after


def _keeps_its_verdict(change: Change) -> bool:
    return len(set(_verdicts(change))) == 1


def _describe(change: Change) -> str:
    finding = _subject(change)
    old, new = (side.counts if side else {} for side in (change.before, change.after))
    parts = [
        f"{key.replace(':', ' ')} {old.get(key, 0):,} -> {new.get(key, 0):,}"
        for key in old | new
        if old.get(key, 0) != new.get(key, 0)
    ]
    if not _keeps_its_verdict(change):
        verdicts = "was “{}”, now “{}”".format(*_verdicts(change))
        parts = [verdicts, *parts] if _is_headline(change) else [verdicts]
    about = finding.term or finding.group
    return f"{finding.measure}{f' ({about})' if about else ''}: {', '.join(parts)}"
