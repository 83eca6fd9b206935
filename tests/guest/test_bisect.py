# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""run --bisect, driven by git over a small history of a library."""
import os
import subprocess

import pytest
from product import PROGRAM, TEST_SCENARIOS

# What demo_call() does in each commit. One crashes, which says nothing either way.
HISTORY = ["return 0;", "return 0;", "return *(volatile int *)0;", "return 0;", "return 12;",
           "return 12;", "return 12;", "return 0;", "return 0;"]
STEP = """mkdir -p prefix/lib && cc -shared -o prefix/lib/libdemo.so demo.c &&
    ln -sf "$(cc -print-file-name=libibverbs.so.1)" prefix/lib &&
    exec "$0" run --bisect --expect "$1" --target host --stack prefix plain.library"""


@pytest.mark.parametrize("expect, old, new, culprit", [("absent", 0, 5, 4), ("reproduced", 4, 8, 7)])
def test_git_names_the_commit(expect, old, new, culprit, tmp_path):
    def git(*arguments):
        return subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *arguments],
                              cwd=tmp_path, env={**os.environ, **TEST_SCENARIOS}, check=True,
                              capture_output=True, text=True).stdout.strip()

    git("init")
    commits = []
    for number, body in enumerate(HISTORY):
        (tmp_path / "demo.c").write_text(f"int demo_call(void) {{ {body} }} /* {number} */\n")
        git("add", "demo.c")
        git("commit", "-m", f"Step {number}")
        commits.append(git("rev-parse", "HEAD"))

    git("bisect", "start", commits[new], commits[old])
    git("bisect", "run", "sh", "-c", STEP, PROGRAM, expect)
    assert git("rev-parse", "bisect/bad") == commits[culprit]
    assert ("git bisect skip" in git("bisect", "log")) == (expect == "absent")
