// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/finding.h"

#include <string.h>
#include <sys/param.h>

#include "user/lib/util/alloc.h"

static const struct {
	const char *name, *folder;
} modules[] = {
	{ "mlx5_ib", "drivers/infiniband/hw/mlx5/" },
	{ "mlx5_core", "drivers/net/ethernet/mellanox/mlx5/core/" },
	{ "rdma_core", "drivers/infiniband/core/" },
};

/*
 * What leaks with no fault leaks with any, so the fault in the title of a later hit is no news.
 * A task is held in few places, and many faults lead to each.
 */
static bool goes_by_place(json_object *finding)
{
	const char *kind = json_text(finding, "kind");

	if (strcmp(kind, "leak") != 0)
		return !strcmp(kind, "oops");
	return !json_length(finding, "faults") || !strcmp(json_text(finding, "place"), "tasks");
}

json_object *find_finding(json_object *hunt, const char *title, const char *kind, const char *place,
			  bool intended)
{
	json_object *finding;

	for (size_t i = 0; (finding = json_element(hunt, "findings", i)); i++) {
		bool by_place = *place && goes_by_place(finding);

		if (json_flag(finding, "intended") == intended &&
		    !strcmp(json_text(finding, "kind"), kind) &&
		    !strcmp(json_text(finding, by_place ? "place" : "title"),
			    by_place ? place : title))
			return finding;
	}
	return NULL;
}

size_t count_findings(json_object *hunt)
{
	json_object *finding;
	size_t count = 0;

	for (size_t i = 0; (finding = json_element(hunt, "findings", i)); i++)
		count += !json_flag(finding, "intended");
	return count;
}

static void add_to(json_object *object, const char *key, int64_t more)
{
	json_set_integer(object, key, json_integer(object, key) + more);
}

/* Of two, the one that was replayed more often with success stands for both. */
static void merge_finding(json_object *whole, json_object *finding, const char *name)
{
	json_object *merged =
		find_finding(whole, json_text(finding, "title"), json_text(finding, "kind"),
			     json_text(finding, "place"), json_flag(finding, "intended"));
	int64_t hits = json_integer(merged, "hits") + MAX(json_integer(finding, "hits"), 1);
	bool is_better = !merged || strtol(json_text(finding, "reproduces"), NULL, 10) >
					    strtol(json_text(merged, "reproduces"), NULL, 10);

	if (!merged) {
		merged = json_object_new_object();
		json_object_array_add(json_ensure_array(whole, "findings"), merged);
	}
	if (is_better) {
		json_object_object_foreach(finding, key, value)
			json_object_object_add(merged, key, json_object_get(value));
		json_set_text(merged, "folder", name);
	}
	json_set_integer(merged, "hits", hits);
}

static json_object *file_named(json_object *hunt, const char *name)
{
	json_object *file;

	for (size_t i = 0; (file = json_element(hunt, "files", i)); i++)
		if (!strcmp(json_text(file, "name"), name))
			return file;
	file = json_object_new_object();
	json_set_text(file, "name", name);
	json_object_array_add(json_ensure_array(hunt, "files"), file);
	return file;
}

static void merge_file(json_object *whole, json_object *file)
{
	json_object *merged = file_named(whole, json_text(file, "name"));
	__autofree char *reached = copy_string(json_text(file, "reached"));
	const char *before = json_text(merged, "reached");

	for (size_t i = 0; reached[i] && before[i]; i++)
		reached[i] = MAX(reached[i], before[i]);
	json_set_text(merged, "reached", reached);
}

void sum_coverage(json_object *hunt)
{
	json_object *coverage, *file;

	if (!json_length(hunt, "files"))
		return;
	coverage = json_set_object(hunt, "coverage");
	for (size_t m = 0; m < ARRAY_SIZE(modules); m++) {
		json_object *module = json_set_object(coverage, modules[m].name);

		add_to(module, "lines", 0);
		add_to(module, "covered", 0);
		for (size_t i = 0; (file = json_element(hunt, "files", i)); i++) {
			const char *reached = json_text(file, "reached");
			size_t covered = 0;

			if (!after_prefix(json_text(file, "name"), modules[m].folder))
				continue;
			for (const char *line = reached; *line; line++)
				covered += *line == '1';
			json_set_integer(file, "lines", strlen(reached));
			json_set_integer(file, "covered", covered);
			add_to(module, "lines", strlen(reached));
			add_to(module, "covered", covered);
		}
	}
}

void merge_hunt(json_object *whole, json_object *part, const char *name)
{
	json_object *each, *summary = json_object_new_object();

	json_object_object_add(whole, "environment",
			       json_object_get(json_object_object_get(part, "environment")));
	add_to(whole, "trials", json_integer(part, "trials"));
	json_set_seconds(whole, "seconds",
			 json_real(whole, "seconds") + json_real(part, "seconds"));
	for (size_t i = 0; (each = json_element(part, "findings", i)); i++)
		merge_finding(whole, each, name);
	for (size_t i = 0; (each = json_element(part, "files", i)); i++)
		merge_file(whole, each);
	sum_coverage(whole);

	json_set_text(summary, "name", name);
	json_object_object_add(summary, "progress",
			       json_object_get(json_object_object_get(part, "progress")));
	json_object_array_add(json_ensure_array(whole, "parts"), summary);
}
