// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The RDMA core counts the users of an XRC domain that has a file, and takes one
 * off before it destroys the domain. If firmware refuses, ib_uverbs_dealloc_xrcd()
 * adds one again, also to a domain without a file, from which it took none. That
 * domain is then busy for good. The core warns as the context closes, and firmware
 * keeps the domain until the driver is unbound.
 */
#include <fcntl.h>

#include "firmware.h"
#include "trial.h"

static void close_twice(struct trial *t, int file)
{
	struct ibv_xrcd_init_attr attr = {
		.comp_mask = IBV_XRCD_INIT_ATTR_FD | IBV_XRCD_INIT_ATTR_OFLAGS,
		.fd = file,
		.oflags = O_CREAT,
	};
	struct ibv_xrcd *domain = ibv_open_xrcd(open_device(t), &attr);

	must(t, domain, "ibv_open_xrcd");
	inject_fault(t, "DEALLOC_XRCD:status=0x1");
	if (!ibv_close_xrcd(domain))
		broken(t, "ibv_close_xrcd hid the refusal");

	begin_step(t, "ibv_close_xrcd, a second time");
	end_step(t, ibv_close_xrcd(domain));
}

static void without_file(struct trial *t)
{
	close_twice(t, -1);
}

static void with_file(struct trial *t)
{
	close_twice(t, memfd_create("domain", 0));
}

const struct scenario scenario = {
	.summary = "One refusal by firmware leaves an XRC domain busy for good",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DESTRUCTIVE,
	.symptom = { .call = "ibv_close_xrcd", .error = EBUSY },
	.trigger = without_file,
	.controls = { CONTROL(with_file) },
	.known = { KNOWN_EVERYWHERE(REPRODUCED) },
	.intended_warnings = { "uverbs_destroy_ufile_hw", "__uverbs_cleanup_ufile" },
	.strands_objects = true,
	.clean_up = restore_adapter,
};
