# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""Every scenario, in each environment that CI covers, and under the kernel's own runner."""
import fnmatch
import json
import re

import pytest
from formats import check_reports_agree
from product import BUILD, ROOT, SCENARIOS, in_guest, mlx5repro, results_in

MLX5_ONLY = ["memlock.create_cq", "memlock.create_qp", "memlock.create_srq",
             "memlock.cq_threshold", "fork.child_create_cq", "fork.child_create_qp",
             "fork.child_create_srq"]


def expected_skips(target):
    rows = [line.split() for line in (ROOT / "ci/expected-skips").read_text().splitlines()]
    patterns = [row[1] for row in rows if row and row[0] == target]
    names = [path.name for path in SCENARIOS.glob("*.*")]
    return {name for pattern in patterns for name in fnmatch.filter(names, pattern)}


def run_all(folder, target, kernel, *patterns):
    done = mlx5repro("run", "--target", target, "--kernel", kernel, "--out", folder, *patterns,
                     timeout=1800)
    assert done.returncode == 0, done.stdout + done.stderr
    environment = check_reports_agree(folder, done.stdout)["environment"]
    assert environment["kernel"].startswith(kernel + ".")
    assert environment["simulated"] == (target == "sim")

    results = results_in(folder)
    skipped = {name for name, result in results.items() if result["verdict"] == "skipped"}
    assert skipped == expected_skips(target) & set(results)
    for name in set(results) - skipped:
        assert results[name]["expected"] == results[name]["verdict"], name
        assert {control["verdict"] for control in results[name]["controls"]} == {"absent"}, name
    return results


def evidence(result):
    return "\n".join(result["evidence"])


@pytest.mark.parametrize("kernel", ["6.12", "6.1", pytest.param("5.10", marks=pytest.mark.full)])
def test_rxe(kernel, tmp_path):
    results = run_all(tmp_path, "rxe", kernel)
    for name in "memlock.reg_mr", "fork.dontfork_neighbour", "mrcache.close_domain":
        assert results[name]["verdict"] == "reproduced"
    assert evidence(results["mrcache.close_domain"]).count("ofi_bufpool_destroy: Assertion") == 2
    assert {results[name]["verdict"] for name in MLX5_ONLY} == {"absent"}


@pytest.mark.parametrize("kernel", ["6.12", pytest.param("6.1", marks=pytest.mark.full),
                                    pytest.param("5.10", marks=pytest.mark.full)])
def test_sim(kernel, tmp_path):
    results = run_all(tmp_path, "sim", kernel)
    for name in *MLX5_ONLY, "firmware.create_qp_limit":
        assert (results[name]["verdict"], results[name]["injected"]) == ("reproduced", [])
    assert "is 516 KiB" in evidence(results["memlock.cq_threshold"])
    assert "libmlx5" in evidence(results["fork.child_create_srq"])
    assert results["firmware.reclaim_pages"]["injected"]
    assert "LIMITS_EXCEEDED" in (tmp_path / "logs/firmware.create_qp_limit/firmware.log").read_text()


def test_the_driver_logs_the_lines_of_the_public_report(tmp_path):
    run_all(tmp_path, "sim", "5.10", "firmware.create_qp_limit", "firmware.reclaim_pages")
    log = "".join(path.read_text() for path in tmp_path.glob("logs/*/kernel.log"))
    for line in (
            "CREATE_QP(0x500) op_mod(0x0) failed, status limits exceeded(0x8), syndrome (0x19c6d6)",
            "MANAGE_PAGES(0x108) op_mod(0x2) failed, status bad system state(0x4), "
            "syndrome (0xe8912)", "failed reclaiming pages: err -5", "reclaim fail -5"):
        assert line in log


def test_kselftest_collection():
    installed = BUILD / "kselftest"
    assert {"config", "settings"} <= {path.name for path in (installed / "mlx5repro").iterdir()}
    # The runner always exits with 0, and cannot work under a path with spaces.
    output = in_guest('cp -r "${M%/bin/*}/kselftest" /kselftest; /kselftest/run_kselftest.sh | cat')
    lines = re.findall(r"^(ok|not ok) \d+ selftests: mlx5repro: (\S+)( # SKIP)?", output, re.M)
    assert {name for _, name, _ in lines} == {path.name for path in SCENARIOS.glob("*.*")}
    assert [name for outcome, name, _ in lines if outcome != "ok"] == []
    # On their own, scenarios have no harness to build the module that injects faults.
    assert {name for _, name, skip in lines if skip} == expected_skips("rxe") | expected_skips(
        "kselftest")


def test_host_target_as_an_ordinary_user():
    output = in_guest("""
        mkdir /product; cp -r "${M%/bin/*}"/{bin,libexec} /product; chmod -R a+rX /product; cd /dev/shm
        setpriv --reuid 65534 --regid 65534 --clear-groups /product/bin/mlx5repro run --target host \\
            --out out memlock.reg_mr memlock.cap_ipc_lock fork.dontfork_neighbour >&2
        cat out/results.json""")
    document = json.loads(output)
    assert document["environment"]["device"] == "rxe0"
    neighbour, capability, reg_mr = document["results"]
    assert neighbour["verdict"] == reg_mr["verdict"] == "reproduced"
    assert "not checked: the kernel log" in evidence(reg_mr)
    assert capability["verdict"] == "skipped" and "CAP_IPC_LOCK" in capability["reason"]
