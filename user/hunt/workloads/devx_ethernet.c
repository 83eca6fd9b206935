// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "descriptor.h"
#include "devx.h"
#include "trial.h"

#define READY (1 << 20)
#define CYCLIC (1 << 28)
#define DROP 2

static uint64_t table_level = 10;
static struct devx devx;
static struct devx_object cq, domain, sender, sq, rq, spread, receiver, table, group, rule, counter;

static int open_context(struct trial *t)
{
	open_devx(t, &devx);
	return devx_create_cq(&devx, &cq, 4);
}

static int make_sender(struct trial *t)
{
	return devx_create(&devx, &domain, DEVX_IN(ALLOC_TRANSPORT_DOMAIN)) ||
	       devx_create(&devx, &sender, DEVX_IN(CREATE_TIS, [17] = domain.id));
}

static int make_devx_sq(struct trial *t)
{
	return devx_create(&devx, &sq,
			   DEVX_IN(CREATE_SQ, [10] = cq.id, [16] = 1 << 16, [19] = sender.id,
				   [20] = CYCLIC, [23] = devx.uar, DEVX_QUEUE(&devx, 6)));
}

static int make_devx_rq(struct trial *t)
{
	return devx_create(&devx, &rq,
			   DEVX_IN(CREATE_RQ, [10] = cq.id, [20] = CYCLIC, DEVX_QUEUE(&devx, 4)));
}

static int start_queues(struct trial *t)
{
	return devx_modify(&sq, DEVX_IN(MODIFY_SQ, [8] = READY)) ||
	       devx_modify(&rq, DEVX_IN(MODIFY_RQ, [8] = READY));
}

static int make_receiver(struct trial *t)
{
	return devx_create(&devx, &spread, DEVX_IN(CREATE_RQT, [13] = 1, [14] = 1, [68] = rq.id)) ||
	       devx_create(&devx, &receiver,
			   DEVX_IN(CREATE_TIR, [9] = 1 << 28, [16] = spread.id, [17] = domain.id));
}

static int modify_objects(struct trial *t)
{
	return devx_modify(&sender, DEVX_IN(MODIFY_TIS)) ||
	       devx_modify(&spread, DEVX_IN(MODIFY_RQT)) ||
	       devx_modify(&receiver, DEVX_IN(MODIFY_TIR));
}

static int query_queues(struct trial *t)
{
	return devx_query(&sq, QUERY_SQ) || devx_query(&rq, QUERY_RQ) ||
	       devx_query(&sender, QUERY_TIS) || devx_query(&spread, QUERY_RQT) ||
	       devx_query(&receiver, QUERY_TIR);
}

static int make_flow_table(struct trial *t)
{
	return devx_create(&devx, &table,
			   DEVX_IN(CREATE_FLOW_TABLE, [6] = table_level << 16 | 2)) ||
	       devx_create(&devx, &group, DEVX_IN(CREATE_FLOW_GROUP, [5] = table.id));
}

static int make_flow_entry(struct trial *t)
{
	return devx_create(
		&devx, &rule,
		DEVX_IN(SET_FLOW_TABLE_ENTRY, [5] = table.id, [17] = group.id, [19] = DROP));
}

static int change_flows(struct trial *t)
{
	return devx_modify(&rule, DEVX_IN(SET_FLOW_TABLE_ENTRY, [1] = 1, [5] = table.id,
					  [17] = group.id, [19] = DROP)) ||
	       devx_modify(&(struct devx_object){ table.handle, 0 },
			   DEVX_IN(MODIFY_FLOW_TABLE, [3] = 1, [5] = table.id));
}

/* One sets the EtherType, and the other has a tunnel's header of 50 zeros. */
static int make_rewrites(struct trial *t)
{
	return devx_create(&devx, &(struct devx_object){},
			   DEVX_IN(ALLOC_MODIFY_HEADER_CONTEXT, [3] = 1, [4] = 0x10030010)) ||
	       devx_create(&devx, &(struct devx_object){},
			   DEVX_IN(ALLOC_PACKET_REFORMAT_CONTEXT, [7] = 2 << 24 | 50));
}

static int make_flow_counter(struct trial *t)
{
	return devx_create(&devx, &counter, DEVX_IN(ALLOC_FLOW_COUNTER));
}

static int destroy_flow_entry(struct trial *t)
{
	return mlx5dv_devx_obj_destroy(rule.handle);
}

WORKLOAD(.summary = "Ethernet queues and flow tables made through DEVX",
	 .steps = { STEP(open_context), STEP(make_sender), STEP(make_devx_sq), STEP(make_devx_rq),
		    STEP(start_queues), STEP(make_receiver), STEP(modify_objects),
		    STEP(query_queues), STEP(make_flow_table), STEP(make_flow_entry),
		    STEP(change_flows), STEP(make_rewrites), STEP(make_flow_counter),
		    STEP(destroy_flow_entry) },
	 .values = { COUNT(table_level) }, .sim = "link=roce");
