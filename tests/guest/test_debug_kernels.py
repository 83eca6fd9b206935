# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""The debug kernels, each of which takes half an hour of processor time to build once."""
import json
import re

import pytest
from exports import expected_statuses, export, run_exports
from product import SCENARIOS, mlx5repro, results_in

pytestmark = pytest.mark.full
BUILD_SECONDS = 7200


def run(kernel, out, *words):
    done = mlx5repro("run", "--target", "sim", "--kernel", kernel, "--out", out, *words, timeout=BUILD_SECONDS)
    assert done.returncode == 0 and " 0 skipped; all as expected" in done.stdout, done.stdout + done.stderr
    return results_in(out)


@pytest.mark.parametrize("kernel, lacks", [("6.12-debug", None), ("7.3-debug", "checked.key_cache")])
def test_what_only_a_checker_sees(kernel, lacks, tmp_path):
    run(kernel, tmp_path, *(path.name for path in SCENARIOS.glob("checked.*") if path.name != lacks))


@pytest.mark.parametrize("name", sorted(path.name for path in SCENARIOS.glob("checked.*")))
def test_its_export_sees_it_too(name, tmp_path):
    each = export(name, tmp_path / "sent").build()
    options = each.command("mlx5repro exec")[2:-2]
    assert run_exports([each], options) == {"sent": expected_statuses(each, "reproduced")}


def test_kasan_sees_a_removed_cgroups_pool(tmp_path):
    run("6.12-debug", tmp_path, "firmware.removed_cgroup")
    assert "KASAN: slab-use-after-free" in (tmp_path / "logs/firmware.removed_cgroup/kernel.log").read_text()


def test_the_fault_module_leaves_lockdep_nothing_to_report(tmp_path):
    (result,) = run("6.12-debug", tmp_path, "--injector", "module", "inject.port_mtu").values()
    assert result["injected"] and not re.search("WARNING|lockdep", "\n".join(result["evidence"]))


def lines_run(info, name):
    record = next(record for record in info.read_text().split("end_of_record") if f"/{name}\n" in record)
    return int(re.search(r"^LH:(\d+)", record, re.M)[1])


def test_exec_writes_the_lines_that_ran(tmp_path):
    done = mlx5repro("exec", "--target", "sim", "--kernel", "7.3-debug", "--coverage", tmp_path / "lines.info",
                     "--", "ibv_devinfo", timeout=BUILD_SECONDS)
    assert done.returncode == 0, done.stderr
    assert lines_run(tmp_path / "lines.info", "mlx5/core/health.c") > 20
    assert lines_run(tmp_path / "lines.info", "hw/mlx5/ib_virt.c") == 0


def test_a_hunt_fails_the_allocation_that_it_is_pointed_to(tmp_path):
    done = mlx5repro("hunt", "--kernel", "7.3-debug", "--jobs", 1, "--replays", 1, "--only", "mlx5_ft_pool_init",
                     "--out", tmp_path, "bind", timeout=BUILD_SECONDS)
    assert done.returncode == 1, done.stdout + done.stderr
    results = json.loads((tmp_path / "hunt.json").read_text())
    (finding,) = results["findings"]
    assert finding["title"].endswith(" in mlx5_fs_core_free") and finding["reproduces"] == "1/1"
    assert finding["steps"] == ["unbind_driver", "bind_driver"] and results["coverage"]["mlx5_core"]["covered"]
