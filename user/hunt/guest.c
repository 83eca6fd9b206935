// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/guest.h"

#include <string.h>

#include "user/lib/util/alloc.h"
#include "user/lib/util/file.h"
#include "user/lib/util/message.h"
#include "vm/host/layout.h"

/* The checks take about as long as a dozen trials. */
#define MAX_BATCH 32
/* Reading the counters takes as long as a few trials, and a panic loses those that are unread. */
#define MAX_UNCOUNTED 8
#define MAX_BOOTS 3
/* A soiled guest that takes longer over an unbind or a bind is not worth waiting for. */
#define WARM_UP_SECONDS 30
/* A workload, and up to six checks. */
#define MAX_STAGES 7

enum job_type {
	JOB_WORKLOAD,
	JOB_SURVEY,
	JOB_CHECKS,
};

struct coverage_sink {
	const struct guest_settings *settings;
	long new_branches;
};

void guest_init(struct guest *guest, const struct guest_settings *settings, const char *logs)
{
	*guest = (struct guest){ .settings = settings,
				 .logs = copy_string(logs),
				 .env = settings->plan->env,
				 .oracle.intended = &settings->intended };
	/* A copy that owns nothing. */
	guest->env.append = settings->append;
}

static void stop(struct guest *guest)
{
	session_stop(&guest->session);
	guest->batch_is_checked = true;
}

void guest_free(struct guest *guest)
{
	stop(guest);
	strings_free(&guest->oracle.causes);
	free(guest->properties);
	free(guest->batch);
	free(guest->logs);
}

bool guest_suits(const struct guest *guest, const struct workload_info *workload)
{
	__autofree char *properties = workload_properties(workload);

	return guest->session.pid && !strcmp(guest->properties, properties);
}

int guest_start(struct guest *guest, const struct workload_info *workload)
{
	int err = 0;

	for (int boot = 0; boot < MAX_BOOTS && !guest_suits(guest, workload); boot++) {
		stop(guest);
		free(guest->properties);
		guest->env.scenario_sim = guest->properties = workload_properties(workload);
		guest->is_cold = true;
		guest->is_soiled = guest->needs_unbind = false;
		err = session_start(&guest->session, &guest->env);
		if (err != SESSION_KILLED && err != SESSION_SILENT)
			break;
	}
	return err ? -EIO : 0;
}

static void make_job(const struct guest *guest, const struct hunt_trial *trial, enum job_type type,
		     struct job *job)
{
	const struct hunt_plan *plan = guest->settings->plan;
	__autoput json_object *request = hunt_trial_to_json(trial);
	__autofree char *runner = libexec_path(RUNNER);
	double seconds = workload_seconds(trial->workload);

	json_set_text(request, "device", guest_device(TARGET_SIM));
	json_set_flag(request, "survey", type == JOB_SURVEY);
	json_set_flag(request, "only_checks", type == JOB_CHECKS);
	json_set_seconds(request, "seconds", seconds);
	json_set_seconds(request, "patience",
			 *trial->workload ? seconds + HANG_SECONDS : WARM_UP_SECONDS);
	json_set_seconds(request, "timeout_scale", plan->env.timeout_scale);
	*job = (struct job){
		.folder = copy_string(plan->folder),
		.timeout = MAX_STAGES * (seconds + HANG_SECONDS) * plan->env.timeout_scale,
		.is_scenario = true,
		.audits_itself = true,
	};
	strings_add_all(&job->argv, runner, json_line(request));
	strings_extend(&job->argv, plan->command.items);
	strings_extend(&job->environment, guest->settings->variables.items);
}

static void take_frame(void *context, const struct frame *frame)
{
	struct coverage_sink *sink = context;

	sink->new_branches += sink->settings->take_coverage(sink->settings->context, frame);
}

static void collect_coverage(struct guest *guest, struct trial_result *result)
{
	struct coverage_sink sink = { .settings = guest->settings };

	if (guest->settings->take_coverage && session_coverage(&guest->session, take_frame, &sink))
		stop(guest);
	guest->uncounted = 0;
	result->new_branches = sink.new_branches;
	result->was_counted = true;
}

static void read_log(const struct guest *guest, struct strings *lines)
{
	__autofree char *text = read_file("%s/kernel.log", guest->logs);

	for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
		if (*line)
			strings_add(lines, line);
}

static int run_job(struct guest *guest, const struct hunt_trial *trial, enum job_type type,
		   struct trial_result *result)
{
	size_t first_line = result->kernel_log.count;
	struct observation seen;
	struct job job;
	int err;

	make_job(guest, trial, type, &job);
	err = observe(&guest->session, &job, guest->logs, &seen);
	job_free(&job);
	if (!err && !seen.report && !kernel_failed(&seen) && !seen.end.timed_out)
		err = fail(-EIO, "the hunt's runner did not start in the guest: %s",
			   seen.output.count ? seen.output.items[seen.output.count - 1] :
					       "it printed nothing");
	if (!err) {
		read_log(guest, &result->kernel_log);
		if (type == JOB_CHECKS && !*trial->workload && reported(seen.report, "skipped"))
			err = fail(-EIO, "a hunt %s", reported(seen.report, "skipped"));
		if (type != JOB_CHECKS) {
			result->report = json_object_get(seen.report);
			note_faults(&guest->oracle, trial, result);
		}
		consult_oracles(&guest->oracle, &seen, first_line, result);
		guest->needs_unbind |= result->soiled_guest;
	}
	if (!err && (seen.loss || seen.end.stuck))
		stop(guest);
	observation_free(&seen);
	return err;
}

