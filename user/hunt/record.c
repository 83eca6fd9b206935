// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/record.h"

#include <stdio.h>
#include <string.h>

#include "user/hunt/replay.h"
#include "user/hunt/scenario_file.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/file.h"
#include "user/lib/util/message.h"
#include "user/lib/util/shell_quote.h"
#include "vm/host/layout.h"

#define SCENARIO_FILE "finding.c"

char *finding_path(const struct hunt *hunt, json_object *finding, const char *name)
{
	return format("%s/" FINDINGS_FOLDER "/%d/%s", hunt->store.absolute,
		      (int)json_integer(finding, "number"), name);
}

static int write_in_folder(const struct hunt *hunt, json_object *finding, const char *name,
			   const char *text)
{
	__autofree char *folder = finding_path(hunt, finding, "");
	__autofree char *path = finding_path(hunt, finding, name);

	if (make_folders(folder) || replace_file(path, text))
		return fail_errno("cannot write %s", path);
	return 0;
}

static int write_scenario(const struct hunt *hunt, json_object *finding,
			  const struct hunt_trial *trial)
{
	__autofree char *sources = libexec_path("hunt/workloads");
	__autofree char *source = read_file("%s/%s.c", sources, trial->workload), *text = NULL;

	if (!source)
		return fail_errno("cannot read %s/%s.c", sources, trial->workload);
	text = scenario_text(source, workload_named(&hunt->workloads, trial->workload), trial,
			     finding, &hunt->plan->command);
	return write_in_folder(hunt, finding, SCENARIO_FILE, text);
}

static int write_log(const struct hunt *hunt, json_object *finding, const struct strings *lines)
{
	__autofree char *joined = strings_join(lines, "\n"), *text = format("%s\n", joined);

	return write_in_folder(hunt, finding, "kernel.log", text);
}

/* A scenario knows an intended WARN by its first line, which has the function of its RIP. */
static void set_warnings(json_object *finding, const struct trial_result *result)
{
	__autofree_strings struct strings patterns = {};

	for (size_t i = 0; i < result->intended_count; i++) {
		const struct sighting *warning = &result->intended[i];

		if (strcmp(warning->title, json_text(finding, "title")) != 0)
			strings_add(&patterns, after_prefix(warning->pattern, "RIP: 0010:") ?:
						       warning->pattern);
	}
	json_set_strings(finding, "warnings", &patterns);
}

static void describe_trial(json_object *finding, const struct hunt_trial *trial,
			   const struct workload_info *workload)
{
	__autofree_strings struct strings faults = {}, steps = {};

	for (unsigned int i = 0; i < trial->fault_count; i++) {
		__autofree char *fault = describe_fault(&trial->faults[i]);

		strings_add(&faults, fault);
	}
	for (size_t i = 0; i < workload->steps.count; i++)
		if (!(trial->omitted >> i & 1))
			strings_add(&steps, workload->steps.items[i]);
	json_set_text(finding, "workload", trial->workload);
	json_set_strings(finding, "steps", &steps);
	json_set_strings(finding, "faults", &faults);
	json_set_flag(finding, "injected", workload->injects || is_injected(trial));
	json_object_object_add(finding, "trial", hunt_trial_to_json(trial));
}

static int set_evidence(struct hunt *hunt, json_object *finding, const struct sighting *sighting,
			const struct trial_result *result)
{
	json_set_strings(finding, "evidence", &sighting->evidence);
	json_set_text(finding, "pattern", sighting->pattern);
	set_warnings(finding, result);
	return write_log(hunt, finding, &result->kernel_log);
}

int set_finding_trial(struct hunt *hunt, json_object *finding, const struct hunt_trial *trial,
		      const struct trial_result *result)
{
	if (result && set_evidence(hunt, finding, &result->found, result))
		return -EIO;
	describe_trial(finding, trial, workload_named(&hunt->workloads, trial->workload));
	if (write_scenario(hunt, finding, trial))
		return -EIO;
	return hunt_store_publish(&hunt->store);
}

static void set_commands(const struct hunt *hunt, json_object *finding)
{
	__autofree char *path = finding_path(hunt, finding, SCENARIO_FILE), *line = NULL;
	__autofree_strings struct strings argv = {};

	replay_command(hunt->plan, NULL, path, &argv);
	line = shell_line(&argv);
	json_set_text(finding, "replay", line);
	json_set_text(finding, "scenario", path + strlen(hunt->store.absolute) + 1);
}

static int add_finding(struct hunt *hunt, const struct sighting *sighting, bool intended,
		       const struct hunt_trial *trial, const struct trial_result *result)
{
	json_object *finding = json_object_new_object();

	json_object_array_add(json_object_object_get(hunt->store.hunt, "findings"), finding);
	json_set_text(finding, "title", sighting->title);
	json_set_text(finding, "kind", sighting->kind);
	json_set_flag(finding, "intended", intended);
	json_set_text(finding, "reproduces", "0/0");
	json_set_integer(finding, "number", json_length(hunt->store.hunt, "findings"));
	set_commands(hunt, finding);
	json_set_text(finding, "append", hunt->settings.append + strlen(" "));
	json_set_integer(finding, "hits", 1);
	json_set_seconds(finding, "seconds", json_real(hunt->store.hunt, "seconds"));
	json_set_text(finding, "place", sighting->place);
	json_set_flag(finding, "in_checks", intended || result->in_checks);

	terminal_progress(&hunt->terminal, "");
	printf("%s %s\n", intended ? "intended:" : "found:   ", sighting->title);
	fflush(stdout);
	if (set_evidence(hunt, finding, sighting, result))
		return -EIO;
	return set_finding_trial(hunt, finding, trial, NULL);
}

json_object *known_finding(struct hunt *hunt, const struct sighting *sighting, bool intended)
{
	return find_finding(hunt->store.hunt, sighting->title, sighting->kind, sighting->place,
			    intended);
}

static bool record(struct hunt *hunt, const struct sighting *sighting, bool intended,
		   const struct hunt_trial *trial, const struct trial_result *result)
{
	json_object *finding = known_finding(hunt, sighting, intended);

	if (finding)
		json_set_integer(finding, "hits", json_integer(finding, "hits") + 1);
	else if (add_finding(hunt, sighting, intended, trial, result))
		hunt->err = -EIO;
	return !finding;
}

bool record_result(struct hunt *hunt, const struct hunt_trial *trial,
		   const struct trial_result *result)
{
	bool is_new = false;

	for (size_t i = 0; i < result->intended_count; i++)
		is_new |= record(hunt, &result->intended[i], true, trial, result);
	if (result->found.kind)
		is_new |= record(hunt, &result->found, false, trial, result);
	return is_new;
}
