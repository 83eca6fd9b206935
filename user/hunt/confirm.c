// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/confirm.h"

#include <stdio.h>
#include <string.h>

#include "user/hunt/record.h"
#include "user/hunt/reduce.h"
#include "user/hunt/replay.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/deadline.h"

#define REDUCTION_SECONDS 180

struct confirmation {
	struct hunt_job *job;
	json_object *finding;
};

/* A trial that shows it becomes the finding's at once, so that an interruption loses nothing. */
static int shows_finding(void *context, const struct hunt_trial *trial)
{
	const struct confirmation *confirmation = context;
	struct hunt *hunt = confirmation->job->hunt;
	struct trial_result result = {};
	int err = unlocked(hunt, guest_try(&confirmation->job->guest, trial, ALONE, &result));
	bool shown = !err && result.found.kind &&
		     known_finding(hunt, &result.found, false) == confirmation->finding;

	if (shown)
		err = set_finding_trial(hunt, confirmation->finding, trial, &result);
	trial_result_free(&result);
	return err && err != SESSION_KILLED ? err : shown;
}

static enum verdict replay_on(struct hunt *hunt, json_object *finding, const char *kernel,
			      const char *name)
{
	__autofree char *scenario =
		format("%s/%s", hunt->store.absolute, json_text(finding, "scenario"));
	__autofree char *folder = finding_path(hunt, finding, name);
	__autofree_strings struct strings argv = {};

	replay_command(hunt->plan, kernel, scenario, &argv);
	return unlocked(hunt, run_replay(hunt->plan, &argv, folder));
}

static unsigned int count_replays(struct hunt *hunt, json_object *finding)
{
	unsigned int reproduced = 0;

	for (unsigned int i = 1; i <= hunt->plan->replays; i++) {
		__autofree char *name = format("replay-%u", i);

		reproduced += replay_on(hunt, finding, NULL, name) == REPRODUCED;
	}
	return reproduced;
}

static int reduce_and_replay(struct hunt_job *job, json_object *finding)
{
	struct hunt *hunt = job->hunt;
	struct confirmation confirmation = { job, finding };
	const struct reducer reducer = { shows_finding, &confirmation,
					 now() + REDUCTION_SECONDS *
							 hunt->plan->env.timeout_scale };
	const struct workload_info *workload;
	__autofree char *score = NULL;
	struct hunt_trial trial;
	int err;

	if (hunt_trial_from_json(json_object_object_get(finding, "trial"), &trial))
		return 0;
	workload = workload_named(&hunt->workloads, trial.workload);
	if (!workload)
		return 0;
	err = reduce_trial(&reducer, workload, json_flag(finding, "in_checks"), &trial);
	if (!err)
		err = set_finding_trial(hunt, finding, &trial, NULL);
	if (err)
		return err;
	score = format("%u/%u", count_replays(hunt, finding), hunt->plan->replays);
	json_set_text(finding, "reproduces", score);
	terminal_progress(&hunt->terminal, "");
	printf("replayed: %s, %s\n", json_text(finding, "title"), score);
	fflush(stdout);
	return hunt_store_publish(&hunt->store);
}

static bool has_tried(json_object *versions, const char *kernel)
{
	__autofree_strings struct strings tried = {};

	json_strings(versions, "have", &tried);
	json_strings(versions, "lack", &tried);
	json_strings(versions, "unknown", &tried);
	return strings_contain(&tried, kernel);
}

static int try_version(struct hunt *hunt, json_object *finding, const char *kernel)
{
	json_object *versions = json_ensure_object(finding, "versions");
	__autofree char *name = format("linux-%s", basename(kernel));
	enum verdict verdict;
	const char *key;

	if (has_tried(versions, kernel))
		return 0;
	verdict = replay_on(hunt, finding, kernel, name);
	key = verdict == REPRODUCED ? "have" : verdict == ABSENT ? "lack" : "unknown";
	json_object_array_add(json_ensure_array(versions, key), json_object_new_string(kernel));
	return hunt_store_publish(&hunt->store);
}

static int confirm(struct hunt_job *job, json_object *finding)
{
	struct hunt *hunt = job->hunt;
	__autofree char *activity = format("confirming %.60s", json_text(finding, "title"));
	int err = 0;

	terminal_progress(&hunt->terminal, activity);
	if (hunt->plan->replays && !strcmp(json_text(finding, "reproduces"), "0/0"))
		err = reduce_and_replay(job, finding);
	for_each_string(kernel, &hunt->plan->versions)
		if (!err && !hunt->err)
			err = try_version(hunt, finding, kernel);
	return err;
}

void confirm_findings(struct hunt_job *job)
{
	struct hunt *hunt = job->hunt;
	json_object *finding;

	while (!hunt->err &&
	       (finding = json_element(hunt->store.hunt, "findings", hunt->next_finding))) {
		int err;

		hunt->next_finding++;
		err = json_flag(finding, "intended") ? 0 : confirm(job, finding);
		hunt->err = hunt->err ?: err;
	}
}
