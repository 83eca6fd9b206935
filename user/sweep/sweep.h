/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Fails each RDMA call of a command in turn. */
#ifndef SWEEP_SWEEP_H
#define SWEEP_SWEEP_H

#include "user/sweep/plan.h"

struct sweep_request {
	/* With @resume and no command, it is replaced by the stored one. */
	struct sweep_plan *plan;
	const char *out;
	bool resume;
};

enum sweep_outcome {
	SWEEP_FOUND_NOTHING,
	SWEEP_FOUND,
	SWEEP_NO_CALLS,
	SWEEP_WRONG_USAGE,
	SWEEP_NO_ENVIRONMENT,
};

enum sweep_outcome run_sweep(const struct sweep_request *request);

#endif
