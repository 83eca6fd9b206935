// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/runner/steps.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "firmware.h"
#include "pages.h"
#include "user/hunt/runner/allocation_sites.h"
#include "user/hunt/runner/registry.h"
#include "user/hunt/runner/report.h"
#include "user/lib/fault/sim_control.h"
#include "user/lib/util/alloc.h"

/* More copies than any step makes, so that counting them fails none. */
#define NEVER 1000000
/* A step's last copies are those of its results, which the driver has to take back. */
#define MAX_COPIES 3

/* The model counts only the work requests that a fault hits, and these do no harm. */
static const char *const counters[] = { "UMR_WQE:delay_ms=1,times=-1",
					"SEND_WQE:delay_ms=1,times=-1" };

/* libtest's callbacks take no context. */
static struct {
	const struct workload *workload;
	const struct hunt_trial *trial;
	bool survey;

	/* The step that is being counted, until it has been tried once. */
	const struct step *step;
	bool is_counting;
	struct strings commands;
	long requests[ARRAY_SIZE(counters)];
} run;

static long count_in(const struct strings *lines, const char *command)
{
	for_each_string(line, lines) {
		const char *rest = after_prefix(line, command);

		if (rest && *rest == ' ')
			return strtol(rest, NULL, 10);
	}
	return 0;
}

static void start_counting(void)
{
	strings_free(&run.commands);
	sim_request(&run.commands, "commands");
	for (size_t i = 0; run.survey && i < ARRAY_SIZE(counters); i++)
		run.requests[i] = fault_hits(counters[i]);
	run.is_counting = true;
}

/* @left is what remains of the countdown of copies. */
static void report_survey(struct trial *t, const char *step, unsigned int left)
{
	if (can_fail_allocations())
		report_allocation_sites(t, step);
	for (unsigned int i = 0; left && i < MIN(NEVER - left, MAX_COPIES); i++)
		report("site", "%s " COPY_SITE ":%u", step, NEVER - left - i);
	for (size_t i = 0; i < ARRAY_SIZE(counters); i++) {
		long count = fault_hits(counters[i]) - run.requests[i];

		if (count > 0)
			report("count", "%s %.*s %ld", step, (int)strcspn(counters[i], ":"),
			       counters[i], count);
	}
}

static void report_counts(struct trial *t)
{
	unsigned int left = end_allocation_fault(t);
	__autofree_strings struct strings commands = {};
	const char *step = run.step->name;

	if (run.survey)
		report_survey(t, step, left);
	sim_request(&commands, "commands");
	for_each_string(line, &commands) {
		char *number = line;
		const char *command = strsep(&number, " ");
		long count = strtol(number ?: "", NULL, 10) - count_in(&run.commands, command);

		if (count > 0)
			report("count", "%s %s %ld", step, command, count);
	}
}

static int take_and_count(struct trial *t)
{
	int failed = run.step->take(t), error = errno;

	if (run.is_counting)
		report_counts(t);
	run.is_counting = false;
	errno = error;
	return failed;
}

static void arm_allocation(struct trial *t, const struct hunt_fault *fault)
{
	unsigned int nth;
	__autofree char *place = allocation_place(fault, &nth);

	if (!*place)
		fail_allocation(t, nth);
	else if (!strcmp(place, COPY_SITE))
		fail_copy(t, nth);
	else
		fail_allocations_in(t, place, nth);
}

static void arm(struct trial *t, const struct hunt_fault *fault)
{
	if (fault->kind == KIND_ALLOC)
		arm_allocation(t, fault);
	else if (fault->kind == KIND_REMOVE)
		remove_adapter(t);
	else if (fault->kind == KIND_KILL)
		kill_at_fault(t, fault->text);
	else if (dies_while_held(fault))
		kill_firmware_at_fault(t, fault->text);
	else
		inject_fault(t, fault->text);
}

static void take_with_faults(struct trial *t, const struct step *step)
{
	const struct hunt_trial *trial = run.trial;

	run.step = step;
	if (run.survey)
		start_counting();
	if (run.survey && can_fail_allocations()) {
		fail_copy(t, NEVER);
		watch_allocations(t);
	}
	/* A removal acts at once, so the second of a pair is armed first. */
	for (unsigned int i = trial->fault_count; i--;) {
		if (strcmp(trial->faults[i].step, step->name) != 0)
			continue;
		if (!run.is_counting)
			start_counting();
		arm(t, &trial->faults[i]);
	}
	take_step(t, take_and_count);
}

static void set_values(void)
{
	for (unsigned int i = 0; i < run.trial->fault_count; i++) {
		const struct hunt_fault *fault = &run.trial->faults[i];

		for_each_value(value, run.workload) {
			const char *rest = after_prefix(fault->text, value->name);

			if (fault->kind == KIND_VALUE && rest && *rest == '=')
				*value->variable = strtoull(rest + 1, NULL, 0);
		}
	}
}

static void propose(const struct value *value, const uint64_t *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (numbers[i] != *value->variable)
			report("value", "%s=%#" PRIx64, value->name, numbers[i]);
}

#define propose_all(value, ...) \
	propose(value, (uint64_t[]){ __VA_ARGS__ }, ARRAY_SIZE(((uint64_t[]){ __VA_ARGS__ })))

static void propose_values(struct trial *t)
{
	struct ibv_context *context = open_device(t);
	const uint64_t page = page_size();
	struct ibv_device_attr device;

	must_succeed(t, ibv_query_device(context, &device), "ibv_query_device");
	ibv_close_device(context);
	for_each_value(value, run.workload) {
		uint64_t usual = *value->variable;
		int limit;

		memcpy(&limit, (char *)&device + value->limit, sizeof(limit));
		if (value->limit)
			propose_all(value, limit, limit + 1ULL);
		if (value->kind == VALUE_COUNT)
			propose_all(value, 0, 1, 3, 0xff, 0x10000, INT32_MAX, 1U << 31, UINT32_MAX);
		if (value->kind == VALUE_SIZE)
			propose_all(value, 0, 1, page + 1, 1U << 31, 1ULL << 32, 1ULL << 46,
				    1ULL << 63, -page, UINT64_MAX);
		if (value->kind == VALUE_ADDRESS)
			propose_all(value, 0, usual + 1, usual - page, (1ULL << 47) - page,
				    1ULL << 63, -page, UINT64_MAX);
	}
}

static void take_steps(struct trial *t)
{
	if (run.survey) {
		propose_values(t);
		for (size_t i = 0; i < ARRAY_SIZE(counters); i++)
			arm_fault(t, counters[i]);
	}
	set_values();
	for_each_step(step, run.workload)
		if (!(run.trial->omitted >> (step - run.workload->steps) & 1))
			take_with_faults(t, step);
}

bool run_steps(struct trial *t, const struct workload *workload, const struct hunt_trial *trial,
	       bool survey, double seconds)
{
	bool ended;

	run.workload = workload;
	run.trial = trial;
	run.survey = survey;
	ended = run_workload(t, take_steps, seconds);
	if (workload->clean_up)
		workload->clean_up(t);
	return ended;
}
