# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""A hunt's trials against a boot for each, and two jobs against one."""
import json
import subprocess
import tempfile
from pathlib import Path

from measure import PROGRAM, output_of, seconds, show_ratio

MIXED = ["--minutes", "1", "--faults", "fail,event,kill,value", "context", "cq", "mw", "rc", "srq", "ud", "xrc"]
# This runs out of trials, so any number of jobs makes the same ones.
EXHAUSTED = ["--faults", "event,kill", "cq", "mw", "rc", "srq", "ud"]


def seconds_per_trial(jobs: int, search: list[str]) -> float:
    with tempfile.TemporaryDirectory() as out:
        done = subprocess.run([PROGRAM, "hunt", "--jobs", str(jobs), "--replays", "0", "--out", out, *search],
                              stdout=subprocess.DEVNULL, check=False)
        assert done.returncode in (0, 1)
        results = json.loads((Path(out) / "hunt.json").read_text())
    return results["seconds"] / results["trials"]


output_of(PROGRAM, "exec", "--target", "sim", "--", "true")
boot = seconds(lambda: output_of(PROGRAM, "exec", "--target", "sim", "--", "true"))
show_ratio("a hunt's trial / a boot", seconds_per_trial(1, MIXED), boot, 1 / 8)
show_ratio("a trial with two jobs / with one", seconds_per_trial(2, EXHAUSTED), seconds_per_trial(1, EXHAUSTED), 1 / 1.6)
