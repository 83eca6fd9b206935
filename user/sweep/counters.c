// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/sweep/counters.h"

#include <stdio.h>
#include <string.h>

bool counter_at(json_object *report, size_t index, struct counter *counter)
{
	const char *line = json_object_get_string(json_element(report, "counters", index));
	char count[32];

	if (!line || sscanf(line, "%15s %31s %31s", counter->kind, counter->name, count) != 3)
		return false;
	counter->count =
		strcmp(count, "unavailable") ? strtol(count, NULL, 10) : COUNTER_UNAVAILABLE;
	return true;
}

long counter_value(json_object *report, const char *kind, const char *name)
{
	struct counter counter;

	for (size_t i = 0; counter_at(report, i, &counter); i++)
		if (!strcmp(counter.kind, kind) && !strcmp(counter.name, name))
			return counter.count;
	return 0;
}
