"""Measures an audit's speed against spaCy's, its time by stage, how it scales, and its peak memory.

    python benchmarks/scale.py [CASE...]

Every audit is the real command, in a fresh process and an empty folder, with two workers. All the cases
together take about 40 minutes on two idle cores. Scaling is in processor time, which other work changes less.
"""

import argparse
import csv
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import psutil

DATA = Path(__file__).parents[2] / "shared" / "data"
ONESTOP = DATA / "onestop" / "advanced"

AUDIT = """
import atexit, contextlib, json, sys, time
from evenhand.cli import console, main
began = {"Starting": time.perf_counter()}
note = lambda step, *_: began.setdefault(step, time.perf_counter())
console.progress_bar = lambda: contextlib.nullcontext(note)
atexit.register(lambda: print(json.dumps(began | {"": time.perf_counter()})))
main()
"""
# As in the default install, which has no torch for spaCy to import.
SPACY = "import sys; sys.modules['torch'] = None; import spacy; nlp = spacy.load(sys.argv[1])"
BASELINE = f"""import os; os.environ["OMP_NUM_THREADS"] = "1"  # With more it is slower.
{SPACY}
import json
for _ in nlp.pipe(json.load(open(sys.argv[2])), batch_size=int(sys.argv[3])):
    pass
"""
BATCH_SIZES = (1, 4, 16, 64)
ROUNDS = 3


@dataclass
class Measured:
    out: str
    seconds: float
    processor_seconds: float
    main_megabytes: float
    worker_megabytes: float


def measured(script, *arguments):
    before, began = os.times(), time.perf_counter()
    with tempfile.TemporaryFile("w+") as out:
        process = psutil.Popen([sys.executable, "-c", script, *map(str, arguments)], stdout=out)
        peaks = Counter()
        while True:
            with suppress(psutil.TimeoutExpired):
                code = process.wait(0.25)
                break
            with suppress(psutil.Error, OSError, TypeError):
                for member in (process, *process.children(recursive=True)):
                    status = Path(f"/proc/{member.pid}/status").read_text()
                    peaks[member.pid] = int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 / 1e6
        seconds, after = time.perf_counter() - began, os.times()
        if code:
            sys.exit(f"{arguments} failed")
        out.seek(0)
        used = sum(after[2:4]) - sum(before[2:4])
        return Measured(out.read(), seconds, used, peaks.pop(process.pid, 0), max(peaks.values(), default=0))


def audit(label, path, folder, workers=2):
    run = measured(AUDIT, "audit", path, "-o", folder, "--workers", workers)
    words = json.loads((folder / "audit.json").read_text())["corpus"][0]["words"]
    marks = json.loads(run.out.splitlines()[-1])
    stages = (
        f"{step} {end - marks[step]:.1f}" for step, end in zip(marks, [*marks.values()][1:], strict=False)
    )
    on_disk = sum(file.stat().st_size for file in folder.rglob("*"))
    print(
        f"{label}: {words:,} words, {run.seconds:.1f} s, {run.processor_seconds:.1f} s of processor; "
        f"peak {run.main_megabytes:.0f} MB, a worker's {run.worker_megabytes:.0f} MB; "
        f"report {(folder / 'report.html').stat().st_size / 1e6:.1f} MB, folder {on_disk / 1e6:.0f} MB\n"
        f"  seconds by stage: {', '.join(stages)}",
        flush=True,
    )
    return run


def articles(folder=ONESTOP):
    from evenhand.reading import read
    from evenhand.schema.documents import Document
    from evenhand.schema.settings import Settings

    return [item.text for item in read([folder], Settings()) if isinstance(item, Document)]


def long_text(words):
    pool, chance, chosen = articles(), random.Random(0), []
    while words > 0:
        chosen.append(chance.choice(pool))
        words -= len(chosen[-1].split())
    return "\n\n".join(chosen)


def ratio(scratch):
    """A whole audit against spaCy's full pipeline at its fastest batch size, start-up included in both."""
    from evenhand.english.assets import locate_parser

    (texts := scratch / "texts.json").write_text(json.dumps(articles()))
    (sample := scratch / "sample.json").write_text(json.dumps(articles()[::5]))
    trials = {size: measured(BASELINE, locate_parser(), sample, size).seconds for size in BATCH_SIZES}
    fastest = min(trials, key=trials.get)
    ratios = []
    # A shared machine's speed drifts, so the two take turns.
    for number in range(ROUNDS):
        baseline = measured(BASELINE, locate_parser(), texts, fastest).seconds
        run = audit("OneStop", ONESTOP, scratch / str(number))
        ratios.append(run.seconds / baseline)
        print(f"  spaCy in batches of {fastest}: {baseline:.1f} s")
    print(f"The audit takes {statistics.median(ratios):.2f} of it ({min(ratios):.2f} to {max(ratios):.2f})")
    again = audit("OneStop again, unchanged", ONESTOP, scratch / str(number))
    print(f"  {again.seconds / run.seconds:.2f} of the first run")


