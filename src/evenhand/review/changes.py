"""Which findings a set of corrections changed."""

from collections.abc import Sequence

from evenhand.schema.corrections import Change
from evenhand.schema.findings import Finding


def changed_findings(before: Sequence[Finding], after: Sequence[Finding]) -> list[Change]:
    old, new = ({item.identity: item for item in side} for side in (before, after))

    def gist(finding: Finding | None) -> object:
        if finding is None:
            return None
        # A word's "without" counts move with every other word, and say nothing about this one.
        counts = {key: count for key, count in finding.counts.items() if not key.endswith(":without")}
        return counts, finding.verdict

    return [
        Change(old.get(key), new.get(key)) for key in new | old if gist(old.get(key)) != gist(new.get(key))
    ]
