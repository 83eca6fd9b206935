/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What each test file starts from. Criterion runs every test in a process of its own. */
#ifndef TESTS_UNIT_MLX5SIM_FIXTURE_H
#define TESTS_UNIT_MLX5SIM_FIXTURE_H

#include <criterion/criterion.h>

#include "common/compiler.h"
#include "requests.h"

static struct rig the_rig, *const rig = &the_rig;

static inline void boot(void)
{
	rig_boot(rig, NULL);
}

static inline void shut_down(void)
{
	rig_close(rig);
}

static inline uint32_t syndrome(void)
{
	return ifc_get(sim_command_out, rig->request.out, syndrome);
}

static inline uint32_t live(enum object_type type)
{
	return object_count(&rig->dev.objects, type);
}

static inline void control(const char *line)
{
	const char *reply = rig_control(rig, line);

	cr_assert_str_eq(reply, "ok\n", "%s: %s", line, reply);
}

#endif
