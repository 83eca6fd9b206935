/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Decides what a trial has shown, from the kernel's log and the runner's report. */
#ifndef HUNT_ORACLE_H
#define HUNT_ORACLE_H

#include "user/hunt/proto/trial.h"
#include "user/hunt/title.h"
#include "user/sweep/observe.h"

struct trial_result {
	/* The first thing that is not intended. Its kind is NULL if there was none. */
	struct sighting found;
	/* Whether that showed only in the checks. */
	bool in_checks;
	/* The kernel's intended reports before it. */
	struct sighting *intended;
	size_t intended_count;

	/* The runner's report on the workload, or NULL. */
	json_object *report;
	struct strings kernel_log;
	/* The latest fault in words, for a title; or NULL. */
	char *blame;
	/* If it @was_counted: the branches that it and the trials since the last count were first to run. */
	long new_branches;
	bool was_counted, was_checked, spent_guest;
	/* The guest can go on with a fresh driver, but may be harmed; or was so before this trial. */
	bool soiled_guest, had_soiled_guest;
};

struct oracle {
	const struct strings *intended;
	/* The faults since the driver was bound, as is_intended() takes them. */
	struct strings causes;
};

/* Adds the causes of a @trial, whose lines are in @result->kernel_log. */
void note_faults(struct oracle *oracle, const struct hunt_trial *trial,
		 struct trial_result *result);

/* Evaluates one job of a trial, whose lines of @result->kernel_log start at @first_line. */
void consult_oracles(const struct oracle *oracle, const struct observation *seen, size_t first_line,
		     struct trial_result *result);

/* The first line of the runner's report under @key, or NULL. */
const char *reported(json_object *report, const char *key);

void trial_result_free(struct trial_result *result);

#endif
