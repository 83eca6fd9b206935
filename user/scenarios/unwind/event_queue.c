// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * destroy_unmap_eq() frees an event queue's buffer even if firmware has refused
 * to destroy the queue. That of the commands is still in use then, so the adapter
 * writes an entry into free memory for each command of the rest of the unbind.
 * With page_poison=1, the kernel notices as it hands such a page out again.
 */
#include <fcntl.h>

#include "firmware.h"
#include "kernel_log.h"
#include "trial.h"
#include "unload.h"
#include "workload.h"

#define CORRUPTION "pagealloc: memory corruption"
#define PIPE_SIZE (64 * MIB)

/* A pipe's pages come from the same free lists as a driver's. */
static void take_free_pages(struct trial *t)
{
	int ends[2];

	must(t, !pipe(ends) && fcntl(ends[1], F_SETPIPE_SZ, PIPE_SIZE) > 0, "making a large pipe");
	must(t, write(ends[1], map_filled(t, PIPE_SIZE, 0), PIPE_SIZE) > 0, "filling it");
}

static void unbind_with(struct trial *t, const char *fault)
{
	int log = watch_kernel_log(t);

	if (run_tool(t, "grep", "-qw", "__kernel_unpoison_pages", "/proc/kallsyms"))
		skip(t, "needs a kernel that checks the poison of free pages, as Linux 5.11 does");
	inject_fault(t, fault);
	begin_step(t, "unbinding mlx5_core");
	unbind_adapter(t);
	end_step(t, 0);
	take_free_pages(t);
	if (await_kernel_line(t, log, CORRUPTION, 1))
		observed(t, "a free page was written to");
}

static void event_queues_refused(struct trial *t)
{
	unbind_with(t, "DESTROY_EQ:times=-1");
}

static void doorbell_page_refused(struct trial *t)
{
	unbind_with(t, "DEALLOC_UAR:times=-1");
}

const struct scenario scenario = {
	.summary =
		"The adapter writes to freed pages if firmware refuses to destroy an event queue",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DESTRUCTIVE,
	.symptom = { .call = "unbinding",
		     .observation = "the kernel finds a free page overwritten" },
	.trigger = event_queues_refused,
	.controls = { CONTROL(doorbell_page_refused) },
	.known = { { "linux>=5.11", REPRODUCED, "not fixed in Linux 7.3.8" } },
	.sim = "mkey_cache=off",
	.append = "page_poison=1",
	.seconds = 90,
	.clean_up = power_cycle_adapter,
};
