# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""Every scenario, in each environment that CI covers, and under the kernel's own runner."""
import fcntl
import fnmatch
import os
import re

import pytest
from formats import check_reports_agree
from leads_back import KERNEL_FAULT, check_logs_lead_back
from product import BUILD, ROOT, SCENARIOS, in_guest, mlx5repro, results_in

MLX5_ONLY = ["memlock.create_cq", "memlock.create_qp", "memlock.create_srq",
             "memlock.cq_threshold", "fork.child_create_cq", "fork.child_create_qp",
             "fork.child_create_srq", "fork.child_fi_endpoint"]
# Most of these rebind the adapter or cost a guest.
DRIVER_BUGS = ("mkeycache.", "unwind.", "upstream.mlx5_", "upstream.core_", "upstream.libmlx5_",
               "limits.event_queues", "limits.file_", "limits.gpu_pointer", "limits.nvme_mr_pool",
               "firmware.abandoned_object_freed", "firmware.destroy_cq_loses_events",
               "firmware.teardown_refused", "firmware.vf_", "firmware.wrapped_iova_warning",
               "firmware.removed_cgroup", "firmware.raw_qp_query_warning",
               "firmware.debugfs_empty_reply", "firmware.drain_broken_cq", "firmware.unbind_after_timeout",
               "firmware.late_reply")
UCX_CACHE = ["mrcache.ucx_fork", "mrcache.ucx_growth", "mrcache.ucx_stale_entry"]


def expected_skips(target):
    rows = [line.split() for line in (ROOT / "ci/expected-skips").read_text().splitlines()]
    patterns = [row[1] for row in rows if row and row[0] == target]
    names = [path.name for path in SCENARIOS.glob("*.*")]
    return {name for pattern in patterns for name in fnmatch.filter(names, pattern)}


def scenarios(driver_bugs):
    return [path.name for path in SCENARIOS.glob("*.*") if path.name.startswith(DRIVER_BUGS) == driver_bugs]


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


