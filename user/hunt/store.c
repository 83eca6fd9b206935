// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/store.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "user/lib/util/alloc.h"
#include "user/lib/util/file.h"
#include "user/lib/util/message.h"

#define LCOV_FILE "coverage.info"
#define COUNTERS HUNT_FOLDER "/counters"

static const char *const own_files[] = { HUNT_FILE, FINDINGS_FOLDER, LCOV_FILE, HUNT_FOLDER };

static bool is_trial(json_object *line)
{
	return *json_text(line, "trial") &&
	       json_object_is_type(json_object_object_get(line, "pairs"), json_type_array);
}

static bool has_pairs(json_object *line)
{
	return json_length(line, "pairs");
}

static const struct journal_kind hunt_journal = { NULL, "trial", is_trial, has_pairs };

bool has_hunt_journal(const char *folder)
{
	return path_exists("%s/" HUNT_FOLDER "/" JOURNAL_FILE, folder) &&
	       path_exists("%s/" HUNT_FILE, folder);
}

int hunt_store_open(struct hunt_store *store, const char *wanted)
{
	int err = out_folder_open(&store->out, wanted);

	if (err)
		return err;
	store->absolute = realpath(store->out.path, NULL);
	if (!store->absolute)
		return fail_errno("cannot use %s", store->out.path);
	for (size_t i = 0; i < ARRAY_SIZE(own_files); i++)
		if (path_exists("%s/%s", store->absolute, own_files[i]) &&
		    !path_exists("%s/" HUNT_FILE, store->absolute))
			return fail(
				-EEXIST,
				"%s has a %s that is not from a hunt; choose another folder with --out",
				store->out.path, own_files[i]);
	return 0;
}

void hunt_store_close(struct hunt_store *store)
{
	journal_close(&store->journal);
	out_folder_close(&store->out);
	coverage_free(&store->coverage);
	json_object_put(store->hunt);
	free(store->absolute);
}

static int keep_earlier(const char *folder)
{
	__autofree char *archive = NULL;

	if (!path_exists("%s/" HUNT_FILE, folder))
		return 0;
	archive = new_archive(folder, "hunt");
	for (size_t i = ARRAY_SIZE(own_files); i--;)
		if (move_if_there(folder, archive, own_files[i]))
			return -EIO;
	inform("kept the earlier hunt in %s", archive);
	return 0;
}

int hunt_store_begin(struct hunt_store *store, const struct hunt_plan *plan,
		     json_object *environment)
{
	__autofree char *work = format("%s/" HUNT_FOLDER, store->out.path);
	__autoput json_object *stored = hunt_plan_to_json(plan);
	json_object *hunt = store->hunt = json_object_new_object();

	json_set_integer(hunt, "format", HUNT_FORMAT);
	json_object_object_add(hunt, "environment", json_object_get(environment));
	json_set_integer(hunt, "seed", plan->seed);
	json_set_flag(hunt, "finished", false);
	json_set_integer(hunt, "trials", 0);
	json_set_seconds(hunt, "seconds", 0);
	json_set_array(hunt, "findings");
	json_set_array(hunt, "unavailable");
	json_set_array(hunt, "progress");
	if (keep_earlier(store->out.path) || hunt_store_publish(store))
		return -EIO;
	if (make_folders(work))
		return fail_errno("cannot make %s", work);
	return journal_create(&store->journal, work, stored, environment);
}

