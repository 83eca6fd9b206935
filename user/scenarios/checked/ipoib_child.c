// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The last thing that ipoib_dev_init() allocates is its table of neighbours. If
 * that fails, it calls ipoib_ib_dev_cleanup(), whose netif_tx_unlock() schedules
 * the queues of an interface that has no qdisc yet. The oops leaves RTNL locked.
 */
#include <stdlib.h>

#include "trial.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/file.h"
#include "workload.h"

#define PKEY "0x8001"
#define NEVER 100000
/* The count varies with the pages that the slab allocator needs, so it is taken anew each time. */
#define TRIES 50
#define SPREAD 5
/* A trial can list no more than 16 different faults. */
#define REACH 7

static int tell_parent(struct trial *t, const char *file)
{
	static const char *parent;
	char *path;

	parent = parent ?: bring_up_interface(t, NULL);
	path = format("/sys/class/net/%s/%s", parent, file);
	if (access(path, F_OK))
		skip(t, "needs an InfiniBand port");
	return write_file(path, PKEY);
}

/* Returns how many allocations there were, if that is fewer than @nth. */
static unsigned int add_child(struct trial *t, unsigned int nth)
{
	unsigned int left;
	int err;

	fail_allocations_in(t, "ipoib_ndo_init", nth);
	err = tell_parent(t, "create_child");
	left = end_allocation_fault(t);
	if (!err)
		must_succeed(t, tell_parent(t, "delete_child"), "deleting the child");
	return nth - left;
}

static void last_allocations(struct trial *t)
{
	int usual;

	add_child(t, NEVER);
	usual = add_child(t, NEVER) - SPREAD / 2;
	begin_step(t, "adding an IPoIB child while one of its last allocations fails");
	for (int i = 0; i < TRIES; i++) {
		int nth = add_child(t, NEVER) - i % SPREAD;

		if (abs(nth - usual) <= REACH)
			add_child(t, nth);
	}
	end_step(t, 0);
}

static void first_allocations(struct trial *t)
{
	begin_step(t, "adding an IPoIB child while one of its first allocations fails");
	for (int nth = 1; nth <= SPREAD; nth++)
		add_child(t, nth);
	end_step(t, 0);
}

const struct scenario scenario = {
	.summary = "Adding an IPoIB interface oopses if there is no memory for its neighbours",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DEBUG_KERNEL | NEED_DESTRUCTIVE,
	.symptom = { .call = "adding an IPoIB child", .kernel_fault = "__netif_schedule+0x" },
	.trigger = last_allocations,
	.controls = { CONTROL(first_allocations) },
	.known = { { "linux>=6.12", REPRODUCED, "not fixed in Linux 7.3.8" } },
	.append = "mlx5_core.prof_sel=0 oops=panic",
	.seconds = 240,
};
