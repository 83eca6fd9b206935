/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The workloads, as the runner describes them. */
#ifndef HUNT_WORKLOADS_H
#define HUNT_WORKLOADS_H

#include "user/hunt/plan.h"

#define RUNNER "hunt-runner"
#define COMMAND_WORKLOAD "command"

struct workload_info {
	char *name, *summary, *sim;
	struct strings steps;
	bool reloads, is_slow, injects, cleans_up, has_kernel_connection;
	bool chosen;
};

struct workloads {
	struct workload_info *all;
	size_t count;
};

int workloads_load(struct workloads *workloads);
void workloads_free(struct workloads *workloads);

/* Reports a pattern that matches none. With no pattern, a command is hunted alone. */
int choose_workloads(struct workloads *workloads, const struct hunt_plan *plan);

/* NULL if there is none. */
const struct workload_info *workload_named(const struct workloads *workloads, const char *name);

/* Its count of steps if it has none of that name. */
size_t step_index(const struct workload_info *workload, const char *step);

/* How long one of that name may run. */
int workload_seconds(const char *name);

/* The properties that its guest starts with. */
char *workload_properties(const struct workload_info *workload);

#endif
