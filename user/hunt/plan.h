/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What a hunt was asked to do. */
#ifndef HUNT_PLAN_H
#define HUNT_PLAN_H

#include "user/hunt/proto/trial.h"
#include "vm/host/environment.h"

/* Beside a bit for each kind of fault. */
#define KIND_PAIR KIND_COUNT
#define ALL_KINDS ((2U << KIND_PAIR) - 1)

struct hunt_plan {
	/* These decide which trials it makes. */
	struct environment env;
	/* Globs over the workloads' names. */
	struct strings workloads;
	struct strings command;
	char *folder;
	unsigned int kinds, seed;
	/* @shard counts from 0. */
	unsigned int shard, shards;

	/* These may change when it is resumed. */
	double minutes;
	unsigned int max_trials, replays;
	/* The lines of the user's lists of intended reports. */
	struct strings intended;
	/* Kernels to try each finding on. */
	struct strings versions;
	/* Patterns for the names of the trials to make this time; or none, for all. */
	struct strings only;
};

void hunt_plan_init(struct hunt_plan *plan);
void hunt_plan_free(struct hunt_plan *plan);

json_object *hunt_plan_to_json(const struct hunt_plan *plan);
int hunt_plan_from_json(json_object *object, struct hunt_plan *plan);

/* Whether both would make the same trials. */
bool hunt_plan_equal(const struct hunt_plan *a, const struct hunt_plan *b);

#endif
