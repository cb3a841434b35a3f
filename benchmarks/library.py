"""Audits a folder of books and every tenth of them, and then the folder again unchanged.

python benchmarks/library.py FOLDER [FLAGS OF THE AUDIT...]
"""

import json
import sys
import tempfile
from pathlib import Path

from scale import AUDIT, measured


def audit(label, paths, output, flags):
    run = measured(AUDIT, "audit", *paths, "-o", output, *flags)
    summary = json.loads((output / "audit.json").read_text(encoding="utf-8"))
    words = summary["corpus"][0]["words"]
    print(
        f"{label}: {len(paths)} files, {summary['corpus'][0]['documents']} read, {words:,} words; "
        f"{run.processor_seconds:.0f} s of processor, {1000 * run.processor_seconds / words:.2f} ms a word; "
        f"peak {run.main_megabytes:.0f} MB, a worker's {run.worker_megabytes:.0f} MB",
        flush=True,
    )
    return run.processor_seconds


def main(folder, *flags):
    files = sorted(Path(folder).iterdir())
    with tempfile.TemporaryDirectory() as scratch:
        tenth = audit("A tenth", files[4::10], Path(scratch, "tenth"), flags)
        whole = audit("All", files, Path(scratch, "all"), flags)
        again = audit("Again", files, Path(scratch, "all"), flags)
    print(f"All takes {whole / tenth:.1f} times a tenth, and a second run {again / whole:.2f} of the first.")


if __name__ == "__main__":
    main(*sys.argv[1:])