int hunt_store_resume(struct hunt_store *store, struct hunt_plan *plan)
{
	__autofree char *work = format("%s/" HUNT_FOLDER, store->out.path);
	__autofree char *path = format("%s/" HUNT_FILE, store->out.path);
	__autoput json_object *stored = NULL, *environment = NULL;
	int err = journal_resume(&store->journal, work, &hunt_journal, &stored, &environment);
	double seconds;

	if (err)
		return err;
	store->hunt = json_object_from_file(path);
	if (json_integer(store->hunt, "format") != HUNT_FORMAT ||
	    !json_object_is_type(json_object_object_get(store->hunt, "findings"),
				 json_type_array) ||
	    !json_object_is_type(json_object_object_get(store->hunt, "progress"), json_type_array))
		return fail(-EBADMSG,
			    "%s is damaged, or from a newer mlx5repro; run again without --resume",
			    path);
	seconds = json_real(store->hunt, "seconds");
	json_object_object_foreach(store->journal.index.lines, key, line) {
		(void)key;
		seconds = MAX(seconds, json_real(line, "seconds"));
	}
	json_set_seconds(store->hunt, "seconds", seconds);
	json_set_integer(store->hunt, "trials",
			 json_object_object_length(store->journal.index.lines));
	json_set_flag(store->hunt, "finished", false);
	json_set_array(store->hunt, "unavailable");
	return hunt_plan_from_json(stored, plan);
}

int hunt_store_save_coverage(const struct hunt_store *store)
{
	__autofree char *counters = format("%s/" COUNTERS, store->absolute);

	return coverage_save(&store->coverage, counters);
}

void hunt_store_load_coverage(struct hunt_store *store)
{
	__autofree char *counters = format("%s/" COUNTERS, store->absolute);

	if (store->coverage.notes)
		coverage_load(&store->coverage, counters);
}

int hunt_store_add_trial(struct hunt_store *store, const char *name, double seconds,
			 json_object *pairs, json_object *survey)
{
	__autoput json_object *line = json_object_new_object();

	json_set_text(line, "trial", name);
	json_set_seconds(line, "seconds", seconds);
	json_object_object_add(line, "pairs", json_object_get(pairs));
	if (survey)
		json_object_object_add(line, "survey", json_object_get(survey));
	json_set_integer(store->hunt, "trials", json_integer(store->hunt, "trials") + 1);
	json_set_seconds(store->hunt, "seconds", seconds);
	return journal_append(&store->journal, line);
}

static void add_file(json_object *list, const char *name, json_object *counts)
{
	size_t length = json_object_array_length(counts), used = 0;
	__autofree char *reached = zalloc(length + 1);
	json_object *file = json_object_new_object();

	for (size_t number = 0; number < length; number++) {
		json_object *count = json_object_array_get_idx(counts, number);

		if (count)
			reached[used++] = json_object_get_int64(count) > 0 ? '1' : '0';
	}
	json_set_text(file, "name", name);
	json_set_text(file, "reached", reached);
	json_object_array_add(list, file);
}

static int measure_coverage(struct hunt_store *store)
{
	__autofree char *counters = format("%s/" COUNTERS, store->absolute);
	__autofree char *lcov = format("%s/" LCOV_FILE, store->out.path);
	__autofree_strings struct strings names = {};
	__autoput json_object *files = NULL;
	json_object *list;

	if (hunt_store_save_coverage(store) || count_lines(&store->coverage, counters, &files))
		return -EIO;
	json_object_object_foreach(files, name, counts)
		if (json_object_array_length(counts))
			strings_add(&names, name);
	strings_sort(&names);
	list = json_set_array(store->hunt, "files");
	for_each_string(each, &names)
		add_file(list, each, json_object_object_get(files, each));
	sum_coverage(store->hunt);
	return write_lcov(files, lcov);
}

int hunt_store_sample(struct hunt_store *store)
{
	json_object *hunt = store->hunt, *point;

	if (store->coverage.notes && measure_coverage(store))
		return -EIO;
	point = json_object_new_object();
	json_set_seconds(point, "seconds", json_real(hunt, "seconds"));
	json_set_integer(point, "trials", json_integer(hunt, "trials"));
	json_set_integer(point, "findings", count_findings(hunt));
	if (store->coverage.notes)
		json_object_object_add(point, "coverage",
				       json_object_get(json_object_object_get(hunt, "coverage")));
	json_object_array_add(json_object_object_get(hunt, "progress"), point);
	return hunt_store_publish(store);
}

int hunt_store_publish(const struct hunt_store *store)
{
	__autofree char *path = format("%s/" HUNT_FILE, store->out.path);
	__autofree char *text = format("%s\n", json_pretty(store->hunt));

	return replace_file(path, text) ? fail_errno("cannot write %s", path) : 0;
}
