// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/search.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "user/hunt/record.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/deadline.h"
#include "user/lib/util/message.h"

/* Counting lines takes seconds, so the samples grow further apart. */
#define SAMPLE_SECONDS 60
#define SAMPLE_GROWTH 1.2

static __printf(2, 3) void note_unavailable(struct hunt *hunt, const char *fmt, ...)
{
	__autofree char *text = NULL;
	va_list args;

	va_start(args, fmt);
	text = vformat(fmt, args);
	va_end(args);
	json_object_array_add(json_object_object_get(hunt->store.hunt, "unavailable"),
			      json_object_new_string(text));
}

static bool is_over(const struct hunt *hunt)
{
	const struct hunt_plan *plan = hunt->plan;

	return hunt->err || now() - hunt->start >= plan->minutes * 60 ||
	       (plan->max_trials && hunt->trials_started >= plan->max_trials);
}

/* Returns whether there is a result. The death of QEMU or of the model costs only that trial. */
static bool has_result(struct hunt *hunt, const struct hunt_trial *trial, int err)
{
	__autofree char *name = trial_name(trial);

	if (err == SESSION_KILLED)
		note_unavailable(hunt, "the trial '%s', in which QEMU or mlx5sim died", name);
	else if (err && !hunt->err)
		hunt->err = err;
	return !err;
}

/*
 * Repeats the last @count trials alone, the latest first, until one shows what they did together.
 * Returns whether one did, or at least harmed the kernel, which may then fail in any way.
 */
static bool blame_a_trial(struct hunt_job *job, const struct sighting *sighting, size_t count)
{
	__autofree struct hunt_trial *suspects = zalloc(count * sizeof(*suspects));
	struct hunt *hunt = job->hunt;
	struct trial_result result = {};
	bool is_found = false, is_harmed = false;

	memcpy(suspects, job->guest.batch + job->guest.batch_count - count,
	       count * sizeof(*suspects));
	while (count-- && !is_found && !hunt->err) {
		const struct hunt_trial *suspect = &suspects[count];

		if (!has_result(hunt, suspect,
				unlocked(hunt, guest_try(&job->guest, suspect, ALONE, &result))))
			continue;
		record_result(hunt, suspect, &result);
		is_found = is_same_bug(sighting, &result.found);
		if (!is_found && !(result.found.kind && result.spent_guest))
			continue;
		is_harmed = true;
		schedule_discourage(&hunt->schedule, suspect);
	}
	trial_result_free(&result);
	return is_harmed;
}

static void discourage_finding(struct hunt *hunt, json_object *finding)
{
	struct hunt_trial trial;

	if (!hunt_trial_from_json(json_object_object_get(finding, "trial"), &trial) &&
	    workload_named(&hunt->workloads, trial.workload))
		schedule_discourage(&hunt->schedule, &trial);
}

/* @result is that of the batch's latest trial, or of its checks. */
static void account(struct hunt_job *job, const struct trial_result *result)
{
	struct hunt_trial latest = job->guest.batch[job->guest.batch_count - 1];
	struct hunt *hunt = job->hunt;
	bool is_unclear = job->guest.batch_count > 1 &&
			  (result->in_checks ||
			   (result->found.kind && takes_driver_down(&job->guest, &latest)));
	bool is_doubtful = is_unclear || (result->found.kind && result->had_soiled_guest);
	json_object *known = is_doubtful ? known_finding(hunt, &result->found, false) : NULL;

	if (result->new_branches && hunt_store_save_coverage(&hunt->store))
		hunt->err = -EIO;
	if (known && is_unclear)
		discourage_finding(hunt, known);
	/* What shows only in a soiled guest may be the doing of any trial since its boot. */
	if (is_doubtful && !known &&
	    (blame_a_trial(job, &result->found, is_unclear ? job->guest.batch_count : 1) ||
	     result->had_soiled_guest))
		return;
	if ((!record_result(hunt, &latest, result) || !latest.fault_count) && !is_unclear &&
	    (result->spent_guest || result->soiled_guest))
		schedule_discourage(&hunt->schedule, &latest);
}

static void check_batch(struct hunt_job *job)
{
	struct trial_result result = {};
	struct hunt *hunt = job->hunt;
	int err;

	if (hunt->err || !has_unchecked_trials(&job->guest))
		return;
	err = unlocked(hunt, guest_check_batch(&job->guest, &result));
	if (has_result(hunt, &job->guest.batch[job->guest.batch_count - 1], err))
		account(job, &result);
	trial_result_free(&result);
}

static void find_pairs(struct hunt_job *job, const struct hunt_trial *trial,
		       const struct trial_result *result, json_object *pairs)
{
	const struct schedule *schedule = &job->hunt->schedule;

	if (!result->spent_guest && reported(result->report, "fired")) {
		pair_with_error_path(schedule, trial, result->report, pairs);
		*append(job->uncounted, job->uncounted_count) = *trial;
	}
	for (size_t i = 0; result->new_branches && i < job->uncounted_count; i++)
		pair_with_next_step(schedule, &job->uncounted[i], pairs);
	if (result->was_counted || result->spent_guest)
		job->uncounted_count = 0;
}

