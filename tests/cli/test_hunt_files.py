# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""hunt's command line, the scenarios that it writes, and the report of stored hunts."""
import json
import subprocess

import pytest
from exports import export
from product import BUILD, ROOT, mlx5repro

WORKLOADS = sorted(path.stem for path in (ROOT / "user/hunt/workloads").glob("*.c"))


@pytest.mark.parametrize("words, message", [
    ("--target rxe", "needs the simulated adapter"),
    ("--shard 9/8", "is not I/N"),
    ("--minutes 0", "above 0"),
    ("--faults fial", "unknown kind of fault"),
    ("rmda_cm", "the nearest is rdma_cm"),
    ("--intended nowhere", "nowhere"),
    ("--resume --out typo", "no hunt to resume"),
])
def test_wrong_usage_leaves_nothing(words, message, tmp_path):
    done = mlx5repro("hunt", *words.split(), cwd=tmp_path)
    assert done.returncode == 2 and message in done.stderr, done.stderr
    assert not list(tmp_path.iterdir())


def test_build_kernel_wants_the_source_of_linux(tmp_path):
    done = mlx5repro("build-kernel", tmp_path)
    assert done.returncode == 2 and "is not the source of Linux" in done.stderr


def test_coverage_needs_a_debug_kernel(tmp_path):
    done = mlx5repro("exec", "--target", "host", "--coverage", tmp_path / "lines.info", "--", "true")
    assert done.returncode == 125 and "needs a guest with a debug kernel" in done.stderr


def test_each_file_is_a_workload():
    listed = {line.split()[0] for line in mlx5repro("hunt", "--list").stdout.splitlines()}
    assert listed | {"command"} == set(WORKLOADS)


def test_a_workload_that_injects_says_so():
    described = json.loads(subprocess.check_output([BUILD / "libexec/mlx5repro/hunt-runner", "--describe"]))
    assert {each["name"] for each in described["workloads"] if each["injects"]} == {
        name for name in WORKLOADS if "inject_" in (ROOT / f"user/hunt/workloads/{name}.c").read_text()} != set()


@pytest.mark.parametrize("workload", [
    pytest.param(name, marks=() if name in ("bind", "command", "rdma_cm") else pytest.mark.full) for name in WORKLOADS])
def test_a_finding_in_any_workload_can_be_exported(workload, tmp_path):
    subprocess.run([BUILD / "tests/write_findings", tmp_path], check=True)
    source = export(tmp_path / f"{workload}.c", tmp_path / "sent").build().source
    # It has every step and every check, of which cutting down leaves few.
    assert len(source.read_text().splitlines()) <= 500


def store(folder, findings, reached, finished=True):
    folder.mkdir(parents=True)
    (folder / "hunt.json").write_text(json.dumps({
        "format": 1, "environment": {"kernel_release": "7.3.8-debug"}, "finished": finished, "trials": 10,
        "seconds": 60, "progress": [{"seconds": 60, "trials": 10, "findings": len(findings)}],
        "files": [{"name": "drivers/infiniband/hw/mlx5/mr.c", "reached": reached}],
        "findings": [{"title": title, "kind": "warning", "intended": False, "hits": 2, "reproduces": score,
                      "scenario": "findings/1/finding.c"} for title, score in findings]}))


def test_shards_merge(tmp_path):
    store(tmp_path / "all/1", [("WARNING in f", "1/3")], "1100")
    store(tmp_path / "all/2", [("WARNING in f", "3/3"), ("WARNING in \x1b[2Jg", "3/3")], "0110")
    done = mlx5repro("report", "all", cwd=tmp_path)
    assert done.returncode == 0 and "\x1b" not in done.stdout, done.stderr
    assert done.stdout.count("WARNING in f") == 1 and "hit 4 times, reproduces 3/3" in done.stdout
    assert "all/1/findings" not in done.stdout
    assert "mlx5_ib: 3 of 4 lines" in done.stdout and "20 trials in 2.0 minutes: 2 findings" in done.stdout


def test_an_unfinished_hunt_says_how_to_go_on(tmp_path):
    store(tmp_path / "one", [("WARNING in f", "0/0")], "1", finished=False)
    done = mlx5repro("report", "one", cwd=tmp_path)
    assert done.returncode == 1 and "hunt --resume --out one" in done.stderr and "WARNING in f" in done.stdout
