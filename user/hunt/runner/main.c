// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Usage: hunt-runner --describe
 *        hunt-runner REQUEST [COMMAND...]
 * Runs one trial of a hunt, in a guest. REQUEST is the trial as JSON, with "device", "survey",
 * "only_checks", "seconds", "patience" and "timeout_scale". The job's record is a report with these
 * lists of lines:
 *   count, value     see steps.h
 *   site             see allocation_sites.h
 *   fired            what was injected
 *   stopped          why the workload ended early
 *   overran          it used up its time
 *   skipped, broken  why the trial could not go on
 *   grew             kinds of object of which firmware has more than before
 *   left, stale      see inspect.h
 *   hung             the kernel stack of a task that waits for ever
 */
#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "inspect.h"
#include "objects.h"
#include "scenario.h"
#include "user/hunt/runner/registry.h"
#include "user/hunt/runner/report.h"
#include "user/hunt/runner/steps.h"
#include "user/lib/fault/sim_control.h"
#include "user/lib/sys/kernel_fault.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/deadline.h"
#include "user/lib/util/file.h"
#include "user/lib/util/message.h"
#include "user/libtest/runtime/state.h"

#define RELEASE_SECONDS 0.3
#define TICK_MS 500

/* libtest's supervisor refers to it, and is never called here. */
const struct scenario scenario;
const char *const *own_command;

struct request {
	struct hunt_trial trial;
	const struct workload *workload;
	bool survey, only_checks;
	/* For the workload; and for any stage before it is hung. */
	double seconds, patience;
};

/* Keys come and go with the driver's cache, and pages with the keys. An EQ stays once it is used. */
static void find_growth(const struct strings *before, struct strings *kinds)
{
	__autofree_strings struct strings after = {};

	strings_free(kinds);
	sim_request(&after, "objects");
	for (size_t i = 0; i < after.count && i < before->count; i++) {
		size_t length = strcspn(after.items[i], " ");

		if (fnmatch("@(mkey|pages|eq) *", after.items[i], FNM_EXTMATCH) &&
		    atol(after.items[i] + length) > atol(before->items[i] + length))
			strings_addf(kinds, "%.*s", (int)length, after.items[i]);
	}
}

static void run_with_faults(struct trial *t, const struct request *request)
{
	__autofree_strings struct strings before = {}, grown = {};
	double deadline;

	sim_request(&before, "objects");
	begin_step(t, "the workload");
	deadline = trial_deadline(t, request->seconds);
	if (!run_steps(t, request->workload, &request->trial, request->survey, request->seconds))
		report("stopped", "%s", t->note_count ? t->notes[t->note_count - 1] : "");
	if (now() > deadline)
		report("overran", "%g s", request->seconds);
	for (unsigned int i = 0; i < t->request_count; i++)
		report("fired", "%s", t->requests[i]);
	deadline = trial_deadline(t, RELEASE_SECONDS);
	do
		find_growth(&before, &grown);
	while (grown.count && retry_until(deadline));
	for_each_string(kind, &grown)
		report("grew", "%s", kind);
}

static void run_again(struct trial *t, const struct request *request)
{
	const struct hunt_trial clean = { .omitted = request->trial.omitted };

	/* With no device it would skip, and so end the checks before the unbind. */
	if (find_device(t))
		run_steps(t, request->workload, &clean, false, request->seconds);
}

static void report_text(const char *key, char *text)
{
	if (*text)
		report(key, "%s", text);
	free(text);
}

static bool begins(struct trial *t, const struct request *request, enum check check)
{
	if (request->trial.checks & check)
		begin_step(t, "a check");
	return request->trial.checks & check;
}

/* The scenario of a finding has the same calls in the same order; see scenario_file.c. */
static __noreturn void run_trial(struct trial *t, const struct request *request)
{
	if (request->workload && !request->only_checks)
		run_with_faults(t, request);
	if (begins(t, request, CHECK_LIST))
		list_resources(t);
	if (begins(t, request, CHECK_FILES))
		read_adapter_files(t);
	if (request->workload && begins(t, request, CHECK_AGAIN))
		run_again(t, request);
	if (begins(t, request, CHECK_UNBIND))
		report_text("left", unbind_and_count(t));
	report_text("stale", take_stale_commands(t));
	if (begins(t, request, CHECK_MEMORY))
		scan_kernel_memory(t);
	/* A guest whose kernel has oopsed is about to be replaced. */
	if (!(kernel_taint() & TAINT_OOPS) && begins(t, request, CHECK_BIND))
		prepare_adapter(t);
	t->ending = RETURNED;
	_exit(0);
}

/* A task that waits for a lock is only a victim, and so comes last. */
static void report_hung_task(void)
{
	__autofree_strings struct strings processes = {};
	__autofree char *chosen = NULL;

	list_folder("/proc", &processes);
	for_each_string(process, &processes) {
		__autofree char *status = isdigit((unsigned char)*process) ?
						  read_file("/proc/%s/status", process) :
						  NULL;
		__autofree char *stack = status && strstr(status, "\nState:\tD") ?
						 read_file("/proc/%s/stack", process) :
						 NULL;

		if (stack && *stack &&
		    (!chosen || strstr(chosen, "mutex_lock") || strstr(chosen, "rwsem_down") ||
		     !strstr(chosen, " [")))
			reformat(&chosen, "%s", stack);
	}
	for (char *rest = chosen, *line; (line = strsep(&rest, "\n"));)
		report("hung", "%s", line);
}

static void supervise(struct trial *t, const struct request *request)
{
	double limit = request->patience * t->timeout_scale;
	struct pollfd end = { .events = POLLIN };
	int ends[2];

	t->step_started = now();
	if (pipe2(ends, O_CLOEXEC))
		return report("broken", "cannot make a pipe: %m");
	if (!fork())
		run_trial(t, request);
	close(ends[1]);
	end.fd = ends[0];
	while (t->ending != RETURNED && !poll(&end, 1, TICK_MS)) {
		if (now() > t->step_started + limit) {
			report_hung_task();
			return report("broken", "%s did not end", t->step);
		}
	}
	if (t->ending != RETURNED)
		report(t->ending == SKIP_ASKED ? "skipped" : "broken", "%s",
		       *t->text ? t->text : "the trial's process died");
}

static int run_request(json_object *object)
{
	struct trial *t =
		mmap(NULL, sizeof(*t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct request request = { .survey = json_flag(object, "survey"),
				   .only_checks = json_flag(object, "only_checks"),
				   .seconds = json_real(object, "seconds"),
				   .patience = json_real(object, "patience") };

	if (t == MAP_FAILED || hunt_trial_from_json(object, &request.trial) || report_open())
		return fail(-EINVAL, "cannot start the trial; 'mlx5repro hunt' runs this program");
	request.workload = find_workload(request.trial.workload);
	t->kmsg = t->fd = -1;
	t->timeout_scale = json_real(object, "timeout_scale");
	snprintf(t->device, sizeof(t->device), "%s", json_text(object, "device"));
	supervise(t, &request);
	return report_send();
}

int main(int argc, char **argv)
{
	bool describes = argc == 2 && !strcmp(argv[1], "--describe");
	__autoput json_object *object =
		describes ? describe_workloads() : json_tokener_parse(argc > 1 ? argv[1] : "");

	if (describes)
		return puts(json_line(object)) < 0;
	own_command = (const char *const *)argv + 2;
	return run_request(object) ? EXIT_FAILURE : EXIT_SUCCESS;
}
