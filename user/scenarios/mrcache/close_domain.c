// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Without FI_MR_LOCAL, rxm registers a write's source buffer by itself, through
 * the cache, and releases it when it sees the completion. A program that closes
 * down without driving progress leaves that entry in use, and closing the domain
 * trips an assertion in ofi_bufpool_destroy(). Reported on libfabric-users in
 * July 2020, under both memory monitors.
 *
 * Only a build with assertions aborts; see mrcache.close_domain_leak for the others.
 */
#include "fabric.h"
#include "trial.h"

#define LENGTH (64 * KIB)

static void write_and_close(struct trial *t, bool mr_local, bool drain)
{
	uint8_t *source = map_filled(t, LENGTH, 1), *target = map_filled(t, LENGTH, 0);
	struct fid_mr *source_mr = NULL, *target_mr;
	struct fi_info *hints;
	struct fabric fabric;

	use_monitor(t);
	hints = fabric_hints(t, "verbs;ofi_rxm", FI_EP_RDM);
	hints->domain_attr->mr_mode |= mr_local ? FI_MR_LOCAL : 0;
	open_domain(t, &fabric, hints);
	open_endpoint(t, &fabric);
	target_mr = fabric_reg(t, &fabric, target, LENGTH);
	if (mr_local)
		source_mr = fabric_reg(t, &fabric, source, LENGTH);

	fabric_post_write(t, &fabric, source, source_mr ? fi_mr_desc(source_mr) : NULL, target,
			  fi_mr_key(target_mr), LENGTH);
	if (drain)
		fabric_await_completion(t, &fabric);
	close_endpoint(t, &fabric);
	must_succeed(t,
		     fi_close(&target_mr->fid) ?:
			     source_mr	       ? fi_close(&source_mr->fid) :
						 0,
		     "fi_close(mr)");

	begin_step(t, "fi_close(domain)");
	step_outcome(t, "returned %d", fi_close(&fabric.domain->fid));
	end_step(t, 0);
}

static void no_progress(struct trial *t)
{
	write_and_close(t, false, false);
}

static void fi_mr_local(struct trial *t)
{
	write_and_close(t, true, false);
}

static void completion_drained(struct trial *t)
{
	write_and_close(t, false, true);
}

static void cache_off(struct trial *t)
{
	disable_cache();
	no_progress(t);
}

const struct scenario scenario = {
	.summary = "Closing a libfabric domain with a cache entry in use trips an assertion",
	.needs = NEED_VERBS | NEED_TRAFFIC | NEED_RDMA_CM,
	.symptom = { .call = "fi_close(domain)", .signal = SIGABRT, .library = "libfabric", .output = "ofi_bufpool_destroy: Assertion*use_cnt" },
	.trigger = no_progress,
	.controls = { CONTROL(fi_mr_local), CONTROL(completion_drained), CONTROL(cache_off) },
	.variants = CACHE_MONITORS,
	.stack = "libfabric=2.1-debug",
	.known = {
		{ "libfabric-build=debug", REPRODUCED, NULL },
		{ "libfabric-build=release", ABSENT, "this build has no assertions" },
	},
};
