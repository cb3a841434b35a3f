"""Rebuilds the shipped resolver: `python -m training DATA`. See training/README.md."""

import argparse
from pathlib import Path

from training.export import export
from training.restore import blend
from training.train import STEPS, train

ROOT = Path(__file__).parents[1]

parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
parser.add_argument("data", type=Path, help="the folder that holds people/, pronouns/ and readers/")
parser.add_argument("--workers", type=int, default=2, help="only one worker repeats a run exactly")
parser.add_argument("--work", type=Path, default=ROOT / "build/training", help="for checkpoints")
parser.add_argument("--output", type=Path, default=ROOT / "src/evenhand/data/resolver")
parser.add_argument("--steps", type=int, default=STEPS)
parser.add_argument("--limit", type=int, help="take only so many texts from each source, for a trial")
parser.add_argument("--start", type=Path, help="a folder of exported weights to carry on from")
parser.add_argument("--blend", type=Path, help="the exported weights of another run, to average with")
arguments = parser.parse_args()
model = train(
    arguments.data, arguments.work, arguments.workers, arguments.steps, arguments.limit, arguments.start
)
if arguments.blend:
    blend(model, arguments.blend)
export(model, arguments.output)
