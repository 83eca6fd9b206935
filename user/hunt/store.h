/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * A hunt's output folder. hunt.json is written again with each finding, and hunt/ has
 * the journal of trials and the coverage counters. An earlier hunt moves to earlier/hunt-N/.
 */
#ifndef HUNT_STORE_H
#define HUNT_STORE_H

#include "user/hunt/finding.h"
#include "user/hunt/plan.h"
#include "user/results/journal.h"
#include "user/results/out_folder.h"
#include "vm/host/coverage.h"

struct hunt_store {
	struct out_folder out;
	/* The same folder from any other. */
	char *absolute;
	struct journal journal;
	/* hunt.json, with members for --resume too. */
	json_object *hunt;
	struct coverage coverage;
};

bool has_hunt_journal(const char *folder);

/* Refuses a folder in which it would have to replace what is not a hunt's. */
int hunt_store_open(struct hunt_store *store, const char *wanted);
void hunt_store_close(struct hunt_store *store);

int hunt_store_begin(struct hunt_store *store, const struct hunt_plan *plan,
		     json_object *environment);

/* The trials so far are then in @store->journal.index. */
int hunt_store_resume(struct hunt_store *store, struct hunt_plan *plan);

void hunt_store_load_coverage(struct hunt_store *store);
/* A resumed hunt makes no trial again, so what they have reached must be kept as it comes. */
int hunt_store_save_coverage(const struct hunt_store *store);

/* @pairs is a JSON array of the trials that this one has led to. @survey is its report, or NULL. */
int hunt_store_add_trial(struct hunt_store *store, const char *name, double seconds,
			 json_object *pairs, json_object *survey);

/* Adds a point to "progress", after counting the lines that have run. */
int hunt_store_sample(struct hunt_store *store);

int hunt_store_publish(const struct hunt_store *store);

#endif
