"""Rebuilds the shipped resolver: `python -m training DATA`. See training/README.md."""

import argparse
from pathlib import Path

from training.export import export
from training.train import train

ROOT = Path(__file__).parents[1]

parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
parser.add_argument("data", type=Path, help="the folder that holds people/ and pronouns/")
parser.add_argument("--workers", type=int, default=2, help="only one worker repeats a run exactly")
parser.add_argument("--work", type=Path, default=ROOT / "build/training", help="for checkpoints")
parser.add_argument("--output", type=Path, default=ROOT / "src/evenhand/data/resolver")
arguments = parser.parse_args()
export(train(arguments.data, arguments.work, arguments.workers), arguments.output)
