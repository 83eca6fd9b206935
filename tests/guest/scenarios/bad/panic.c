// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Panics the kernel.
 */
#include "common/file.h"
#include "tests/guest/scenarios/stub.h"

static void trigger(struct trial *t)
{
	write_file("/proc/sysrq-trigger", "c");
}

const struct scenario scenario = { STUB_WITH_CONTROL(trigger), .needs = NEED_DESTRUCTIVE };
