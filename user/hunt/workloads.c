// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/workloads.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>

#include "user/lib/sys/process.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/message.h"
#include "user/lib/util/nearest.h"
#include "vm/host/layout.h"

/* The driver then gives up on a command in seconds, and soon notices dead firmware. */
#define IMPATIENT_DRIVER "cmd_timeout_ms=3000,health_poll_ms=200"
#define WORKLOAD_SECONDS 25
#define COMMAND_SECONDS 60

/* Workloads with the same properties go together, since each change costs a boot. */
static int compare_workloads(const void *a, const void *b)
{
	const struct workload_info *first = a, *second = b;

	return strcmp(first->sim, second->sim) ?: strcmp(first->name, second->name);
}

int workloads_load(struct workloads *workloads)
{
	__autofree char *runner = libexec_path(RUNNER), *text = NULL;
	__autofree_strings struct strings argv = {};
	__autoput json_object *list = NULL;
	json_object *each;

	*workloads = (struct workloads){};
	strings_add_all(&argv, runner, "--describe");
	text = process_data(&argv);
	list = json_tokener_parse(text ?: "");
	if (!list)
		return fail(-EIO, "cannot run %s; build or install mlx5repro again", runner);
	for (size_t i = 0; (each = json_element(list, "workloads", i)); i++) {
		struct workload_info *info = append(workloads->all, workloads->count);

		info->name = copy_string(json_text(each, "name"));
		info->summary = copy_string(json_text(each, "summary"));
		info->sim = copy_string(json_text(each, "sim"));
		info->reloads = json_flag(each, "reloads");
		info->is_slow = json_flag(each, "is_slow");
		info->injects = json_flag(each, "injects");
		info->has_kernel_connection = json_flag(each, "has_kernel_connection");
		info->cleans_up = json_flag(each, "cleans_up");
		json_strings(each, "steps", &info->steps);
	}
	if (workloads->count)
		qsort(workloads->all, workloads->count, sizeof(*workloads->all), compare_workloads);
	return 0;
}

void workloads_free(struct workloads *workloads)
{
	for (size_t i = 0; i < workloads->count; i++) {
		free(workloads->all[i].name);
		free(workloads->all[i].summary);
		free(workloads->all[i].sim);
		strings_free(&workloads->all[i].steps);
	}
	free(workloads->all);
}

static int choose_matching(struct workloads *workloads, const char *pattern)
{
	struct nearest nearest = { .wanted = pattern };
	bool matched = false;

	for (size_t i = 0; i < workloads->count; i++) {
		struct workload_info *info = &workloads->all[i];

		if (!strcmp(info->name, COMMAND_WORKLOAD))
			continue;
		nearest_offer(&nearest, info->name);
		if (!fnmatch(pattern, info->name, 0))
			matched = info->chosen = true;
	}
	if (matched)
		return 0;
	return fail(-EINVAL,
		    "no workload matches '%s'; the nearest is %s. --list names them, and a command "
		    "of your own goes after --",
		    pattern, nearest.name);
}

int choose_workloads(struct workloads *workloads, const struct hunt_plan *plan)
{
	for (size_t i = 0; i < workloads->count; i++)
		if (!strcmp(workloads->all[i].name, COMMAND_WORKLOAD))
			workloads->all[i].chosen = plan->command.count;
	for_each_string(pattern, &plan->workloads)
		if (choose_matching(workloads, pattern))
			return -EINVAL;
	return plan->workloads.count || plan->command.count ? 0 : choose_matching(workloads, "*");
}

const struct workload_info *workload_named(const struct workloads *workloads, const char *name)
{
	for (size_t i = 0; i < workloads->count; i++)
		if (!strcmp(workloads->all[i].name, name))
			return &workloads->all[i];
	return NULL;
}

size_t step_index(const struct workload_info *workload, const char *step)
{
	size_t i = 0;

	while (i < workload->steps.count && strcmp(workload->steps.items[i], step) != 0)
		i++;
	return i;
}

int workload_seconds(const char *name)
{
	return strcmp(name, COMMAND_WORKLOAD) ? WORKLOAD_SECONDS : COMMAND_SECONDS;
}

char *workload_properties(const struct workload_info *workload)
{
	return format(IMPATIENT_DRIVER "%s%s", *workload->sim ? "," : "", workload->sim);
}
