// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The cache finds a registration by address, and relies on a monitor to learn
 * that the pages behind an address have changed. Neither monitor sees a shared
 * file being truncated and grown again. The next registration is then the old
 * one, and a remote write completes into pages that the process no longer has.
 */
#include "fabric.h"
#include "trial.h"

#define LENGTH (64 * KIB)
#define MARKER 0xa5

enum renewal {
	TRUNCATE,
	REMAP
};

static uint8_t *map_file(struct trial *t, int fd, void *address)
{
	void *pages;

	must(t, !ftruncate(fd, LENGTH), "ftruncate");
	pages = mmap(address, LENGTH, PROT_READ | PROT_WRITE,
		     MAP_SHARED | (address ? MAP_FIXED : 0), fd, 0);
	must(t, pages != MAP_FAILED, "mmap");
	return memset(pages, 0, LENGTH);
}

static void write_after(struct trial *t, enum renewal renewal)
{
	int fd = memfd_create("buffer", MFD_CLOEXEC);
	uint8_t *source = map_filled(t, LENGTH, MARKER), *target = map_file(t, fd, NULL);
	struct fabric fabric;
	struct fid_mr *mr;

	use_monitor(t);
	open_domain(t, &fabric, fabric_hints(t, "verbs;ofi_rxm", FI_EP_RDM));
	open_endpoint(t, &fabric);
	must_succeed(t, fi_close(&fabric_reg(t, &fabric, target, LENGTH)->fid), "fi_close(mr)");

	if (renewal == REMAP)
		must(t, !munmap(target, LENGTH), "munmap");
	must(t, !ftruncate(fd, 0) && !ftruncate(fd, LENGTH), "ftruncate");
	if (renewal == REMAP)
		map_file(t, fd, target);

	mr = fabric_reg(t, &fabric, target, LENGTH);
	begin_step(t, "fi_write to a buffer whose pages were replaced");
	fabric_post_write(t, &fabric, source, NULL, target, fi_mr_key(mr), LENGTH);
	fabric_await_completion(t, &fabric);
	end_step(t, 0);
	if (!is_filled(target, LENGTH, MARKER))
		observed(t, "completed, and the buffer still holds 0x%02x", target[0]);
	step_outcome(t, "arrived");
}

static void truncated(struct trial *t)
{
	write_after(t, TRUNCATE);
}

static void unmapped_too(struct trial *t)
{
	write_after(t, REMAP);
}

static void cache_off(struct trial *t)
{
	disable_cache();
	truncated(t);
}

const struct scenario scenario = {
	.summary = "A stale cache entry sends a write to pages that the process has lost",
	.needs = NEED_VERBS | NEED_TRAFFIC | NEED_RDMA_CM,
	.symptom = { .call = "fi_write", .observation = "the data is not in the buffer" },
	.trigger = truncated,
	.controls = { CONTROL(unmapped_too), CONTROL(cache_off) },
	.variants = CACHE_MONITORS,
	.known = { { "libfabric>=1.11", REPRODUCED, NULL } },
};
