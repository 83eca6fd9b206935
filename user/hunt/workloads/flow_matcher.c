// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "descriptor.h"
#include "devx.h"
#include "trial.h"

#define RX MLX5DV_FLOW_TABLE_TYPE_NIC_RX
#define TX MLX5DV_FLOW_TABLE_TYPE_NIC_TX

static uint64_t priority = 1;
static uint64_t header_size = 50;
static struct devx devx;
static struct devx_object counter, table;
static struct ibv_qp *qp;
static struct mlx5dv_flow_matcher *incoming, *outgoing;
static struct ibv_flow_action *rewrite, *unwrap, *wrap;
static struct mlx5dv_steering_anchor *anchor;
static struct ibv_flow *flow;

/* The first byte of a frame's source address. */
static struct mlx5dv_flow_match_parameters *source(uint8_t byte)
{
	static uint64_t match[9];

	match[0] = sizeof(match) - sizeof(*match);
	match[1] = htole64(byte);
	return (void *)match;
}

static int make_raw_qp(struct trial *t)
{
	struct ibv_cq *cq;

	open_devx(t, &devx);
	cq = create_cq(t, devx.context);
	qp = try_create_typed_qp(alloc_pd(t, devx.context), cq, IBV_QPT_RAW_PACKET);
	return !qp;
}

static int make_matchers(struct trial *t)
{
	struct mlx5dv_flow_matcher_attr attr = { .priority = priority,
						 .match_criteria_enable = 1,
						 .match_mask = source(0xff),
						 .comp_mask = MLX5DV_FLOW_MATCHER_MASK_FT_TYPE };

	incoming = mlx5dv_create_flow_matcher(devx.context, &attr);
	attr.ft_type = TX;
	outgoing = mlx5dv_create_flow_matcher(devx.context, &attr);
	return !incoming || !outgoing;
}

static int make_rewrite(struct trial *t)
{
	uint64_t set_ether_type = htobe64(0x1003001000001234);

	rewrite = mlx5dv_create_flow_action_modify_header(devx.context, 8, &set_ether_type, RX);
	return !rewrite;
}

static int make_tunnel(struct trial *t)
{
	static uint8_t header[65536];

	unwrap = mlx5dv_create_flow_action_packet_reformat(
		devx.context, 0, NULL, MLX5DV_FLOW_ACTION_PACKET_REFORMAT_TYPE_L2_TUNNEL_TO_L2, RX);
	wrap = mlx5dv_create_flow_action_packet_reformat(
		devx.context, header_size, header,
		MLX5DV_FLOW_ACTION_PACKET_REFORMAT_TYPE_L2_TO_L2_TUNNEL, TX);
	return !unwrap || !wrap;
}

static int make_targets(struct trial *t)
{
	return devx_create(&devx, &counter, DEVX_IN(ALLOC_FLOW_COUNTER)) ||
	       devx_create(&devx, &table, DEVX_IN(CREATE_FLOW_TABLE, [6] = 200 << 16));
}

static int steer_to_qp(struct trial *t)
{
	struct mlx5dv_flow_action_attr actions[] = {
		{ MLX5DV_FLOW_ACTION_DEST_IBV_QP, .qp = qp },
		{ MLX5DV_FLOW_ACTION_IBV_FLOW_ACTION, .action = unwrap },
		{ MLX5DV_FLOW_ACTION_IBV_FLOW_ACTION, .action = rewrite },
		{ MLX5DV_FLOW_ACTION_COUNTERS_DEVX, .obj = counter.handle },
		{ MLX5DV_FLOW_ACTION_TAG, .tag_value = 1 },
	};

	flow = mlx5dv_create_flow(incoming, source(2), ARRAY_SIZE(actions), actions);
	return !flow;
}

static int steer_elsewhere(struct trial *t)
{
	struct mlx5dv_flow_action_attr onward = { MLX5DV_FLOW_ACTION_DEST_DEVX,
						  .obj = table.handle };
	struct mlx5dv_flow_action_attr drop = { .type = MLX5DV_FLOW_ACTION_DROP };

	return !mlx5dv_create_flow(incoming, source(4), 1, &onward) ||
	       !mlx5dv_create_flow(incoming, source(6), 1, &drop);
}

static int steer_into_tunnel(struct trial *t)
{
	struct mlx5dv_flow_action_attr action = { MLX5DV_FLOW_ACTION_IBV_FLOW_ACTION,
						  .action = wrap };

	return !mlx5dv_create_flow(outgoing, source(2), 1, &action);
}

/* The driver offers anchors only where firmware lets a context use the kernel's tables. */
static int make_anchor(struct trial *t)
{
	struct mlx5dv_steering_anchor_attr attr = { RX, priority, 0 };

	anchor = mlx5dv_create_steering_anchor(devx.context, &attr);
	return !anchor && errno != EOPNOTSUPP && errno != EPROTONOSUPPORT;
}

static int destroy_flow(struct trial *t)
{
	return ibv_destroy_flow(flow);
}

static int destroy_rewrite(struct trial *t)
{
	return ibv_destroy_flow_action(rewrite);
}

WORKLOAD(.summary = "Flow rules in the adapter's own format, which rewrite frames",
	 .steps = { STEP(make_raw_qp), STEP(make_matchers), STEP(make_rewrite), STEP(make_tunnel),
		    STEP(make_targets), STEP(steer_to_qp), STEP(steer_elsewhere),
		    STEP(steer_into_tunnel), STEP(make_anchor), STEP(destroy_flow),
		    STEP(destroy_rewrite) },
	 .values = { COUNT(priority), COUNT(header_size) }, .sim = "link=roce");