static int run_checks(struct guest *guest, const struct hunt_trial *trial, unsigned int checks,
		      struct trial_result *result)
{
	struct hunt_trial request = *trial;
	int err;

	request.checks = checks;
	err = run_job(guest, &request, JOB_CHECKS, result);
	guest->needs_unbind &= !(checks & CHECK_UNBIND);
	result->was_checked = guest->batch_is_checked = true;
	result->in_checks = result->found.kind;
	guest->is_cold = (checks & CHECK_UNBIND) && !(checks & CHECK_BIND);
	return err;
}

static int finish(struct guest *guest, int err, bool ends_batch, struct trial_result *result)
{
	if (err == SESSION_KILLED)
		inform("%s", session_loss(&guest->session, err));
	result->had_soiled_guest = guest->is_soiled;
	guest->is_soiled |= result->soiled_guest;
	guest->batch_is_checked |= !!result->found.kind;
	if (!err && guest->session.pid &&
	    (result->spent_guest || ends_batch || guest->uncounted >= MAX_UNCOUNTED))
		collect_coverage(guest, result);
	result->spent_guest |= !guest->session.pid;
	if (err || result->spent_guest)
		stop(guest);
	return err;
}

/* Listing shows early whether the checks have their tools. */
static int warm_up(struct guest *guest)
{
	unsigned int checks = CHECK_BIND | (guest->needs_unbind ? CHECK_UNBIND : CHECK_LIST);
	struct trial_result result = {};
	int err;

	strings_free(&guest->oracle.causes);
	err = run_checks(guest, &(struct hunt_trial){}, checks, &result);
	err = finish(guest, err, false, &result);
	trial_result_free(&result);
	return err;
}

static int get_ready(struct guest *guest, const struct workload_info *workload)
{
	for (int boot = 0; boot < MAX_BOOTS; boot++) {
		int err = guest_start(guest, workload);

		if (!err && (guest->is_cold || guest->needs_unbind))
			err = warm_up(guest);
		if (err || guest->session.pid)
			return err;
	}
	return fail(-EIO, "the adapter does not work in a fresh guest; see the logs in %s",
		    guest->logs);
}

static bool has_kind(const struct hunt_trial *trial, enum fault_kind kind)
{
	for (unsigned int i = 0; i < trial->fault_count; i++)
		if (trial->faults[i].kind == kind)
			return true;
	return false;
}

static bool unloads_driver(const struct guest *guest, const struct hunt_trial *trial)
{
	return has_kind(trial, KIND_REMOVE) ||
	       workload_named(guest->settings->workloads, trial->workload)->reloads;
}

bool takes_driver_down(const struct guest *guest, const struct hunt_trial *trial)
{
	return unloads_driver(guest, trial) || has_kind(trial, KIND_FATAL);
}

static bool is_amiss(const struct guest *guest, const struct hunt_trial *trial,
		     const struct trial_result *result)
{
	bool has_fired = !is_injected(trial) || reported(result->report, "fired");

	return takes_driver_down(guest, trial) || has_kind(trial, KIND_TIMEOUT) ||
	       result->spent_guest || result->soiled_guest || reported(result->report, "grew") ||
	       (!has_fired && reported(result->report, "stopped"));
}

/* A trial that unloads the driver has been checked enough by an unbind. */
static unsigned int all_checks(const struct guest *guest, const struct hunt_trial *trial)
{
	return unloads_driver(guest, trial) ? ALL_CHECKS & ~CHECK_AGAIN : ALL_CHECKS;
}

int guest_try(struct guest *guest, const struct hunt_trial *trial, enum trial_mode mode,
	      struct trial_result *result)
{
	struct hunt_trial *entry, request = *trial;
	int err;

	if (mode == ALONE && guest->is_soiled)
		stop(guest);
	err = get_ready(guest, workload_named(guest->settings->workloads, trial->workload));
	trial_result_free(result);
	if (err)
		return err;
	if (guest->batch_is_checked || mode == ALONE) {
		guest->batch_count = 0;
		strings_free(&guest->oracle.causes);
	}
	guest->batch_is_checked = mode == ALONE;
	guest->uncounted++;
	entry = append(guest->batch, guest->batch_count);
	*entry = *trial;
	if (mode != ALONE)
		entry->checks = all_checks(guest, trial);

	request.checks = 0;
	err = run_job(guest, &request, mode == SURVEY ? JOB_SURVEY : JOB_WORKLOAD, result);
	if (err || result->found.kind || !guest->session.pid)
		return finish(guest, err, true, result);
	/* A second skip would end the checks before the unbind. */
	if (reported(result->report, "skipped"))
		entry->checks &= ~CHECK_AGAIN;
	if (mode == ALONE ? entry->checks :
			    is_amiss(guest, trial, result) || guest->batch_count == MAX_BATCH)
		err = run_checks(guest, trial, entry->checks, result);
	/* Nothing has put the driver back as it was. */
	if (mode == ALONE && !(entry->checks & CHECK_UNBIND))
		result->spent_guest |= is_amiss(guest, trial, result);
	return finish(guest, err, guest->batch_is_checked, result);
}

int guest_check_batch(struct guest *guest, struct trial_result *result)
{
	const struct hunt_trial *last = &guest->batch[guest->batch_count - 1];

	trial_result_free(result);
	return finish(guest, run_checks(guest, last, last->checks, result), true, result);
}
