"""A result in a few lines of plain text."""

from collections import Counter
from collections.abc import Iterable, Iterator

from evenhand.english.plurals import plural
from evenhand.schema.audit import Results
from evenhand.schema.chunks import streamed
from evenhand.schema.corrections import Change
from evenhand.schema.dictionary import DictionaryResults
from evenhand.schema.documents import OPTIONAL_PARTS, LeftOut, Skipped
from evenhand.schema.findings import Finding
from evenhand.schema.probe import ProbeResults
from evenhand.stats.highlights import highlights
from evenhand.stats.phrasing import caveat, in_brief

_MOST_LINES = 12
_PROBED = {
    "similarity": "Cosine similarity to woman / man words",
    "prediction": "Probability of the correct gender, woman / man",
}


def audit_lines(results: Results) -> Iterator[str]:
    corpus = results.corpus[0]
    yield f"Read {plural(corpus.documents, 'document')}, {plural(corpus.words, 'word')}."
    left_out: Counter[str] = Counter()
    for part in results.left_out:
        left_out[_how_to_include(part)] += part.words
    yield from _first(
        [
            f"Left out {plural(words, 'word')}: {what}." if words else f"Left out: {what}."
            for what, words in left_out.items()
        ]
    )
    yield from _first([f"{file.source}: {file}." for file in results.recognised])

    whole = [finding for finding in results.findings if finding.group is None and finding.term is None]
    counts = next((finding.counts for finding in whole if finding.measure == "distribution"), {})
    if not any(counts.values()):
        yield "No people were found, so there is nothing to measure."
    else:
        yield f"Mentions: {', '.join(f'{count:,} {gender}' for gender, count in counts.items())}."
        yield from _highlights(results.findings)
    if found := results.coverage.pictures:
        coded = results.coverage.coded
        advice = "" if coded == found else " The app or `evenhand pictures` lets you code them."
        yield f"Pictures: {found:,} found, {f'{coded:,}' if coded else 'none'} coded.{advice}"
    yield _flags(streamed(results.flags.select("rule"))["rule"])
    yield from _correction_lines(results)


def audit_warnings(results: Results) -> list[str]:
    outcomes = results.corrections.outcomes if results.corrections else []
    unmatched = [f"row {item.row} was not applied: {item.message}." for item in outcomes if not item.matched]
    names = _first([f"{item.name} {item.reason}." for item in results.unmatched])
    return [*skipped_warnings(results.skipped), *names, *unmatched]


def skipped_warnings(skipped: Iterable[Skipped]) -> list[str]:
    return _first([f"skipped {item.source}: {item.reason}" for item in skipped])


def dictionary_lines(results: DictionaryResults) -> Iterator[str]:
    summary = results.summary
    entries, people, names = (summary.overview[key] for key in ("entries", "person_entries", "name_entries"))
    yield (
        f"Read {summary.name}: {plural(entries, 'entry')}, {people:,} for people, {names:,} of them names."
    )
    counts = next(finding.counts for finding in summary.findings if finding.measure == "distribution")
    yield f"Kinds of people: {', '.join(f'{count:,} {gender}' for gender, count in counts.items())}."
    for finding in summary.findings:
        if finding.leans and finding.group is None:
            yield f"  {finding.title}: {finding.summary}"
    yield _flags(results.flags["rule"])


def probe_lines(results: ProbeResults) -> Iterator[str]:
    summary = results.summary
    for measure, title in _PROBED.items():
        for model in summary.models:
            found = results.findings.filter(measure=measure, model=model.label).rows(named=True)
            if rows := [row for row in found if not row["by"] and not row["word"]]:
                yield f"{title}, by {model.label}:"
            for row in rows:
                means = (
                    "-" if mean is None else f"{mean:.3f}" for mean in (row["first_mean"], row["second_mean"])
                )
                counts = f"({row['first_count']:,} / {row['second_count']:,} pairs)"
                yield (f"  {row['category'] or 'all':<12} {' / '.join(means)}  {row['verdict']} {counts}")
    if summary.masked_words != summary.maskable_words:
        masked, maskable = (sum(its.values()) for its in (summary.masked_words, summary.maskable_words))
        yield f"Predictions are for a random sample of {masked:,} of {maskable:,} gender words."


def _highlights(findings: list[Finding]) -> Iterator[str]:
    found = highlights(findings)
    for finding in found.leading:
        yield f"  {finding.statement} {caveat(finding)} {finding.note}".rstrip()
    for heading, rest in (("Also uneven", found.uneven), ("About even", found.even)):
        if rest:
            yield f"  {heading}: {'; '.join(map(in_brief, rest))}."


def _flags(rules: Iterable[str]) -> str:
    counts = ", ".join(f"{number:,} {rule}" for rule, number in Counter(rules).most_common())
    return f"Flags: {counts or 'none'}."


def _correction_lines(results: Results) -> Iterator[str]:
    if not results.corrections:
        return
    outcomes = results.corrections.outcomes
    applied = [f"  row {outcome.row}: {outcome.message}" for outcome in outcomes if outcome.matched]
    yield f"Applied {len(applied):,} of {plural(len(outcomes), 'correction')}."
    yield from _first(applied)

    changes = sorted(results.corrections.changes, key=_is_headline, reverse=True)
    listed = [change for change in changes if _is_headline(change) or not _keeps_its_verdict(change)]
    if changes:
        yield f"Against the original labels, {plural(len(changes), 'finding')} changed, as the report lists."
    yield from _first([f"  {_describe(change)}" for change in listed])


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
