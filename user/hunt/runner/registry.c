// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/runner/registry.h"

#include <string.h>

#include "user/lib/util/alloc.h"

extern const struct registered_workload __start_workloads[], __stop_workloads[];

static char *name_of(const struct registered_workload *entry)
{
	const char *file = basename(entry->file);

	return format("%.*s", (int)strcspn(file, "."), file);
}

const struct workload *find_workload(const char *name)
{
	for (const struct registered_workload *each = __start_workloads; each < __stop_workloads;
	     each++) {
		__autofree char *its_name = name_of(each);

		if (!strcmp(its_name, name))
			return each->workload;
	}
	return NULL;
}

static json_object *describe(const struct registered_workload *entry)
{
	const struct workload *workload = entry->workload;
	json_object *object = json_object_new_object();
	__autofree_strings struct strings steps = {};
	__autofree char *name = name_of(entry);

	for_each_step(step, workload)
		strings_add(&steps, step->name);
	json_set_text(object, "name", name);
	json_set_text(object, "summary", workload->summary);
	json_set_strings(object, "steps", &steps);
	json_set_text(object, "sim", workload->sim);
	json_set_flag(object, "reloads", workload->reloads);
	json_set_flag(object, "is_slow", workload->is_slow);
	json_set_flag(object, "injects", workload->injects);
	json_set_flag(object, "has_kernel_connection", workload->has_kernel_connection);
	json_set_flag(object, "cleans_up", workload->clean_up);
	return object;
}

json_object *describe_workloads(void)
{
	json_object *object = json_object_new_object(), *list = json_set_array(object, "workloads");

	for (const struct registered_workload *each = __start_workloads; each < __stop_workloads;
	     each++)
		json_object_array_add(list, describe(each));
	return object;
}
