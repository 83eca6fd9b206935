/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* One job's guest. Trials share it, and its driver, for as long as nothing is amiss. */
#ifndef HUNT_GUEST_H
#define HUNT_GUEST_H

#include "user/hunt/oracle.h"
#include "user/hunt/workloads.h"

/* What every guest of a hunt has in common. */
struct guest_settings {
	const struct hunt_plan *plan;
	const struct workloads *workloads;
	struct strings intended, variables;
	/* For the kernel's command line: what a hunt needs and then the user's own, after a space. */
	char *append;
	/* Gets each FRAME_COVERAGE, and returns its new branches. NULL if there are none to get. */
	long (*take_coverage)(void *context, const struct frame *frame);
	void *context;
};

struct guest {
	const struct guest_settings *settings;
	char *logs;
	struct environment env;
	char *properties;
	struct session session;
	struct oracle oracle;
	/* Its driver is unbound, or has yet to make what it makes on first use. */
	bool is_cold;
	/* Its kernel has warned or leaked; and its driver has not been unbound since. */
	bool is_soiled, needs_unbind;
	/* The trials since the last checks; after those, the ones that they were for. */
	struct hunt_trial *batch;
	size_t batch_count;
	bool batch_is_checked;
	/* The trials since its coverage was last read. */
	unsigned int uncounted;
};

enum trial_mode {
	/* The checks are made only if something is amiss, or the batch is full. */
	BATCHED,
	/* The same, and it counts what there is to fail. */
	SURVEY,
	/* Its own checks are made, and no others, in a guest that is not soiled. */
	ALONE,
};

void guest_init(struct guest *guest, const struct guest_settings *settings, const char *logs);
void guest_free(struct guest *guest);

/* Whether it is running, and with the properties that @workload needs. */
bool guest_suits(const struct guest *guest, const struct workload_info *workload);

/* Such a trial brings out what earlier ones have left, as the checks do. */
bool takes_driver_down(const struct guest *guest, const struct hunt_trial *trial);

/* Starts one that does, if need be. */
int guest_start(struct guest *guest, const struct workload_info *workload);

/* Both replace @result. An error means that no guest can be had; SESSION_KILLED, for this trial. */
int guest_try(struct guest *guest, const struct hunt_trial *trial, enum trial_mode mode,
	      struct trial_result *result);
int guest_check_batch(struct guest *guest, struct trial_result *result);

static inline bool has_unchecked_trials(const struct guest *guest)
{
	return guest->batch_count && !guest->batch_is_checked;
}

#endif
