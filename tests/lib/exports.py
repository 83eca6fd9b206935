# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""Builds and runs an export as its report says to."""
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from product import mlx5repro

FIVE_REPORTS = ["fork.child_create_srq", "fork.cow_lost_write", "mrcache.close_domain",
                "memlock.create_cq", "endpoint.recv_null_context"]


@dataclass
class Export:
    folder: Path
    printed: str

    @property
    def report(self):
        return (self.folder / "report.txt").read_text()

    @property
    def source(self):
        return next(self.folder.glob("*.c"), None)

    def command(self, start):
        (line,) = re.findall(rf"^    ({start} .*)", self.report, re.M)
        return shlex.split(line)

    @property
    def program(self):
        return self.folder / self.command("cc")[2]

    @property
    def controls(self):
        return re.findall(r'strcmp\(argv\[1\], "(?!--)(.*)"\)', self.source.read_text())

    def build(self):
        subprocess.run([*self.command("cc"), "-Wall", "-Werror"], cwd=self.folder, check=True)
        return self


def export(scenario, folder, *options):
    done = mlx5repro("export", *options, scenario, folder, cwd=folder.parent)
    assert done.returncode == 0, done.stderr
    return Export(folder, done.stdout)


def run_exports(exports, options):
    """The exit status of each control and trigger (""), by folder name. A damaged guest is replaced."""
    statuses, left = {}, list(exports)
    while left:
        # libfabric reads this file twice in each trial, which takes an emulated machine seconds.
        needs_symbols = any("/proc/kallsyms" in each.source.read_text() for each in left)
        script = [] if needs_symbols else ["mount --bind /dev/null /proc/kallsyms"]
        for each in left:
            for case in [*each.controls, ""]:
                script.append(f'timeout 200 {shlex.quote(str(each.program))} {case} >&2; '
                              f'echo "status {each.folder.name} {case} $?"')
            if "you can reboot" in each.source.read_text():
                script.append("[ $(($(cat /proc/sys/kernel/tainted) & 640)) = 0 ] || exit")
                script.append("! grep -qs '^State:.D' /proc/[0-9]*/status || exit")
        done = mlx5repro("exec", *options, "--", "sh", "-c", "\n".join(script), timeout=3600)
        print(done.stderr)
        for name, case, status in re.findall(r"^status (\S+) (\S*) (\d+)$", done.stdout, re.M):
            statuses.setdefault(name, {})[case] = int(status)
        assert left[0].folder.name in statuses, done.stderr
        # A panic takes the status with it.
        if done.returncode and "Kernel panic" in done.stderr:
            statuses[list(statuses)[-1]].setdefault("", 1)
        left = [each for each in left if each.folder.name not in statuses]
    return statuses


def expected_statuses(each, verdict, skipped=()):
    return {**{name: 2 if name in skipped else 0 for name in each.controls},
            "": {"reproduced": 1, "absent": 0}[verdict]}
