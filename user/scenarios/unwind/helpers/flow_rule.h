/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What ibv_create_flow() takes, on Ethernet. */
#ifndef UNWIND_FLOW_RULE_H
#define UNWIND_FLOW_RULE_H

#include "objects.h"

struct flow_rule {
	struct ibv_flow_attr head;
	struct ibv_flow_spec_eth match;
	/* It follows with no padding. */
	char action[sizeof(struct ibv_flow_spec)];
};

/* With a context, a PD and a CQ of its own. */
struct ibv_qp *open_raw_qp(struct trial *t);

/* For frames of one EtherType. @action is a specification of @size bytes, which may be 0. */
struct flow_rule ether_type_rule(const void *action, size_t size);

#endif
