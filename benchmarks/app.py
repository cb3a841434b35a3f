"""How quickly the app answers, on a copy of a saved audit.

    python benchmarks/app.py AUDIT_DIR

Each request goes to the real server. Its processor time, over all threads, is given in seconds and as
a share of what `evenhand report` takes on the same audit in the same run.
"""

import shutil
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import evenhand
from evenhand.app.server import running

EARLIER_CORRECTIONS = 200


def timed(action):
    processor, clock = time.process_time(), time.perf_counter()
    action()
    return time.process_time() - processor, time.perf_counter() - clock


def places(rows):
    return [f"{start}-{document}" for document, start in rows.select("document", "start").rows()]


def measure(folder, ask):
    audit = evenhand.load(folder)
    people, flags = places(audit.people.head(6)), audit.flags.head(3)

    def correct(place):
        ask("mention", at=place, gender="nonbinary", back="/audits/book/cast")

    def dismiss(place, rule):
        ask("flags", at=place, rule=rule, action="dismiss", back="/audits/book/flags")

    yield "Open the first chapter, loading the audit", [lambda: ask("read")]
    yield "Open another chapter", [partial(ask, f"read?chapter={number}") for number in (2, 3, 4)]
    yield "Open a mention", [partial(ask, f"mention?{urlencode({'at': it})}") for it in people[:3]]
    yield (
        "Settle a flag, and show the next",
        [partial(dismiss, *it) for it in zip(places(flags), flags["rule"], strict=True)],
    )
    yield "Correct a person, and show the cast", [partial(correct, place) for place in people[:3]]
    named = audit.people.filter("named").slice(6, EARLIER_CORRECTIONS)["name"]
    evenhand.Review(folder).amend([{"action": "gender", "target": name, "value": "female"} for name in named])
    ask("cast")
    yield f"The same, after {len(named)} corrections", [partial(correct, place) for place in people[3:]]
    yield "Draw the whole result after a correction", [lambda: ask("result")]


def main(saved):
    with tempfile.TemporaryDirectory() as shelf:
        folder = shutil.copytree(saved, Path(shelf, "book"))
        print(f"{evenhand.load(folder).documents['words'].sum():,} words")
        whole, _ = timed(lambda: evenhand.remeasure(folder))
        print(f"{'evenhand report':45} {whole:5.2f} s")
        with running(Path(shelf)) as guard:
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            browser.open(guard.address).read()

            def ask(screen, **form):
                address = f"http://127.0.0.1:{guard.port}/audits/book/{screen}"
                browser.open(address, urlencode(form).encode() or None).read()

            for name, actions in measure(folder, ask):
                processor, clock = map(median, zip(*map(timed, actions), strict=True))
                print(f"{name:45} {processor:5.2f} s  {processor / whole:4.2f}  ({clock:.2f} s by the clock)")


if __name__ == "__main__":
    main(sys.argv[1])
