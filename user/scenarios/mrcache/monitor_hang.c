// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The userfaultfd monitor asks the kernel for a buffer's missing-page faults as
 * well as for its unmapping, and then answers none of them. Once a cached buffer
 * loses a page unseen, as when its file is truncated, touching it never returns.
 */
#include "fabric.h"
#include "trial.h"

#define LENGTH (64 * KIB)

static void touch_under(struct trial *t, const char *monitor)
{
	struct fabric fabric;
	uint8_t *buffer;
	int fd;

	choose_monitor(t, monitor);
	buffer = map_new_file(t, LENGTH, &fd);
	open_domain(t, &fabric, fabric_hints(t, "verbs", FI_EP_MSG));
	must_succeed(t, fi_close(&fabric_reg(t, &fabric, buffer, LENGTH)->fid), "fi_close(mr)");
	must(t, !ftruncate(fd, 0) && !ftruncate(fd, LENGTH), "ftruncate");

	begin_step(t, "reading a buffer that was once registered");
	if (!is_filled(buffer, LENGTH, 0))
		broken(t, "a new file is not all zeros");
	end_step(t, 0);
}

static void userfaultfd(struct trial *t)
{
	touch_under(t, "userfaultfd");
}

static void memhooks(struct trial *t)
{
	touch_under(t, "memhooks");
}

static void cache_off(struct trial *t)
{
	disable_cache();
	userfaultfd(t);
}

const struct scenario scenario = {
	.summary = "Under the userfaultfd monitor, reading a once-registered buffer hangs",
	.needs = NEED_VERBS | NEED_RDMA_CM,
	.symptom = { .call = "reading", .hang = true },
	.trigger = userfaultfd,
	.controls = { CONTROL(memhooks), CONTROL(cache_off) },
	.known = { { "libfabric>=1.11 libfabric<1.18", REPRODUCED, NULL } },
};
