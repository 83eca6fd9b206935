// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "flow_rule.h"

#include <string.h>

struct ibv_qp *open_raw_qp(struct trial *t)
{
	struct ibv_pd *pd = open_pd(t);
	struct ibv_qp *qp = try_create_typed_qp(pd, create_cq(t, pd->context), IBV_QPT_RAW_PACKET);

	must(t, qp, "ibv_create_qp");
	return qp;
}

struct flow_rule ether_type_rule(const void *action, size_t size)
{
	struct flow_rule rule = {
		.head = { .size = offsetof(struct flow_rule, action) + size,
			  .num_of_specs = size ? 2 : 1,
			  .port = 1 },
		.match = { .type = IBV_FLOW_SPEC_ETH,
			   .size = sizeof(struct ibv_flow_spec_eth),
			   .val.ether_type = 0x1234,
			   .mask.ether_type = 0xffff },
	};

	memcpy(rule.action, action, size);
	return rule;
}
