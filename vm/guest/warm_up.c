// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/guest/warm_up.h"

#include <infiniband/verbs.h>
#include <string.h>

static void register_once(struct ibv_device *device)
{
	struct ibv_context *context = ibv_open_device(device);
	struct ibv_pd *pd = context ? ibv_alloc_pd(context) : NULL;
	char byte = 0;
	struct ibv_mr *mr = pd ? ibv_reg_mr(pd, &byte, 1, IBV_ACCESS_LOCAL_WRITE) : NULL;

	if (mr)
		ibv_dereg_mr(mr);
	if (pd)
		ibv_dealloc_pd(pd);
	if (context)
		ibv_close_device(context);
}

/* A failure is not ours to report: the scenario meets it next. */
void warm_up(const char *device)
{
	struct ibv_device **devices = ibv_get_device_list(NULL);

	if (!devices)
		return;
	for (struct ibv_device **each = devices; *each; each++)
		if (!strcmp(ibv_get_device_name(*each), device))
			register_once(*each);
	ibv_free_device_list(devices);
}
