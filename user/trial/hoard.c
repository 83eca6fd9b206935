// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "hoard.h"

#include "children.h"
#include "firmware.h"

#define SPARE_OBJECTS 16
#define MOST_OBJECTS 4096

static void hoard(struct trial *t, void *context)
{
	hoard_fn create = *(hoard_fn *)context;
	struct ibv_pd *pd = open_pd(t);
	struct ibv_cq *cq = create_cq(t, pd->context);
	unsigned int count = 0;

	while (create(t, pd, cq))
		if (++count == MOST_OBJECTS)
			broken(t, "the adapter's limit was not reached");
	must(t, count, "filling the adapter");
	note(t, "another process holds %u, and then got %s", count, error_name(errno));
}

pid_t start_hoarder(struct trial *t, hoard_fn create)
{
	return start_holder(t, hoard, &create);
}

void exhaust_adapter(struct trial *t, const char *kind, hoard_fn create, bool lets_go)
{
	pid_t hoarder;

	limit_adapter(t, kind, SPARE_OBJECTS);
	hoarder = start_hoarder(t, create);
	if (lets_go)
		kill_child(t, hoarder);
}

void *hoard_qp(struct trial *t, struct ibv_pd *pd, struct ibv_cq *cq)
{
	return try_create_qp(pd, cq, 1);
}
