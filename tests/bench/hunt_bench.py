# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""A hunt's trials against a boot for each, and two jobs against one."""
import json
import subprocess
import tempfile
from pathlib import Path

from measure import PROGRAM, boot, medians, show_ratio

# It runs to its end, so that the few trials that cost a guest count in their true proportion,
# and any number of jobs makes the same trials.
SEARCH = ["--faults", "fail,event,kill,value", "context", "cq", "mw", "rc", "srq", "ud"]


def seconds_per_trial(jobs: int) -> float:
    with tempfile.TemporaryDirectory() as out:
        done = subprocess.run([PROGRAM, "hunt", "--accel", "tcg", "--jobs", str(jobs), "--minutes", "60",
                               "--replays", "0", "--out", out, *SEARCH], stdout=subprocess.DEVNULL, check=False)
        assert done.returncode in (0, 1)
        results = json.loads((Path(out) / "hunt.json").read_text())
    return results["seconds"] / results["trials"]


boot("sim")()
alone = seconds_per_trial(1)
show_ratio("a hunt's trial / a boot", alone, medians(boot("sim"))[0], 1 / 8)
show_ratio("a trial with two jobs / with one", seconds_per_trial(2), alone, 1 / 1.6)
