# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""What the five reports cost, against the boots of their guests alone."""
import shlex
import tempfile
from concurrent.futures import ThreadPoolExecutor
from os import sched_getaffinity

from measure import PROGRAM, ROOT, medians, output_of, show_ratio

FILE = ROOT / "ci/reports.matrix"


def guest_options(words):
    return [word for option, value in zip(words, words[1:]) if option in ("--target", "--kernel")
            for word in (option, value)]


lines = [shlex.split(line, comments=True) for line in FILE.read_text().splitlines()]
guests = [guest_options(words) for words in lines if words and words[0] != "compare"]


def boots():
    # As many at a time as matrix would run.
    with ThreadPoolExecutor(len(sched_getaffinity(0))) as pool:
        list(pool.map(lambda options: output_of(PROGRAM, "exec", *options, "--", "true"), guests))


def reports():
    with tempfile.TemporaryDirectory() as out:
        output_of(PROGRAM, "matrix", "--brief", "--out", out, FILE)


reports()
show_ratio(f"the five reports / their {len(guests)} guests' boots", *medians(reports, boots), 1.5)
