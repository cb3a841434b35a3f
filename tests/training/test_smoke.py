"""The training code still runs, and the product can read what it writes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from evenhand.english.assets import RESOLVER

ROOT = Path(__file__).parents[2]
AUDIT = """
import sys, pathlib
from evenhand.english import assets
assets.RESOLVER = pathlib.Path(sys.argv[1])
import evenhand
print(evenhand.audit_texts("The girls met the boys.", workers=1).mentions["gender"].to_list())
"""


def test_a_few_steps_an_export_and_an_audit(shared, tmp_path):
    model = shutil.copytree(RESOLVER, tmp_path / "resolver", ignore=shutil.ignore_patterns("*.onnx"))
    options = ["--steps", "3", "--limit", "2", "--workers", "1", "--work", tmp_path, "--output", model]
    options += ["--start", RESOLVER, "--blend", RESOLVER]
    environment = os.environ | {"TOKENIZERS_PARALLELISM": "false"}
    subprocess.run(
        [sys.executable, "-m", "training", shared / "data", *options], cwd=ROOT, env=environment, check=True
    )
    assert (model / "linker.onnx").read_bytes() != (RESOLVER / "linker.onnx").read_bytes()
    run = subprocess.run([sys.executable, "-c", AUDIT, model], capture_output=True, text=True, check=True)
    assert "'female'" in run.stdout
    assert "'male'" in run.stdout