/* It comes after make_trial(), so that a trial that the journal has is never without its finding. */
static void journal_trial(struct hunt_job *job, const struct hunt_trial *trial,
			  const struct trial_result *result)
{
	struct hunt *hunt = job->hunt;
	__autoput json_object *pairs = json_object_new_array();
	__autofree char *name = trial_name(trial);
	double seconds = now() - hunt->start;

	find_pairs(job, trial, result, pairs);
	schedule_add_pairs(&hunt->schedule, pairs);
	if (hunt_store_add_trial(&hunt->store, name, seconds, pairs,
				 trial->fault_count ? NULL : result->report))
		hunt->err = -EIO;
	if (seconds < hunt->next_sample || hunt->err)
		return;
	hunt->next_sample = MAX(seconds + SAMPLE_SECONDS, seconds * SAMPLE_GROWTH);
	hunt->err = hunt_store_sample(&hunt->store);
	if (!hunt->terminal.live)
		printf("%.0f min: %" PRId64 " trials, %zu found\n", seconds / 60,
		       json_integer(hunt->store.hunt, "trials"), count_findings(hunt->store.hunt));
}

static bool make_trial(struct hunt_job *job, const struct hunt_trial *trial, enum trial_mode mode,
		       struct trial_result *result)
{
	struct hunt *hunt = job->hunt;
	__autofree char *activity = format("[%.1f of %g min, %" PRId64 " trials, %zu found] %s",
					   (now() - hunt->start) / 60, hunt->plan->minutes,
					   json_integer(hunt->store.hunt, "trials"),
					   count_findings(hunt->store.hunt), trial->workload);

	terminal_progress(&hunt->terminal, activity);
	if (!guest_suits(&job->guest, workload_named(&hunt->workloads, trial->workload)))
		check_batch(job);
	if (!has_result(hunt, trial, unlocked(hunt, guest_try(&job->guest, trial, mode, result))))
		return false;
	account(job, result);
	return true;
}

static void take_survey(struct hunt *hunt, const struct workload_info *workload,
			json_object *report)
{
	const char *skipped = reported(report, "skipped"), *stopped = reported(report, "stopped");

	if (skipped || stopped)
		note_unavailable(hunt, "%s%s: %s", skipped ? "" : "the end of ", workload->name,
				 skipped ?: stopped);
	if (!skipped)
		schedule_add_survey(&hunt->schedule, workload, report);
	hunt->has_run_workload |= !skipped;
}

static void survey(struct hunt_job *job, const struct workload_info *workload)
{
	struct trial_result result = {};
	struct hunt *hunt = job->hunt;
	struct hunt_trial trial = {};

	snprintf(trial.workload, sizeof(trial.workload), "%s", workload->name);
	hunt->trials_started++;
	if (make_trial(job, &trial, SURVEY, &result)) {
		const char *stopped = reported(result.report, "stopped");

		if (stopped && !strcmp(workload->name, COMMAND_WORKLOAD) && !result.found.kind) {
			hunt->err = fail(
				WRONG_COMMAND,
				"with no fault, %s; a hunt needs a command that succeeds, so try it "
				"with 'mlx5repro exec --target sim'",
				stopped);
		} else {
			journal_trial(job, &trial, &result);
			take_survey(hunt, workload, result.report);
		}
	}
	trial_result_free(&result);
}

void resume_search(struct hunt *hunt)
{
	json_object *lines = hunt->store.journal.index.lines, *finding;
	json_object_iter line;

	json_object_object_foreachC(lines, line)
		schedule_skip(&hunt->schedule, json_text(line.val, "trial"));
	json_object_object_foreachC(lines, line) {
		const struct workload_info *surveyed =
			workload_named(&hunt->workloads, json_text(line.val, "trial"));

		if (surveyed)
			take_survey(hunt, surveyed, json_object_object_get(line.val, "survey"));
		schedule_add_pairs(&hunt->schedule, json_object_object_get(line.val, "pairs"));
	}
	for (size_t i = 0; (finding = json_element(hunt->store.hunt, "findings", i)); i++)
		discourage_finding(hunt, finding);
	hunt->trials_started = json_integer(hunt->store.hunt, "trials");
}

static const struct workload_info *next_to_survey(struct hunt *hunt)
{
	while (hunt->next_survey < hunt->workloads.count && !is_over(hunt)) {
		const struct workload_info *workload = &hunt->workloads.all[hunt->next_survey++];

		if (workload->chosen &&
		    !journal_index_find(&hunt->store.journal.index, workload->name, 0))
			return workload;
	}
	return NULL;
}

static void survey_all(struct hunt_job *job)
{
	struct hunt *hunt = job->hunt;

	for (const struct workload_info *workload; (workload = next_to_survey(hunt));) {
		hunt->surveying++;
		survey(job, workload);
		hunt->surveying--;
	}
	pthread_cond_broadcast(&hunt->surveyed);
	while (hunt->surveying)
		pthread_cond_wait(&hunt->surveyed, &hunt->lock);
	if (!hunt->is_sorted)
		schedule_sort(&hunt->schedule);
	hunt->is_sorted = true;
}

/* The properties of its guest's workloads, if it is to keep that guest; else NULL. */
static const char *preferred_sim(const struct hunt_job *job)
{
	const struct guest *guest = &job->guest;

	if (!guest->session.pid || !guest->batch_count)
		return NULL;
	return workload_named(&job->hunt->workloads, guest->batch->workload)->sim;
}

void search(struct hunt_job *job)
{
	struct trial_result result = {};
	struct hunt *hunt = job->hunt;
	struct hunt_trial trial;
	int queue;

	survey_all(job);
	while (!is_over(hunt) &&
	       (queue = schedule_next(&hunt->schedule, preferred_sim(job), &trial)) >= 0) {
		hunt->trials_started++;
		if (!make_trial(job, &trial, BATCHED, &result))
			continue;
		journal_trial(job, &trial, &result);
		schedule_charge(&hunt->schedule, queue, &result);
	}
	check_batch(job);
	trial_result_free(&result);
	free(job->uncounted);
}
