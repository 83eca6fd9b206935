// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/libtest/verbs/leaked_tasks.h"

#include <string.h>
#include <sys/param.h>

#include "user/lib/util/alloc.h"
#include "user/lib/util/deadline.h"
#include "user/lib/util/file.h"

#define CACHE "/sys/kernel/slab/task_struct"
#define LAST_COUNT "/dev/shm/mlx5repro-stray-tasks"

static long count_threads(void)
{
	__autofree char *load = read_file("/proc/loadavg");
	const char *slash = load ? strchr(load, '/') : NULL;

	return slash ? strtol(slash + 1, NULL, 10) : 0;
}

/* Beside the leaked ones, these are idle tasks, and those that wait for an RCU grace period. */
static long count_stray_tasks(void)
{
	__autofree char *aliases = read_file(CACHE "/aliases");
	long threads, objects;

	/* A cache that has been merged holds other objects too. */
	if (!aliases || strcmp(aliases, "0") != 0)
		return 0;
	do {
		__autofree char *text = NULL;

		threads = count_threads();
		/* Until this, what a processor or KASAN has set aside counts as in use. */
		if (write_file(CACHE "/shrink", "1") || !(text = read_file(CACHE "/objects")))
			return 0;
		objects = strtol(text, NULL, 10);
	} while (threads != count_threads());
	return MAX(objects - threads, 0);
}

long take_leaked_tasks(struct trial *t, double seconds)
{
	long before = read_number(LAST_COUNT), count;
	__autofree char *text = NULL;
	double deadline = trial_deadline(t, seconds);

	while ((count = count_stray_tasks()) > before && retry_until(deadline))
		continue;
	text = format("%ld", count);
	write_file(LAST_COUNT, text);
	return MAX(count - before, 0);
}
