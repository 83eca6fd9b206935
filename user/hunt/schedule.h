/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Which trials a hunt makes, and in which order: cheap and varied ones first. */
#ifndef HUNT_SCHEDULE_H
#define HUNT_SCHEDULE_H

#include "user/hunt/oracle.h"
#include "user/hunt/workloads.h"

/* One for each kind of fault, with and without a reload; one for pairs; and one that goes first. */
#define QUEUE_PAIRS (2 * KIND_COUNT)
#define QUEUE_FIRST (QUEUE_PAIRS + 1)
#define QUEUE_COUNT (QUEUE_FIRST + 1)

struct candidate {
	struct hunt_trial trial;
	const struct workload_info *workload;
	/* Its turn among those that are like it, and then its place by the seed. */
	unsigned int round;
	uint64_t lot;
	bool is_taken;
};

struct schedule {
	const struct hunt_plan *plan;
	const struct workloads *workloads;
	struct queue {
		struct candidate *candidates;
		size_t count, next;
		/* What its trials have cost, in the time of a cheap one. */
		double cost;
	} queues[QUEUE_COUNT];
	/* {NAME: null} for trials that are made or queued, {CLASS: count} of guests spent in vain. */
	json_object *known, *waste;
	/* {CLASSES: count} of the pairs that have been queued. */
	json_object *pair_turns;
	/* {WORKLOAD: {STEP: {POINT: count}}} with no fault. */
	json_object *counts;
};

void schedule_init(struct schedule *schedule, const struct hunt_plan *plan,
		   const struct workloads *workloads);
void schedule_free(struct schedule *schedule);

/* For a resumed hunt, before anything is added. */
void schedule_skip(struct schedule *schedule, const char *name);

/* Adds the faults that the runner's @report of a survey makes possible. */
void schedule_add_survey(struct schedule *schedule, const struct workload_info *workload,
			 json_object *report);

/* Call it once, after the last survey. */
void schedule_sort(struct schedule *schedule);

/*
 * Both add to the JSON array @pairs the second faults that could follow that of @trial. The first
 * fails the commands that, by its @report, it sent and the survey did not. The second is for a
 * trial that has reached new code.
 */
void pair_with_error_path(const struct schedule *schedule, const struct hunt_trial *trial,
			  json_object *report, json_object *pairs);
void pair_with_next_step(const struct schedule *schedule, const struct hunt_trial *trial,
			 json_object *pairs);
void schedule_add_pairs(struct schedule *schedule, json_object *pairs);

/* Prefers one for a guest that started with the workload's @sim. Returns its queue, or -1 at the end. */
int schedule_next(struct schedule *schedule, const char *sim, struct hunt_trial *trial);

void schedule_charge(struct schedule *schedule, int queue, const struct trial_result *result);

/* @trial has cost a guest and shown nothing new. Those like it will soon have to wait. */
void schedule_discourage(struct schedule *schedule, const struct hunt_trial *trial);

#endif
