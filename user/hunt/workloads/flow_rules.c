// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "descriptor.h"
#include "trial.h"

/* clang-format off */
#define SPEC(kind, name, ...) \
	&(struct ibv_flow_spec_##name){ IBV_FLOW_SPEC_##kind, sizeof(struct ibv_flow_spec_##name), __VA_ARGS__ }
#define RULE(type, flags, ...) add_rule(type, flags, (void *[]){ __VA_ARGS__, NULL })
/* clang-format on */

static uint64_t priority = 1;
static uint64_t tag = 7;
static struct ibv_qp *qp;
static struct ibv_counters *counters;
static struct ibv_flow *flow;

static int add_rule(enum ibv_flow_attr_type type, uint32_t flags, void **specs)
{
	struct {
		struct ibv_flow_attr head;
		char specs[512];
	} rule = { { .type = type, .size = sizeof(rule.head), .port = 1, .flags = flags }, {} };

	rule.head.priority = type == IBV_FLOW_ATTR_NORMAL ? priority : 0;
	for (; *specs; specs++, rule.head.num_of_specs++) {
		struct ibv_flow_spec spec;

		memcpy(&spec.hdr, *specs, sizeof(spec.hdr));
		memcpy((char *)&rule + rule.head.size, *specs, spec.hdr.size);
		rule.head.size += spec.hdr.size;
	}
	flow = ibv_create_flow(qp, &rule.head);
	return !flow;
}

static int make_raw_qp(struct trial *t)
{
	struct ibv_pd *pd = open_pd(t);

	qp = try_create_typed_qp(pd, create_cq(t, pd->context), IBV_QPT_RAW_PACKET);
	return !qp;
}

static int tag_tcp_on_vlan(struct trial *t)
{
	return RULE(IBV_FLOW_ATTR_NORMAL, 0,
		    SPEC(ETH, eth, .val = { .ether_type = htobe16(0x800), .vlan_tag = 0x700 },
			 .mask = { .ether_type = 0xffff, .vlan_tag = 0xffff }),
		    SPEC(IPV4_EXT, ipv4_ext, .val.proto = 6, .mask.proto = 0xff),
		    SPEC(TCP, tcp_udp, .val.dst_port = 1, .mask.dst_port = 0xffff),
		    SPEC(ACTION_TAG, action_tag, .tag_id = tag));
}

static int copy_vxlan_over_ipv6(struct trial *t)
{
	return RULE(IBV_FLOW_ATTR_NORMAL, IBV_FLOW_ATTR_FLAGS_DONT_TRAP,
		    SPEC(IPV6, ipv6, .val.dst_ip[0] = 0x20, .mask.dst_ip[0] = 0xff),
		    SPEC(UDP, tcp_udp, .val.dst_port = htobe16(4789), .mask.dst_port = 0xffff),
		    SPEC(VXLAN_TUNNEL, tunnel, .val.tunnel_id = htobe32(1),
			 .mask.tunnel_id = htobe32(0xffffff)));
}

static int drop_outgoing_gre(struct trial *t)
{
	return RULE(IBV_FLOW_ATTR_NORMAL, IBV_FLOW_ATTR_FLAGS_EGRESS,
		    SPEC(GRE, gre, .val.protocol = 8, .mask.protocol = 0xffff),
		    SPEC(ACTION_DROP, action_drop, ));
}

static int take_multicast(struct trial *t)
{
	return RULE(IBV_FLOW_ATTR_NORMAL, 0,
		    SPEC(ETH, eth, .val.dst_mac = { 1, 2 }, .mask.dst_mac = { 0xff, 0xff }));
}

static int take_leftovers(struct trial *t)
{
	return RULE(IBV_FLOW_ATTR_ALL_DEFAULT, 0, NULL);
}

static int make_counters(struct trial *t)
{
	struct ibv_counter_attach_attr bytes = { IBV_COUNTER_BYTES, 0, 0 };

	counters = ibv_create_counters(qp->context, &(struct ibv_counters_init_attr){});
	return !counters || ibv_attach_counters_point_flow(counters, &bytes, NULL);
}

static int count_frames(struct trial *t)
{
	return RULE(IBV_FLOW_ATTR_NORMAL, 0,
		    SPEC(ETH, eth, .val.ether_type = 0x1234, .mask.ether_type = 0xffff),
		    &(struct ibv_flow_spec_counter_action){
			    IBV_FLOW_SPEC_ACTION_COUNT, sizeof(struct ibv_flow_spec_counter_action),
			    counters });
}

static int read_counters(struct trial *t)
{
	uint64_t bytes;

	return ibv_read_counters(counters, &bytes, 1, 0);
}

static int destroy_flow(struct trial *t)
{
	return ibv_destroy_flow(flow);
}

static int destroy_counters(struct trial *t)
{
	return ibv_destroy_counters(counters);
}

WORKLOAD(.summary = "Flow rules of each kind, and their counters",
	 .steps = { STEP(make_raw_qp), STEP(tag_tcp_on_vlan), STEP(copy_vxlan_over_ipv6),
		    STEP(drop_outgoing_gre), STEP(take_multicast), STEP(take_leftovers),
		    STEP(make_counters), STEP(count_frames), STEP(read_counters),
		    STEP(destroy_flow), STEP(destroy_counters) },
	 .values = { COUNT(priority), COUNT(tag) }, .sim = "link=roce");
