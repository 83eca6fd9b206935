# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""What a sweep saves over one boot for each trial, and what the idle module costs."""
import json
import tempfile
from pathlib import Path

from measure import BUILD, PROGRAM, medians, output_of, seconds, show, show_ratio

UNFIRED = "--fault", "create_cq:nth=1000000"
ROUNDS = """
    module=$(ls -t "$1"/rdma_fault-"$(uname -r)"-*/*.ko | head -n 1)
    for round in $(seq 15); do "$0"; insmod "$module"; "$0"; rmmod rdma_fault; done
"""
# One batch: a context and 40 CQs.
COMMAND = [BUILD / "tests/bench/cq_cycle", "1"]

# Builds the module, so that no figure includes that.
output_of(PROGRAM, "exec", *UNFIRED, "--", "true")

one_boot, = medians(lambda: output_of(PROGRAM, "exec", *UNFIRED, "--", *COMMAND))
with tempfile.TemporaryDirectory() as folder:
    sweep = seconds(lambda: output_of(PROGRAM, "sweep", "--out", folder, "--", *COMMAND))
    trials = len(json.loads(Path(folder, "sweep.json").read_text())["trials"])
show_ratio(f"a sweep of {trials} trials / one boot for each", sweep, trials * one_boot, 0.1)

cache = Path(output_of(PROGRAM, "fetch", "6.12").strip()).parent
times = [float(line) for line in
         output_of(PROGRAM, "exec", "--", "sh", "-ec", ROUNDS, COMMAND[0], cache).split()]
without, loaded = min(times[::2]), min(times[1::2])
show("a CQ's creation and destruction, % added by the idle module", 100 * (loaded / without - 1), 2,
     f"{loaded:.1f} us against {without:.1f} us")
