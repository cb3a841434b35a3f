"""Puts a finding in plain words, once, for the report, the terminal and audit.json alike."""

from dataclasses import replace

from evenhand.schema.comparison import Difference
from evenhand.schema.findings import Finding, Wording


def put_in_words(finding: Finding, wording: Wording) -> Finding:
    def filled(text: str) -> str:
        return text.replace("{term}", finding.term or "")

    summaries = {
        "leans male": wording.male,
        "leans female": wording.female,
        "no clear difference": "The difference between women and men is within what chance could give.",
        "too few to tell": "There is too little to go on to tell a pattern from chance.",
    }
    labels = {category: filled(label) for category, label in wording.labels.items()}
    notes = [finding.note]
    if finding.confidence > Finding.confidence:
        notes.append("Alone this would stand out, but among so many comparisons it could be chance.")
    return replace(
        finding,
        title=filled(wording.title),
        unit=wording.unit,
        labels=labels,
        summary=filled(summaries[finding.verdict]),
        detail=_detail(finding, wording.unit, labels),
        note=" ".join(filter(None, notes)),
        advice=filled(wording.advice) if finding.leans else "",
    )


def change_in_words(item: Difference) -> str:
    """For a clear change, whose findings both have counts for both genders."""
    before, after = item.before, item.after
    if item.scale == "difference of means":
        return f"Male minus female mean went from {before.difference:.3g} to {after.difference:.3g}."
    female, male = (
        f"from {percent(before.shares[gender])} to {percent(after.shares[gender])}"
        for gender in ("female", "male")
    )
    if not before.labels:
        return f"The female share of {before.unit} went {female}."
    feature = next(iter(before.labels.values()))
    return f"The share of {before.unit} that are {feature} went {female} for women, and {male} for men."


def percent(share: float) -> str:
    """Never 0% or 100% for a share that is not."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < min(share, 1 - share) < 0.05 else f"{share:.0%}"


def _detail(finding: Finding, unit: str, labels: dict[str, str]) -> str:
    counts, shares = finding.counts, finding.shares
    if finding.means:
        means = (
            f"{mean:.3g} for {counts[gender]:,} {gender} {unit}" for gender, mean in finding.means.items()
        )
        return f"The mean is {' and '.join(means)}."
    if not shares:
        return f"There are no female or male {unit} to count."
    if not labels:
        female, male = counts.get("female", 0), counts.get("male", 0)
        return (
            f"Of the female and male {unit}, {percent(shares['female'])} are female "
            f"({female:,} of {female + male:,})."
        )
    first, second = labels
    clauses = []
    for gender, share in shares.items():
        part, rest = counts.get(f"{gender}:{first}", 0), counts.get(f"{gender}:{second}", 0)
        clauses.append(f"{percent(share)} of {_of_gender(gender, unit)} ({part:,} of {part + rest:,})")
    if len(clauses) == 1:
        missing = "male" if "female" in shares else "female"
        return (
            f"{_capitalised(clauses[0])} are {labels[first]}. "
            f"There are no {_of_gender(missing, unit)} to compare."
        )
    return f"{_capitalised(clauses[0])} are {labels[first]}, against {clauses[1]}."


def _of_gender(gender: str, unit: str) -> str:
    if unit.startswith("people"):
        return unit.replace("people", "women" if gender == "female" else "men")
    return f"{gender} {unit}"


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