@pytest.fixture(name="whole_run")
def runs_that_tests_share(tmp_path_factory):
    """Gives the folder of a run of all but the driver's bugs. Whichever worker asks first makes it."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def folder_of(target, kernel):
        folder = base / f"whole-{target}-{kernel}"
        with open(f"{folder}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder / "results.json").exists():
                run_all(folder, target, kernel, *(scenarios(driver_bugs=False) if target == "sim" else []))
        return folder
    return folder_of


def evidence(result):
    return "\n".join(result["evidence"])


@pytest.mark.parametrize("kernel", ["6.12", pytest.param("6.1", marks=pytest.mark.full),
                                    pytest.param("5.10", marks=pytest.mark.full)])
def test_rxe(kernel, whole_run):
    folder = whole_run("rxe", kernel)
    results = results_in(folder)
    assert "memlock.reg_mr" in check_logs_lead_back(folder)
    for name in "memlock.reg_mr", "fork.dontfork_neighbour", "mrcache.close_domain", *UCX_CACHE:
        assert results[name]["verdict"] == "reproduced"
    # This libfabric asks for a kind of userfaultfd that came with Linux 5.11, or runs with no cache.
    assert evidence(results["mrcache.close_domain"]).count("ofi_bufpool_destroy: Assertion") == (
        1 if kernel == "5.10" else 2)
    assert {results[name]["verdict"] for name in MLX5_ONLY} == {"absent"}


@pytest.mark.parametrize("kernel", ["6.12", pytest.param("6.1", marks=pytest.mark.full),
                                    pytest.param("5.10", marks=pytest.mark.full)])
def test_sim(kernel, whole_run):
    folder = whole_run("sim", kernel)
    results = results_in(folder)
    assert "firmware.create_qp_limit" in check_logs_lead_back(folder)
    for name in *MLX5_ONLY, *UCX_CACHE, "firmware.create_qp_limit", "firmware.mpi_init":
        assert (results[name]["verdict"], results[name]["injected"]) == ("reproduced", [])
    assert "is 516 KiB" in evidence(results["memlock.cq_threshold"])
    assert "libmlx5" in evidence(results["fork.child_create_srq"])
    assert "libmlx5" in evidence(results["fork.child_fi_endpoint"])
    assert results["firmware.mpi_init"]["libraries"]["open-mpi"]
    assert results["firmware.reclaim_pages"]["injected"]
    assert "LIMITS_EXCEEDED" in (folder / "logs/firmware.create_qp_limit/firmware.log").read_text()


@pytest.mark.full
@pytest.mark.parametrize("kernel", ["5.10", "6.1", "6.12", "7.3"])
def test_the_drivers_bugs(kernel, tmp_path):
    # Debian's Linux 5.10 does not check the poison of free pages.
    names = [name for name in scenarios(driver_bugs=True) if (kernel, name) != ("5.10", "unwind.event_queue")]
    done = mlx5repro("run", "--target", "sim", "--kernel", kernel, "--out", tmp_path, *names, timeout=3600)
    assert done.returncode == 0 and " 0 skipped; all as expected" in done.stdout, done.stdout + done.stderr
    check_logs_lead_back(tmp_path, KERNEL_FAULT, only="library-bug")
    for cause in "device-limit", "gpu-memory", "unpinnable-memory":
        assert check_logs_lead_back(tmp_path, only=cause), cause
    assert bool(check_logs_lead_back(tmp_path, only="interrupt-limit")) == (kernel in ("6.12", "7.3"))


@pytest.mark.full
def test_whatever_runs_on_infiniband_runs_on_roce(tmp_path):
    """The tests above hold InfiniBand to the same expectations, which name no link layer."""
    done = mlx5repro("run", "--target", "sim", "--sim", "link=roce", "--out", tmp_path, timeout=7200)
    assert done.returncode == 0, done.stdout + done.stderr
    results = results_in(tmp_path)
    skipped = {name for name, result in results.items() if result["verdict"] == "skipped"}
    assert skipped == expected_skips("sim") | expected_skips("roce")
    for name in expected_skips("roce"):
        assert "InfiniBand" in results[name]["reason"], name
    for name in set(results) - skipped:
        assert results[name]["verdict"] == results[name]["expected"], name


@pytest.mark.full
def test_the_driver_logs_the_lines_of_the_public_report(tmp_path):
    run_all(tmp_path, "sim", "5.10", "firmware.create_qp_limit", "firmware.reclaim_pages")
    check_logs_lead_back(tmp_path)
    log = "".join(path.read_text() for path in tmp_path.glob("logs/*/kernel.log"))
    for line in (
            "CREATE_QP(0x500) op_mod(0x0) failed, status limits exceeded(0x8), syndrome (0x19c6d6)",
            "MANAGE_PAGES(0x108) op_mod(0x2) failed, status bad system state(0x4), "
            "syndrome (0xe8912)", "failed reclaiming pages: err -5", "reclaim fail -5"):
        assert line in log


@pytest.mark.full
def test_an_mpi_job_loses_data_on_a_kernel_without_the_fix(tmp_path):
    result = run_all(tmp_path, "sim", "5.10", "fork.mpi_ping_pong")["fork.mpi_ping_pong"]
    assert result["verdict"] == "reproduced" and "in a huge page" in evidence(result)


def test_only_the_mpi_scenarios_link_mpi():
    linked = {path.name for path in SCENARIOS.glob("*.*") if b"libmpi.so" in path.read_bytes()}
    assert linked == {path.name for path in SCENARIOS.glob("*.mpi_*")} != set()


# The kernel's runner costs seconds for each scenario.
@pytest.mark.parametrize("prefixes", [("memlock.r", "peer.killed", "teardown."),
                                      pytest.param(("",), marks=pytest.mark.full)])
def test_kselftest_collection(prefixes):
    installed = BUILD / "kselftest"
    assert {"config", "settings"} <= {path.name for path in (installed / "mlx5repro").iterdir()}
    names = {path.name for path in SCENARIOS.glob("*.*")}
    listed = (installed / "kselftest-list.txt").read_text().split()
    assert {entry for entry in listed if entry.startswith("mlx5repro:")} == {
        f"mlx5repro:{name}" for name in names}

    chosen = {name for name in names if name.startswith(prefixes)}
    selection = " ".join(f"-t mlx5repro:{name}" for name in sorted(chosen))
    # The runner always exits with 0, and cannot work under a path with spaces.
    output = in_guest('cp -r "${M%/bin/*}/kselftest" /kselftest; '
                      f'/kselftest/run_kselftest.sh {selection} | cat')
    lines = re.findall(r"^(ok|not ok) \d+ selftests: mlx5repro: (\S+)( # SKIP)?", output, re.M)
    assert {name for _, name, _ in lines} == chosen
    assert [name for outcome, name, _ in lines if outcome != "ok"] == []
    # On their own, scenarios have no harness to build the module that injects faults.
    assert {name for _, name, skip in lines if skip} == chosen & (
        expected_skips("rxe") | expected_skips("kselftest"))


@pytest.mark.last
def test_whatever_runs_on_rxe_runs_on_sim(whole_run):
    """With the same verdict and controls, but for what is particular to one of the two."""
    rxe, sim = (results_in(whole_run(target, "6.12")) for target in ("rxe", "sim"))
    ran = {name for name, result in rxe.items()
           if result["verdict"] != "skipped" and not name.startswith("upstream.rxe_")}
    assert len(ran) > 40 and not [name for name in ran if sim[name]["verdict"] == "skipped"]
    assert {name for name in ran if rxe[name]["verdict"] != sim[name]["verdict"]} == {
        *MLX5_ONLY, "teardown.mapped_queue"}
    for name in ran:
        assert rxe[name]["controls"] == sim[name]["controls"], name
