# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""rdma_fault.ko, and exec --fault."""
import re

import pytest
from product import BUILD, in_guest, mlx5repro, results_in

PLANTED = BUILD / "tests/planted"
FULL = pytest.mark.full
# Has the harness build and load the module, and hooks nothing that the tests use.
LOAD = "--fault", "create_ah:nth=1000000"


@pytest.mark.parametrize("kernel", ["6.12", *(pytest.param(name, marks=FULL)
                                              for name in ("5.10", "6.1", "7.3"))])
def test_the_module_under_slub_debug(kernel):
    cache = mlx5repro("fetch", kernel).stdout.strip().rpartition("/")[0]
    # The harness's own session would pin the module, so the tests get a guest without one.
    in_guest("true", "--kernel", kernel, *LOAD)
    done = mlx5repro("exec", "--kernel", kernel, "--cpus", 2, "--append", "slub_debug=FZPU", "--",
                     "bash", "-ec", """
        export RDMA_FAULT_KO=$(ls -t "$1"/rdma_fault-"$(uname -r)"-*/*.ko | head -n 1)
        insmod "$RDMA_FAULT_KO"
        "$0" 2>&1 | cat
        rmmod rdma_fault
        echo taint: "$(cat /proc/sys/kernel/tainted)"
        """, BUILD / "tests/rdma_fault_test", cache)
    assert re.search(r"Totals: pass:10 fail:0 .*skip:0 error:0", done.stdout), done.stdout + done.stderr
    # Out of tree and unsigned, and nothing else.
    assert done.stdout.endswith(f"taint: {1 << 12 | 1 << 13}\n")


def test_exec_counts_from_the_command_and_names_what_never_fired():
    done = mlx5repro("exec", "--fault", "create_cq:errno=EBUSY,nth=5", "--fault", "create_srq", "--",
                     "sh", "-c", 'for i in 1 2 3; do "$0" none child; echo $?; done', PLANTED)
    assert (done.returncode, done.stdout) == (0, "0\n1\n0\n"), done.stderr
    assert "ibv_create_cq: Device or resource busy" in done.stderr
    assert re.findall(r"the fault (\S+) never fired", done.stderr) == ["create_srq"]


@pytest.mark.parametrize("arguments, status, message", [
    ("exec --fault create_qq true", 125, "did you mean create_"),
    ("exec --fault CREATE_QP true", 125, "rxe has no firmware"),
    ("exec --target sim --injector module --fault CREATE_QP:hang=1 true", 125, "delay or hang"),
    ("exec --whole-device --fault create_cq true", 125, "--device"),
    ("exec --target sim --injector me true", 125, "model or module"),
    ("sweep", 2, "name the command"),
    ("sweep --point create_qq true", 2, "did you mean create_"),
    ("sweep --point create_cq:nth=2 true", 2, "a name alone"),
    ("sweep --first 0 true", 2, "--first"),
    ("sweep --resume", 2, "--out"),
])
def test_refused_before_any_boot(arguments, status, message, tmp_path):
    done = mlx5repro(*arguments.split(), env={"PATH": ""}, cwd=tmp_path)
    assert done.returncode == status and message in done.stderr, done.stderr
    assert not list(tmp_path.iterdir())


@FULL
def test_a_locked_down_kernel_gets_advice():
    done = mlx5repro("exec", "--append", "lockdown=integrity", *LOAD, "--", "echo", "ran")
    assert (done.returncode, done.stdout) == (125, "") and "Secure Boot" in done.stderr


@pytest.mark.parametrize("kernel", ["6.12", *(pytest.param(name, marks=FULL)
                                              for name in ("5.10", "6.1", "7.3"))])
def test_the_driver_logs_a_command_that_the_module_fails(kernel, tmp_path):
    trace = tmp_path / "trace"
    output = in_guest(f'! "{PLANTED}" 2>&1; dmesg', "--target", "sim", "--kernel", kernel, "--sim",
                      "devx=off", "--injector", "module", "--trace", trace,
                      "--fault", "CREATE_CQ:status=0x8,syndrome=0x1234,nth=2")
    assert "ibv_create_cq: Cannot allocate memory" in output
    assert re.search(r"CREATE_CQ\(0x400\).*limits exceeded\(0x8\), syndrome \(0x1234\)", output)
    assert "CREATE_CQ" in trace.read_text() and "0x1234" not in trace.read_text()


def test_firmware_scenarios_as_on_a_real_adapter(tmp_path):
    done = mlx5repro("run", "--target", "sim", "--injector", "module", "--out", tmp_path,
                     "firmware.destroy_*", "firmware.*_limit*")
    assert done.returncode == 0, done.stdout + done.stderr
    results = results_in(tmp_path)
    assert len(results) == 7
    for name, result in results.items():
        assert result["verdict"] == result["expected"] and result["injected"], name
