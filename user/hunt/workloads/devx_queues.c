// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <poll.h>

#include "descriptor.h"
#include "devx.h"
#include "trial.h"

#define QP_FATAL 0x5
#define CQ_ERROR 0x4
#define SRQ_LIMIT 0x14

static uint64_t log_size = 4;
static struct devx devx;
static struct devx_object cq, srq, qp, target, key;
static struct mlx5dv_devx_event_channel *channel;

static int open_context(struct trial *t)
{
	open_devx(t, &devx);
	return 0;
}

static int make_devx_cq(struct trial *t)
{
	return devx_create_cq(&devx, &cq, log_size);
}

static int make_devx_srq(struct trial *t)
{
	return devx_create(&devx, &srq, DEVX_IN(CREATE_RMP, [8] = 1 << 20, DEVX_QUEUE(&devx, 4)));
}

static int make_devx_qp(struct trial *t)
{
	return devx_create(&devx, &qp,
			   DEVX_IN(CREATE_QP, [6] = 3 << 11, [7] = devx.pd, [8] = 4 << 11,
				   [9] = devx.uar, [37] = cq.id, [45] = cq.id,
				   [49] = 1 << 24 | srq.id, [63] = devx.umem, [66] = devx.umem));
}

static int make_devx_target(struct trial *t)
{
	return devx_create(&devx, &target,
			   DEVX_IN(CREATE_DCT, [6] = cq.id, [9] = srq.id, [10] = devx.pd,
				   [14] = 1 << 24 | 1 << 16));
}

static int make_devx_key(struct trial *t)
{
	return devx_create(&devx, &key,
			   DEVX_IN(CREATE_MKEY, [4] = 1 << 10 | 1 << 8, [5] = 0xffffff00,
				   [7] = devx.pd, [11] = 4096, [25] = devx.umem));
}

static int make_devx_domain(struct trial *t)
{
	return devx_create(&devx, &(struct devx_object){}, DEVX_IN(ALLOC_XRCD));
}

static int subscribe_to_objects(struct trial *t)
{
	uint16_t of_qp[] = { QP_FATAL, SRQ_LIMIT }, of_cq[] = { 0, CQ_ERROR };

	channel = channel ?: mlx5dv_devx_create_event_channel(devx.context, 0);
	return !channel ||
	       mlx5dv_devx_subscribe_devx_event(channel, qp.handle, sizeof(of_qp), of_qp, 1) ||
	       mlx5dv_devx_subscribe_devx_event(channel, cq.handle, sizeof(of_cq), of_cq, 2);
}

static int subscribe_without_data(struct trial *t)
{
	struct mlx5dv_devx_event_channel *terse = mlx5dv_devx_create_event_channel(
		devx.context, MLX5DV_DEVX_CREATE_EVENT_CHANNEL_FLAGS_OMIT_EV_DATA);
	uint16_t type = QP_FATAL;

	return !terse || mlx5dv_devx_subscribe_devx_event(terse, qp.handle, sizeof(type), &type, 3);
}

static int move_devx_qp_to_init(struct trial *t)
{
	return devx_modify(&qp, DEVX_IN(RST2INIT_QP, [6] = 3 << 11, [21] = 1 << 16)) ||
	       devx_modify(&qp, DEVX_IN(INIT2INIT_QP, [21] = 1 << 16));
}

static int start_devx_qp(struct trial *t)
{
	return devx_modify(&qp, DEVX_IN(INIT2RTR_QP, [8] = 1 << 29 | 30 << 24, [11] = qp.id,
					[13] = 1, [21] = 1 << 16)) ||
	       devx_modify(&qp, DEVX_IN(RTR2RTS_QP)) || devx_modify(&qp, DEVX_IN(RTS2RTS_QP));
}

static int arm_objects(struct trial *t)
{
	return devx_modify(&srq, DEVX_IN(MODIFY_RMP, [2] = 1 << 28, [5] = 1, [8] = 1 << 20)) ||
	       devx_modify(&target, DEVX_IN(ARM_DCT_FOR_KEY_VIOLATION));
}

static int query_objects(struct trial *t)
{
	return devx_query(&cq, QUERY_CQ) || devx_query(&srq, QUERY_RMP) ||
	       devx_query(&qp, QUERY_QP) || devx_query(&target, QUERY_DCT) ||
	       devx_query(&key, QUERY_MKEY);
}

/* There are some only after a fault. */
static int read_events(struct trial *t)
{
	uint64_t event[16];

	while (poll(&(struct pollfd){ channel->fd, POLLIN, 0 }, 1, 0) > 0)
		if (mlx5dv_devx_get_event(channel, (void *)event, sizeof(event)) < 0)
			return -1;
	return 0;
}

static int reset_devx_qp(struct trial *t)
{
	return devx_modify(&qp, DEVX_IN(TO_ERR_QP)) || devx_modify(&qp, DEVX_IN(TO_RST_QP));
}

static int destroy_devx_qp(struct trial *t)
{
	return mlx5dv_devx_obj_destroy(qp.handle);
}

static int destroy_devx_target(struct trial *t)
{
	return mlx5dv_devx_obj_destroy(target.handle);
}

WORKLOAD(.summary = "Queues and a key made through DEVX, and their events",
	 .steps = { STEP(open_context), STEP(make_devx_cq), STEP(make_devx_srq), STEP(make_devx_qp),
		    STEP(make_devx_target), STEP(make_devx_key), STEP(make_devx_domain),
		    STEP(subscribe_to_objects), STEP(subscribe_without_data),
		    STEP(move_devx_qp_to_init), STEP(start_devx_qp), STEP(arm_objects),
		    STEP(query_objects), STEP(read_events), STEP(reset_devx_qp),
		    STEP(destroy_devx_qp), STEP(destroy_devx_target) },
	 .values = { COUNT(log_size) });
