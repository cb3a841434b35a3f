"""Puts a finding in plain words, once, for the report, the terminal and audit.json alike."""

from dataclasses import replace

from evenhand.english.edits import sentence_case
from evenhand.schema.comparison import Difference
from evenhand.schema.findings import OF_PICTURES, Finding, Verdict, Wording
from evenhand.schema.mentions import FEMALE_AND_MALE, OTHER_GENDER
from evenhand.stats.highlights import leader
from evenhand.stats.inference import ALPHA

CHANCE: dict[Verdict, str] = {
    "leans male": "unlikely to be chance",
    "leans female": "unlikely to be chance",
    "no clear difference": "could be chance",
    "too few to tell": "too few people to rule out chance",
}
"""Each verdict as it reads after a balance."""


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
    if finding.p_value is not None and finding.p_value < ALPHA and not finding.leans:
        notes.append("Alone this would stand out, but among so many comparisons it could be chance.")
    return replace(
        finding,
        title=filled(wording.title),
        unit=wording.unit,
        labels=labels,
        summary=filled(summaries[finding.verdict]),
        statement=_statement(finding, wording),
        detail=_detail(finding, wording.unit, labels),
        note=" ".join(filter(None, notes)),
        advice=filled(wording.advice) if finding.leans else "",
    )


def change_in_words(item: Difference) -> str:
    """What changed, and then whether chance could give it. Both findings have counts for both genders."""
    before, after = item.before, item.after
    if item.scale == "difference of means":
        return f"Male minus female mean went from {before.difference:.3g} to {after.difference:.3g}."
    female, male = (
        f"from {percent(before.shares[gender])} to {percent(after.shares[gender])}"
        for gender in FEMALE_AND_MALE
    )
    if before.labels:
        feature = next(iter(before.labels.values()))
        moved = f"The share of {before.unit} that are {feature} went {female} for women, and {male} for men"
    else:
        counts = (f"{it.counts['female']:,} female and {it.counts['male']:,} male" for it in (before, after))
        moved = f"The female share of {before.unit} went {female} ({', then '.join(counts)})"
    balances = {before.balance, after.balance}
    if len(balances) > 1 and not balances & {None, "too little"}:
        moved += f": from {before.balance} to {after.balance}"
    if item.is_clear:
        return f"{moved}."
    return f"{moved}. It rests on few enough people that chance could give it."


def percent(share: float) -> str:
    """Never 0% or 100% for a share that is not."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < min(share, 1 - share) < 0.05 else f"{share:.0%}"


def caveat(finding: Finding) -> str:
    """What follows a statement."""
    is_slight = finding.balance == "too little"
    if finding.measure in OF_PICTURES and finding.verdict == "too few to tell" and not is_slight:
        return "Too few chapters to rule out chance."
    return "Too little to call a pattern." if is_slight else f"{sentence_case(CHANCE[finding.verdict])}."


def in_brief(finding: Finding) -> str:
    """For a list: "turns to speak (60 female, 58 male)"."""
    female, male = (
        percent(finding.shares.get(gender, 0)) if finding.labels else f"{finding.counts.get(gender, 0):,}"
        for gender in FEMALE_AND_MALE
    )
    return f"{finding.title[:1].lower()}{finding.title[1:]} ({female} female, {male} male)"


def _statement(finding: Finding, wording: Wording) -> str:
    if not wording.statement or not finding.shares:
        return ""
    counts, who = finding.counts, dict(zip(FEMALE_AND_MALE, wording.who, strict=True))
    first = leader(finding)
    second = OTHER_GENDER[first]

    def said(count: str) -> str:
        return sentence_case(f"{who[first]} {wording.statement.replace('{count}', count)}")

    if finding.labels:
        having, rest = finding.labels
        parts = {gender: counts.get(f"{gender}:{having}", 0) for gender in who}
        of = {it: f"{part:,} of {part + counts.get(f'{it}:{rest}', 0):,}" for it, part in parts.items()}
        shares = {gender: percent(finding.shares.get(gender, 0)) for gender in who}
        return f"{said(of[first])} ({shares[first]}), and {who[second]} in {of[second]} ({shares[second]})."
    more, fewer = counts.get(first, 0), counts.get(second, 0)
    sentence = said(f"{more:,} of the {more + fewer:,}" if fewer or more < 3 else f"all {more:,}")
    if finding.balance == "about even":
        sentence += f", and {who[second]} {fewer:,}"
    others = {"non-binary": counts.get("nonbinary"), "of unknown gender": counts.get("unknown")}
    besides = " and ".join(f"{count:,} {name}" for name, count in others.items() if count)
    return f"{sentence} (not counting {besides})." if besides else f"{sentence}."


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
            f"{sentence_case(clauses[0])} are {labels[first]}. "
            f"There are no {_of_gender(missing, unit)} to compare."
        )
    return f"{sentence_case(clauses[0])} are {labels[first]}, against {clauses[1]}."


def _of_gender(gender: str, unit: str) -> str:
    if unit.startswith("people"):
        return unit.replace("people", "women" if gender == "female" else "men")
    return f"{gender} {unit}"
