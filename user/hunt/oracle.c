// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/oracle.h"

#include <fnmatch.h>
#include <string.h>

#include "user/hunt/intended.h"
#include "user/lib/sys/kernel_fault.h"
#include "user/lib/sys/kmsg.h"
#include "user/lib/util/alloc.h"
#include "user/sweep/schedule.h"

/* These only find that something is left, so it takes the fault to tell two bugs apart. */
#define TALLIES "@(uverbs_destroy_ufile_hw|rdma_restrack_clean|mlx5_reclaim_startup_pages)"

static const char *const consequences[KIND_COUNT] = {
	[KIND_FAIL] = "fails",
	[KIND_PERSIST] = "fails",
	[KIND_TIMEOUT] = "times out",
	[KIND_FATAL] = "meets dead firmware",
	[KIND_EVENT] = "is followed by an event",
	[KIND_KILL] = "is interrupted by SIGKILL",
};

const char *reported(json_object *report, const char *key)
{
	return json_object_get_string(json_element(report, key, 0));
}

/* One call of the driver may allocate for many callers, of which the first is blamed. */
static char *note_failed_allocations(struct oracle *oracle, const struct strings *log)
{
	char *first = NULL;

	for (size_t i = 0; i < log->count; i++) {
		char *function = strstr(log->items[i], "FAULT_INJECTION: forcing a failure") ?
					 allocating_function(log->items + i) :
					 NULL;

		if (!first) {
			first = function;
		} else if (function) {
			strings_addf(&oracle->causes, "%s %s", fault_kind_names[KIND_ALLOC],
				     function);
			free(function);
		}
	}
	return first;
}

static void note_fault(struct oracle *oracle, const struct hunt_fault *fault,
		       struct trial_result *result)
{
	__autofree char *point = format("%.*s", (int)strcspn(fault->text, ":="), fault->text);

	if (fault->kind == KIND_ALLOC) {
		__autofree char *function = note_failed_allocations(oracle, &result->kernel_log);

		if (function)
			reformat(&point, "%s", function);
		else if (strchr(point, '+'))
			point[strcspn(point, ".+")] = '\0';
		else
			reformat(&point, "%s", fault->step);
		reformat(&result->blame, "%s fails in %s",
			 after_prefix(fault->text, COPY_SITE ":") ? "a copy" : "an allocation",
			 point);
	} else if (fault->kind == KIND_REMOVE) {
		reformat(&result->blame, "the adapter is removed");
	} else if (fault->kind == KIND_VALUE) {
		reformat(&result->blame, "an unusual %s", point);
	} else {
		reformat(&result->blame, "%s %s", point, consequences[fault->kind]);
	}
	strings_addf(&oracle->causes, "%s %s", fault_kind_names[fault->kind], point);
}

void note_faults(struct oracle *oracle, const struct hunt_trial *trial, struct trial_result *result)
{
	reformat(&result->blame, "the workload %s", trial->workload);
	for (unsigned int i = 0; i < trial->fault_count; i++)
		note_fault(oracle, &trial->faults[i], result);
}

static bool has_intended(const struct trial_result *result, const char *title)
{
	for (size_t i = 0; i < result->intended_count; i++)
		if (!strcmp(result->intended[i].title, title))
			return true;
	return false;
}

/* A dying kernel's report may be cut short in its log, and then comes whole on the console. */
static bool is_worth_taking(const struct sighting *found, const struct sighting *later)
{
	return !found->kind ||
	       (!*found->place && *later->place && after_prefix(later->title, found->title));
}

/* A WARN in an inline function has its caller's title, but its own file in its first line. */
static bool is_excused(const struct oracle *oracle, const struct sighting *sighting)
{
	return is_intended(oracle->intended, sighting->title, &oracle->causes) ||
	       (sighting->pattern &&
		is_intended(oracle->intended, sighting->evidence.items[0], &oracle->causes));
}

/* Takes over @sighting. A leak or a stale command that is intended is not worth a mention. */
static void weigh(const struct oracle *oracle, struct sighting *sighting,
		  struct trial_result *result)
{
	bool is_finding = !is_excused(oracle, sighting);

	/* After the others the kernel is dead or stuck, or its checker reports no more. */
	result->spent_guest |=
		fnmatch("@(warning|leak|protocol)", sighting->kind, FNM_EXTMATCH) != 0;
	result->soiled_guest |=
		sighting->pattern || (is_finding && strcmp(sighting->place, "tasks") != 0);
	if (is_finding) {
		if (result->blame && !fnmatch(TALLIES, sighting->place, FNM_EXTMATCH))
			reformat(&sighting->title, "%s after %s", sighting->title, result->blame);
		if (is_worth_taking(&result->found, sighting)) {
			sighting_free(&result->found);
			result->found = *sighting;
			return;
		}
	} else if (sighting->pattern && !result->found.kind &&
		   !has_intended(result, sighting->title)) {
		*append(result->intended, result->intended_count) = *sighting;
		return;
	}
	sighting_free(sighting);
}

