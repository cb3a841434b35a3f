"""Derives `data/first-names.tsv` from nomquamgender's table (Van Buskirk, Clauset and Larremore; MIT).

    pip download --no-deps nomquamgender==0.1.4
    python -m training.first_names nomquamgender-0.1.4-py3-none-any.whl

The wheel is read, not installed, because the package depends on GPL code.
"""

import json
import sys
import textwrap
import zipfile
from pathlib import Path

TABLE = Path(__file__).parents[1] / "src/evenhand/data/first-names.tsv"
MIN_SOURCES = 6
MIN_BEARERS = 60
WEAKLY_GENDERED = 0


def clear_gender(sources, bearers, female_share, verdicts):
    """`female_share` weighs countries alike, so a name that differs between them (Andrea) is not clear."""
    if sources < MIN_SOURCES or bearers < MIN_BEARERS:
        return None
    doubt = min(female_share, 1 - female_share)
    strictest = verdicts[0] if isinstance(verdicts, list) else verdicts
    if doubt > (0.05 if strictest == WEAKLY_GENDERED else 0.08):
        return None
    return "female" if female_share > 0.5 else "male"


def main(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = json.loads(archive.read("nomquamgender/name_data.json"))
        licence = archive.read("nomquamgender-0.1.4.dist-info/LICENSE").decode()
    lines = ["# Derived from nomquamgender 0.1.4 by training/first_names.py, under this licence:"]
    lines += [f"# {line}".rstrip() for line in licence.splitlines()]
    for gender in ("female", "male"):
        clear = sorted(n for n, row in names.items() if n.isalpha() and clear_gender(*row) == gender)
        lines += ["\t".join([gender, *row.split()]) for row in textwrap.wrap(" ".join(clear), 400)]
    TABLE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
