// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Without FI_MR_LOCAL, rxm registers a transfer's buffer by itself, through the
 * cache, and releases it at the completion. A program that closes down before
 * then leaves that entry in use, and closing the domain trips an assertion in
 * ofi_bufpool_destroy(). Reported on libfabric-users in July 2020, under both
 * memory monitors.
 *
 * The report left an fi_write() unfinished. Newer versions finish those as the
 * endpoint closes, so this leaves a large fi_send() waiting for its receiver.
 * Only a build with assertions aborts; see mrcache.close_domain_leak for others.
 */
#include "fabric.h"
#include "trial.h"

/* Above what rxm copies through its own buffers. */
#define LENGTH (512 * KIB)

static void receive(struct trial *t, struct fabric *fabric)
{
	static struct fi_context context;

	must_succeed(t,
		     fi_recv(fabric->ep, map_filled(t, LENGTH, 0), LENGTH, NULL, FI_ADDR_UNSPEC,
			     &context),
		     "fi_recv");
	fabric_await_completion(t, fabric);
	fabric_await_completion(t, fabric);
}

static void send_and_close(struct trial *t, bool mr_local, bool drain)
{
	uint8_t *source = map_filled(t, LENGTH, 1);
	struct fid_mr *mr = NULL;
	struct fi_info *hints;
	struct fabric fabric;

	use_monitor(t);
	hints = fabric_hints(t, "verbs;ofi_rxm", FI_EP_RDM);
	if (mr_local)
		REGISTER_LOCALLY(hints);
	open_domain(t, &fabric, hints);
	open_endpoint(t, &fabric);
	if (mr_local)
		mr = fabric_reg(t, &fabric, source, LENGTH);

	fabric_post_send(t, &fabric, source, LENGTH, mr ? fi_mr_desc(mr) : NULL);
	if (drain)
		receive(t, &fabric);
	close_endpoint(t, &fabric);
	if (mr)
		must_succeed(t, fi_close(&mr->fid), "fi_close(mr)");

	begin_step(t, "fi_close(domain)");
	step_outcome(t, "returned %d", fi_close(&fabric.domain->fid));
	end_step(t, 0);
}

static void unfinished_send(struct trial *t)
{
	send_and_close(t, false, false);
}

static void fi_mr_local(struct trial *t)
{
	send_and_close(t, true, false);
}

static void completion_drained(struct trial *t)
{
	send_and_close(t, false, true);
}

static void cache_off(struct trial *t)
{
	disable_cache();
	unfinished_send(t);
}

const struct scenario scenario = {
	.summary = "Closing a libfabric domain with a cache entry in use trips an assertion",
	.needs = NEED_VERBS | NEED_TRAFFIC | NEED_RDMA_CM,
	.symptom = {
		.call = "fi_close(domain)",
		.signal = SIGABRT,
		.library = "libfabric",
		.output = "ofi_bufpool_destroy: Assertion*use_cnt",
	},
	.trigger = unfinished_send,
	.controls = { CONTROL(fi_mr_local), CONTROL(completion_drained), CONTROL(cache_off) },
	.variants = CACHE_MONITORS,
	.stack = "libfabric=2.1-debug",
	.known = {
		{ "libfabric-build=debug", REPRODUCED, NULL },
		{ "libfabric-build=release", ABSENT, "this build has no assertions" },
	},
};
