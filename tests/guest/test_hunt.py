# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""Brief hunts on the default kernel, in which a region whose addresses wrap makes mlx5_ib warn."""
import json
import os

import pytest
from exports import export, run_exports
from product import mlx5repro

# With this one, the address that wraps is the first to be tried.
SEED = 22


def hunt(out, *words):
    done = mlx5repro("hunt", "--jobs", 1, "--out", out, *words)
    assert done.returncode in (0, 1), done.stdout + done.stderr
    return done.returncode, json.loads((out / "hunt.json").read_text())


def test_it_finds_a_known_bug(tmp_path):
    status, results = hunt(tmp_path, "--faults", "value", "--seed", SEED, "--trials", 2, "--replays", 0, "mr")
    (finding,) = results["findings"]
    assert status == 1 and results["trials"] == 2 and "coverage" not in results
    assert finding["kind"] == "warning" and "hw/mlx5/mr.c" in finding["evidence"][0] and not finding["injected"]
    assert "ibv_reg_mr_iova2(" in (tmp_path / finding["scenario"]).read_text()


@pytest.mark.full
def test_a_resumed_hunt_cuts_down_and_replays_what_export_takes(tmp_path):
    hunt(tmp_path, "--faults", "value", "--seed", SEED, "--trials", 2, "--replays", 0, "mr")
    _, results = hunt(tmp_path, "--resume", "--replays", 1, "--versions", "5.10,7.3")
    (finding,) = results["findings"]
    assert results["trials"] == 2 and finding["reproduces"] == "1/1"
    assert finding["steps"] == ["open_context", "register_region"]
    assert finding["versions"] == {"have": ["7.3"], "lack": ["5.10"]}
    sent = export(tmp_path / finding["scenario"], tmp_path / "sent", "--from", tmp_path / "findings/1/replay-1")
    assert run_exports([sent.build()], ["--target", "sim"]) == {"sent": {"without_faults": 0, "": 1}}


@pytest.mark.full
def test_with_no_fault_every_workload_ends_and_only_the_kernel_is_at_fault(tmp_path):
    _, results = hunt(tmp_path, "--faults", "none", "--replays", 0, "--minutes", 30)
    assert results["unavailable"] == []
    assert results["trials"] == len(mlx5repro("hunt", "--list").stdout.splitlines())
    # The rdma controller keeps a removed cgroup's pool on the device's list.
    assert {finding["workload"] for finding in results["findings"]} <= {"cgroup"}


@pytest.mark.full
def test_a_reload_is_not_blamed_for_what_an_earlier_trial_left(tmp_path):
    _, results = hunt(tmp_path, "--faults", "none", "--replays", 0, "cgroup", "reload", "unload_ib")
    assert [finding["workload"] for finding in results["findings"]] == ["cgroup"]


@pytest.mark.full
@pytest.mark.parametrize("words", [("--faults", "fail", "--only", "TEARDOWN_HCA", "--trials", 3, "bind", "unbind"),
                                   ("--faults", "remove,fail,pair", "--only", "remove at register_region",
                                    "--trials", 4, "mr")])
def test_what_a_failed_unbind_leaves_is_seen(words, tmp_path):
    _, results = hunt(tmp_path, "--replays", 0, *words)
    assert "leak of pages after TEARDOWN_HCA fails" in [finding["title"] for finding in results["findings"]]


@pytest.mark.full
def test_listing_resources_finds_what_a_context_has_abandoned(tmp_path):
    _, results = hunt(tmp_path, "--kernel", "6.12.43", "--faults", "persist", "--only", "DESTROY_CQ",
                      "--replays", 0, "exit")
    intended = {finding["title"]: finding["intended"] for finding in results["findings"]}
    assert intended["WARNING in uverbs_destroy_ufile_hw"]
    assert not intended["BUG: kernel NULL pointer dereference in fill_res_cq_entry"]


@pytest.mark.full
def test_a_destruction_that_dead_firmware_never_answers_may_warn(tmp_path):
    status, results = hunt(tmp_path, "--faults", "fatal", "--only", "DESTROY_RMP:fatal=1,nth=1", "--replays", 0, "unbind")
    assert status == 0 and "WARNING in ipoib_cm_dev_cleanup" in [finding["title"] for finding in results["findings"]]


@pytest.mark.full
def test_what_a_workload_injects_by_itself_is_labelled(tmp_path):
    """Linux 5.10 cannot destroy a DEVX UMEM once firmware is dead."""
    _, results = hunt(tmp_path, "--kernel", "5.10", "--faults", "none", "--replays", 0, "recovery")
    (finding,) = results["findings"]
    assert finding["faults"] == [] and finding["injected"]
    assert "No fault is injected" not in (tmp_path / finding["scenario"]).read_text()


def trials_in(out):
    return [json.loads(line)["trial"] for line in (out / "hunt/journal.jsonl").read_text().splitlines()[1:]]


@pytest.mark.full
def test_shards_of_a_command_resume_and_merge(tmp_path):
    def shard(number, *words):
        return hunt(tmp_path / str(number), "--faults", "fail", "--shard", f"{number}/2", *words, "--", "ibv_devinfo")

    assert shard(1, "--trials", 2)[1]["trials"] == 2
    assert hunt(tmp_path / "1", "--resume", "--trials", 1000)[0] == 0
    assert shard(2, "--jobs", 2)[0] == 0
    first, second = trials_in(tmp_path / "1"), trials_in(tmp_path / "2")
    assert len(set(first)) == len(first) > 2 and len(second) > 2 and set(first) & set(second) == {"command"}
    done = mlx5repro("report", tmp_path)
    assert done.returncode == 0 and f"{len(first + second)} trials in" in done.stdout, done.stderr


@pytest.mark.full
def test_without_rdma_it_does_not_pass_over_its_checks(tmp_path):
    (tmp_path / "rdma").write_text("#!/bin/sh\nexit 127\n")
    (tmp_path / "rdma").chmod(0o755)
    done = mlx5repro("hunt", "--jobs", 1, "--faults", "none", "--out", tmp_path / "out", "cq",
                     env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert done.returncode == 3 and "a hunt needs rdma (iproute2)" in done.stderr, done.stdout + done.stderr


@pytest.mark.full
def test_a_command_must_succeed_with_no_fault(tmp_path):
    done = mlx5repro("hunt", "--jobs", 1, "--out", tmp_path, "--", "false")
    assert done.returncode == 2 and "needs a command that succeeds" in done.stderr
