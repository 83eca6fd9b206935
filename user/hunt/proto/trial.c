// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/proto/trial.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "user/lib/util/alloc.h"

const char *const fault_kind_names[KIND_COUNT] = {
	[KIND_VALUE] = "value", [KIND_ALLOC] = "alloc",	    [KIND_REMOVE] = "remove",
	[KIND_FAIL] = "fail",	[KIND_PERSIST] = "persist", [KIND_TIMEOUT] = "timeout",
	[KIND_FATAL] = "fatal", [KIND_EVENT] = "event",	    [KIND_KILL] = "kill",
};

enum fault_kind find_fault_kind(const char *name)
{
	enum fault_kind kind = 0;

	while (kind < KIND_COUNT && strcmp(name, fault_kind_names[kind]) != 0)
		kind++;
	return kind;
}

void add_fault(struct hunt_trial *trial, enum fault_kind kind, const char *step, const char *fmt,
	       ...)
{
	struct hunt_fault *fault = &trial->faults[trial->fault_count++];
	va_list args;

	fault->kind = kind;
	snprintf(fault->step, sizeof(fault->step), "%s", step);
	va_start(args, fmt);
	vsnprintf(fault->text, sizeof(fault->text), fmt, args);
	va_end(args);
}

char *describe_fault(const struct hunt_fault *fault)
{
	return format("%s%s%s%s%s", fault_kind_names[fault->kind], *fault->text ? " " : "",
		      fault->text, *fault->step ? " at " : "", fault->step);
}

char *trial_name(const struct hunt_trial *trial)
{
	char *name = copy_string(trial->workload);

	for (unsigned int i = 0; i < trial->fault_count; i++) {
		__autofree char *fault = describe_fault(&trial->faults[i]);

		reformat(&name, "%s%s %s", name, i ? ";" : ":", fault);
	}
	return name;
}

char *allocation_place(const struct hunt_fault *fault, unsigned int *nth)
{
	size_t length = isdigit((unsigned char)*fault->text) ? 0 : strcspn(fault->text, ":");

	*nth = strtoul(fault->text + length + (fault->text[length] == ':'), NULL, 10);
	return format("%.*s", (int)length, fault->text);
}

bool dies_while_held(const struct hunt_fault *fault)
{
	return fault->kind == KIND_FATAL && strstr(fault->text, "hang=1");
}

bool is_injected(const struct hunt_trial *trial)
{
	for (unsigned int i = 0; i < trial->fault_count; i++)
		if (trial->faults[i].kind != KIND_VALUE)
			return true;
	return false;
}

json_object *hunt_trial_to_json(const struct hunt_trial *trial)
{
	json_object *object = json_object_new_object(), *faults;

	json_set_text(object, "workload", trial->workload);
	json_set_integer(object, "omitted", trial->omitted);
	json_set_integer(object, "checks", trial->checks);
	faults = json_set_array(object, "faults");
	for (unsigned int i = 0; i < trial->fault_count; i++) {
		json_object *fault = json_object_new_object();

		json_set_text(fault, "kind", fault_kind_names[trial->faults[i].kind]);
		json_set_text(fault, "step", trial->faults[i].step);
		json_set_text(fault, "text", trial->faults[i].text);
		json_object_array_add(faults, fault);
	}
	return object;
}

int hunt_trial_from_json(json_object *object, struct hunt_trial *trial)
{
	json_object *fault;

	*trial = (struct hunt_trial){ .omitted = json_integer(object, "omitted"),
				      .checks = json_integer(object, "checks") & ALL_CHECKS };
	snprintf(trial->workload, sizeof(trial->workload), "%s", json_text(object, "workload"));
	for (size_t i = 0; (fault = json_element(object, "faults", i)); i++) {
		enum fault_kind kind = find_fault_kind(json_text(fault, "kind"));

		if (kind == KIND_COUNT || i == MAX_TRIAL_FAULTS)
			return -EBADMSG;
		add_fault(trial, kind, json_text(fault, "step"), "%s", json_text(fault, "text"));
	}
	return json_object_object_get(object, "faults") ? 0 : -EBADMSG;
}