def stages(scratch):
    """Inside "Finding people", on every seventh article."""
    import evenhand
    from evenhand import rules
    from evenhand.people import finding, resolver
    from evenhand.workflows.audit import labelling

    spent = Counter()

    @contextmanager
    def timed(name, owner, attribute):
        function = getattr(owner, attribute)

        def timing(*arguments):
            began = time.process_time()
            result = function(*arguments)
            spent[name] += time.process_time() - began
            return result

        with mock.patch.object(owner, attribute, timing):
            yield

    texts = articles()
    evenhand.audit_texts(texts[1], workers=1)
    with ExitStack() as stack:
        stack.enter_context(timed("all", labelling, "label"))
        stack.enter_context(timed("parser", finding, "parse"))
        stack.enter_context(timed("flags", rules, "find_flags"))
        for model in ("encoder", "linker"):
            stack.enter_context(timed(model, resolver._session(f"{model}.onnx"), "run"))
        evenhand.audit_texts(texts[::7], workers=1)
    whole = spent.pop("all")
    spent["the rest"] = whole - spent.total()
    print(
        "Finding people:", ", ".join(f"{name} {seconds / whole:.0%}" for name, seconds in spent.most_common())
    )


def start(scratch):
    """`check` on one page against importing spaCy and loading its model. Medians of eleven."""
    from evenhand.english.assets import locate_parser

    (page := scratch / "page.md").write_text(" ".join(articles()[0].split(" ")[:400]))
    main = "from evenhand.cli import main; main()"
    commands = {"spaCy": [SPACY, locate_parser()], "check": [main, "check", page], "--help": [main, "--help"]}
    times = {name: [] for name in commands}
    for _ in range(11):
        for name, command in commands.items():
            began = time.perf_counter()
            done = subprocess.run([sys.executable, "-c", *map(str, command)], stdout=subprocess.DEVNULL)
            times[name].append(time.perf_counter() - began)
            if done.returncode > (name == "check"):
                sys.exit(f"{name} failed")
    medians = {name: statistics.median(values) for name, values in times.items()}
    for name, seconds in medians.items():
        print(f"{name}: {seconds:.2f} s, {seconds / medians['spaCy']:.2f} of spaCy's start-up")


def cores(scratch):
    """One file of a novel's length, on one core and on two."""
    (book := scratch / "book.txt").write_text(long_text(100_000))
    one, two = (audit(f"One book, {count} workers", book, scratch / str(count), count) for count in (1, 2))
    print(f"  two workers are {one.seconds / two.seconds:.2f} times as fast")


def cuts(scratch):
    """Three textbook chapters as one text without headings, in segments against read whole."""
    import evenhand
    from evenhand.workflows.audit import segments

    text = "\n\n".join(articles(DATA / "us-history")[14:17])
    cut = evenhand.audit_texts(text).mentions
    with mock.patch.object(segments, "LONGEST_WHOLE", len(text)):
        whole = evenhand.audit_texts(text).mentions
    both = whole.join(cut, on=["start", "end", "gender"])
    print(
        f"Cuts: {len(text):,} characters; {both.height:,} of {whole.height:,} mentions keep span and gender"
    )
    for name, table in (("whole", whole), ("in segments", cut)):
        named = table.drop_nulls("name")["person"].n_unique()
        print(f"  {name}: {dict(Counter(table['gender']))}, {named} named people")


def tenfold(label, scratch, suffix, write, size):
    runs = []
    for amount in (size // 10, size):
        write(path := scratch / f"{amount}{suffix}", amount)
        runs.append(audit(label, path, scratch / str(amount)))
    small, large = (run.processor_seconds for run in runs)
    print(f"  ten times the text takes {large / small:.1f} times as long")


def huge(scratch):
    """One file of five million words."""
    tenfold("One document", scratch, ".txt", lambda path, words: path.write_text(long_text(words)), 5_000_000)


def unpunctuated(scratch):
    """One line of 300,000 words."""

    def write(path, words):
        path.write_text(" ".join(re.sub(r"[^\w\s]", "", long_text(words)).split()))

    tenfold("No punctuation", scratch, ".txt", write, 300_000)


def items(scratch):
    """A bank of 100,000 items, each the question of a word problem."""
    with (DATA / "word-problems.csv").open(encoding="utf-8", newline="") as file:
        problems = list(csv.DictReader(file))

    def write(path, count):
        chance = random.Random(0)
        with path.open("w", encoding="utf-8", newline="") as file:
            sheet = csv.writer(file)
            sheet.writerow(["id", "grade", "text"])
            for number, problem in enumerate(chance.choices(problems, k=count)):
                sheet.writerow([number, problem["grade"], f"{problem['question']} ({number} points)"])

    tenfold("Items", scratch, ".csv", write, 100_000)


CASES = {case.__name__: case for case in (ratio, stages, start, cores, cuts, unpunctuated, items, huge)}


def main():
    cases = "\n".join(f"{name:13} {case.__doc__}" for name, case in CASES.items())
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=cases)
    chosen = parser.parse_args().cases
    if unknown := set(chosen) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package is not compiled on every run.
    for name in chosen or CASES:
        with tempfile.TemporaryDirectory() as scratch:
            CASES[name](Path(scratch))


if __name__ == "__main__":
    main()
