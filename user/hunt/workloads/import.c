// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "descriptor.h"
#include "trial.h"

static uint64_t handle_offset;
static struct ibv_pd *pd, *imported_pd;
static struct ibv_mr *mr, *imported_mr;
static struct ibv_context *imported;

static int make_region(struct trial *t)
{
	pd = open_pd(t);
	mr = try_reg_mr(pd, map_filled(t, page_size(), 0), page_size());
	return !mr;
}

static int import_context(struct trial *t)
{
	imported = ibv_import_device(dup(pd->context->cmd_fd));
	return !imported;
}

static int import_objects(struct trial *t)
{
	imported_pd = ibv_import_pd(imported, pd->handle + handle_offset);
	imported_mr = imported_pd ? ibv_import_mr(imported_pd, mr->handle) : NULL;
	return !imported_mr;
}

static int use_imported_pd(struct trial *t)
{
	return !try_create_qp(imported_pd, create_cq(t, imported), SMALL_QUEUE);
}

static int deregister_imported(struct trial *t)
{
	return ibv_dereg_mr(imported_mr);
}

static int close_first_context(struct trial *t)
{
	ibv_close_device(pd->context);
	return 0;
}

WORKLOAD(.summary = "A context and its objects, shared as between two processes",
	 .steps = { STEP(make_region), STEP(import_context), STEP(import_objects),
		    STEP(use_imported_pd), STEP(deregister_imported), STEP(close_first_context) },
	 .values = { COUNT(handle_offset) });
