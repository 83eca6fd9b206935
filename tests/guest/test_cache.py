# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""Filling the cache. These use the host's Debian mirror, and its smallest entry."""
import shutil

from product import mlx5repro, start, wait_for

ENTRY = "virtme-ng"


def test_shared_interrupted_and_damaged_downloads(tmp_path):
    cache = tmp_path / "a cache"
    env = {"MLX5REPRO_CACHE": str(cache)}
    entry = cache / ENTRY

    killed = start("fetch", ENTRY, env=env)
    wait_for((cache / "apt").exists)
    killed.kill()
    killed.wait()
    assert not entry.exists()

    together = [start("fetch", ENTRY, env=env) for _ in range(2)]
    assert [run.wait(600) for run in together] == [0, 0]
    program = (entry / "usr/bin/virtme-run").read_bytes()
    ((name, version),) = [line.split() for line in (entry / "packages").read_text().splitlines()]

    shutil.rmtree(entry)
    partial = cache / f"downloads/{name}_{version}_all.deb.partial"
    partial.write_bytes(b"not the start of that package")
    done = mlx5repro("fetch", ENTRY, env=env)
    assert done.returncode == 0, done.stderr
    assert not partial.exists() and (entry / "usr/bin/virtme-run").read_bytes() == program


def test_an_unsigned_mirror_is_refused(tmp_path):
    lists = tmp_path / "mirror/dists/trixie/main/binary-amd64"
    lists.mkdir(parents=True)
    (lists / "Packages").touch()
    (lists.parents[1] / "Release").write_text("Suite: trixie\nComponents: main\n")
    done = mlx5repro("fetch", ENTRY, env={"MLX5REPRO_CACHE": str(tmp_path / "cache"),
                                          "MLX5REPRO_MIRROR": f"file:{tmp_path}/mirror"})
    assert done.returncode == 3 and "not signed" in done.stderr
    assert not (tmp_path / "cache" / ENTRY).exists()


def test_a_cache_that_cannot_be_made():
    done = mlx5repro("fetch", ENTRY, env={"MLX5REPRO_CACHE": "/proc/cache"})
    assert done.returncode == 3 and "/proc/cache" in done.stderr
