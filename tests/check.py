# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""Usage: check.py RESULTS-FOLDER SELECTION UNIT-TEST...

Runs the unit tests and then the end-to-end ones, two guests at a time, and adds up their results.
"""
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcome(case):
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    return "skipped" if case.find("skipped") is not None else "passed"


def run(command, report):
    status = subprocess.run(command, check=False).returncode
    cases = ElementTree.parse(report).iter("testcase") if report.exists() else []
    counts = Counter(map(outcome, cases))
    # A runner that died, or found nothing to run, has not passed.
    if (status or not counts["passed"]) and not counts["failed"]:
        print(f"{command[0]} exited with {status} after {counts['passed']} passes")
        counts["failed"] += 1
    return counts


def main(folder, selection, *unit_tests):
    results = Path(folder)
    shutil.rmtree(results, ignore_errors=True)
    results.mkdir(parents=True)

    totals = Counter()
    for program in unit_tests:
        report = results / f"{Path(program).name}.xml"
        totals += run([program, f"--xml={report}"], report)
    report = results / "guest.xml"
    totals += run([sys.executable, "-B", "-m", "pytest", "tests/guest", "-v", "-rs", "-n", "2",
                   "--dist", "load", "--durations=10", "-m", selection, f"--junitxml={report}"],
                  report)

    print(f"{totals['passed']} passed, {totals['failed']} failed, {totals['skipped']} skipped")
    return 1 if totals["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