static void weigh_report(const struct oracle *oracle, struct strings *lines,
			 struct trial_result *result)
{
	struct sighting sighting = {};

	if (!lines->count)
		return;
	name_report(lines, &sighting);
	weigh(oracle, &sighting, result);
}

static void read_kernel_log(const struct oracle *oracle, size_t first_line,
			    struct trial_result *result)
{
	struct fault_follower follower = {};
	struct strings lines = {};

	for (size_t i = first_line; i < result->kernel_log.count; i++) {
		const char *line = result->kernel_log.items[i];

		if (!follow_fault(&follower, line))
			continue;
		if (follower.lines == 1)
			weigh_report(oracle, &lines, result);
		strings_add(&lines, kernel_message(line));
	}
	weigh_report(oracle, &lines, result);
}

/* The model lists the kinds from the most basic on, and what was lost holds those. */
static char *leaked_kind(const char *left)
{
	__autofree char *copy = copy_string(left);
	const char *chosen = NULL;

	for (char *rest = copy, *item; (item = strsep(&rest, ","));) {
		const char *kind = item + strspn(item, " 0123456789");

		if (!chosen || fnmatch("@(pages|pins|tasks)", kind, FNM_EXTMATCH))
			chosen = kind;
	}
	return copy_string(chosen);
}

static void weigh_leftovers(const struct oracle *oracle, const char *left,
			    struct trial_result *result)
{
	struct sighting leak = { .kind = "leak", .place = leaked_kind(left) };

	leak.title = format("leak of %s after %s", leak.place, result->blame ?: "a bind");
	strings_addf(&leak.evidence, "the driver was unbound, and left %s", left);
	weigh(oracle, &leak, result);
}

/* @stale starts with "COMMAND KIND STATE NUMBER". */
static void weigh_stale(const struct oracle *oracle, const char *stale, struct trial_result *result)
{
	__autofree char *copy = copy_string(stale);
	char *rest = copy;
	const char *command = strsep(&rest, " "), *kind = strsep(&rest, " ") ?: "";
	bool existed = rest && after_prefix(rest, "destroyed");
	struct sighting sighting = { .kind = "protocol", .place = copy_string(command) };

	if (existed && is_release(command))
		sighting.title = format("%s destroyed twice in %s", kind, command);
	else
		sighting.title = format("%s %s named in %s", existed ? "destroyed" : "unknown",
					kind, command);
	strings_addf(&sighting.evidence, "firmware had no such object: %s", stale);
	weigh(oracle, &sighting, result);
}

static void weigh_silence(const struct oracle *oracle, const struct observation *seen,
			  struct trial_result *result)
{
	struct strings stack = {};
	struct sighting sighting = { .kind = "hang" };

	json_strings(seen->report, "hung", &stack);
	if (stack.count) {
		name_hang(&stack, &sighting);
	} else if (seen->loss) {
		sighting.title = format("%s after %s", seen->loss, result->blame ?: "a bind");
		sighting.place = copy_string(seen->loss);
		strings_add(&sighting.evidence, "the kernel reported nothing");
	} else {
		return;
	}
	weigh(oracle, &sighting, result);
}

void consult_oracles(const struct oracle *oracle, const struct observation *seen, size_t first_line,
		     struct trial_result *result)
{
	const char *left = reported(seen->report, "left"), *stale = reported(seen->report, "stale");

	read_kernel_log(oracle, first_line, result);
	weigh_silence(oracle, seen, result);
	/* A driver that has warned that it gives up on an object goes on without it. */
	if (stale && !result->intended_count)
		weigh_stale(oracle, stale, result);
	if (left && !result->intended_count)
		weigh_leftovers(oracle, left, result);
	result->spent_guest |= seen->loss || !seen->report || reported(seen->report, "broken") ||
			       (left && strstr(left, " pins"));
}

void trial_result_free(struct trial_result *result)
{
	sighting_free(&result->found);
	for (size_t i = 0; i < result->intended_count; i++)
		sighting_free(&result->intended[i]);
	free(result->intended);
	json_object_put(result->report);
	strings_free(&result->kernel_log);
	free(result->blame);
	*result = (struct trial_result){};
}
