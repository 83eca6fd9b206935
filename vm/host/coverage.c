// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/host/coverage.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "user/lib/sys/process.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/file.h"
#include "user/lib/util/message.h"
#include "vm/host/kernel.h"
#include "vm/proto/gcda.h"

/* In the folder of notes: each object file's path there, less its suffix. */
#define OBJECT_LIST "objects"

int coverage_init(struct coverage *coverage, const char *name)
{
	struct kernel kernel = {};
	int err = kernel_get(name ?: DEFAULT_KERNEL, &kernel);

	*coverage = (struct coverage){};
	if (!err && path_exists("%s/coverage/" OBJECT_LIST, kernel.folder))
		coverage->notes = format("%s/coverage", kernel.folder);
	kernel_free(&kernel);
	return err;
}

void coverage_free(struct coverage *coverage)
{
	for (size_t i = 0; i < coverage->count; i++) {
		free(coverage->objects[i].name);
		free(coverage->objects[i].data);
	}
	free(coverage->objects);
	free(coverage->notes);
}

static long add_object(struct coverage *coverage, const char *name, const char *data, size_t size)
{
	struct coverage_counters *object;
	long reached;

	for (size_t i = 0; i < coverage->count; i++) {
		object = &coverage->objects[i];
		if (!strcmp(object->name, name))
			return object->size == size ? gcda_add(object->data, data, size) : 0;
	}
	/* The name is the guest's word, and becomes a path here. */
	reached = gcda_add(NULL, data, size);
	if (reached <= 0 || strstr(name, "..") || !contains_pattern(name, ".gcda") ||
	    !path_exists("%s/%.*s.gcno", coverage->notes, (int)(strlen(name) - strlen(".gcda")),
			 name))
		return 0;
	object = append(coverage->objects, coverage->count);
	*object = (struct coverage_counters){ copy_string(name), zalloc(size), size };
	memcpy(object->data, data, size);
	return reached;
}

long coverage_add(struct coverage *coverage, const struct frame *frame)
{
	size_t start = strnlen(frame->data, frame->length) + 1;
	long reached = 0;

	if (coverage->notes && start < frame->length)
		reached = add_object(coverage, frame->data, frame->data + start,
				     frame->length - start);
	return MAX(reached, 0);
}

static void list_objects(const struct coverage *coverage, struct strings *objects)
{
	__autofree char *text = read_file("%s/" OBJECT_LIST, coverage->notes);

	for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
		strings_add(objects, line);
}

static int make_parent(const char *path)
{
	__autofree char *copy = copy_string(path);

	return make_folders(dirname(copy));
}

int coverage_save(const struct coverage *coverage, const char *folder)
{
	for (size_t i = 0; i < coverage->count; i++) {
		const struct coverage_counters *object = &coverage->objects[i];
		__autofree char *path = format("%s/%s", folder, object->name);
		/* A file keeps its size, so one that is cut off half-way still has counters. */
		__autoclose int fd =
			make_parent(path) ? -1 : open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);

		if (fd < 0 || write_all(fd, object->data, object->size))
			return fail_errno("cannot write %s", path);
	}
	return 0;
}

void coverage_load(struct coverage *coverage, const char *folder)
{
	__autofree_strings struct strings objects = {};

	list_objects(coverage, &objects);
	for_each_string(object, &objects) {
		__autofree char *name = format("%s.gcda", object);
		__autofree char *path = format("%s/%s", folder, name), *data = NULL;
		__autoclose int fd = open(path, O_RDONLY | O_CLOEXEC);
		off_t size = fd < 0 ? 0 : lseek(fd, 0, SEEK_END);

		if (size <= 0)
			continue;
		data = zalloc(size);
		if (pread(fd, data, size, 0) == size)
			add_object(coverage, name, data, size);
	}
}

/* A header's lines are in each object that uses them. */
static void add_source(json_object *files, json_object *source)
{
	const char *name = in_kernel_tree(json_text(source, "file"));
	json_object *counts, *line;

	if (!name || strstr(name, "/../"))
		return;
	counts = json_ensure_array(files, name);
	for (size_t i = 0; (line = json_element(source, "lines", i)); i++) {
		size_t number = json_integer(line, "line_number");
		int64_t before = json_object_get_int64(json_object_array_get_idx(counts, number));
		/* A guest that died in a function leaves its counts out of balance. */
		int64_t count = MAX(json_integer(line, "count"), 0);

		json_object_array_put_idx(counts, number, json_object_new_int64(before + count));
	}
}

int count_lines(const struct coverage *coverage, const char *folder, json_object **files)
{
	__autofree_strings struct strings objects = {}, argv = {};
	__autofree char *output = NULL;

	list_objects(coverage, &objects);
	strings_add_all(&argv, "gcov", "--json-format", "--stdout", "--");
	for_each_string(object, &objects) {
		__autofree char *notes = format("%s/%s.gcno", coverage->notes, object);
		__autofree char *link = format("%s/%s.gcno", folder, object);

		unlink(link);
		if (make_parent(link) || symlink(notes, link))
			return fail_errno("cannot make %s", link);
		strings_add(&argv, link);
	}
	output = process_data(&argv);
	for (size_t i = argv.count - objects.count; i < argv.count; i++)
		unlink(argv.items[i]);
	if (!output)
		return fail(
			-EIO,
			"gcov cannot read the coverage; it must be of the gcc that built the kernel");

	*files = json_object_new_object();
	for (char *rest = output, *line; (line = strsep(&rest, "\n"));) {
		__autoput json_object *object = json_tokener_parse(line);
		json_object *source;

		for (size_t i = 0; (source = json_element(object, "files", i)); i++)
			add_source(*files, source);
	}
	return 0;
}

int write_lcov(json_object *files, const char *path)
{
	__autofree char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	json_object_object_foreach(files, name, counts) {
		size_t lines = 0, covered = 0;

		fprintf(out, "TN:\nSF:%s\n", name);
		for (size_t number = 0; number < json_object_array_length(counts); number++) {
			json_object *count = json_object_array_get_idx(counts, number);

			if (!count)
				continue;
			fprintf(out, "DA:%zu,%" PRId64 "\n", number, json_object_get_int64(count));
			lines++;
			covered += json_object_get_int64(count) > 0;
		}
		fprintf(out, "LF:%zu\nLH:%zu\nend_of_record\n", lines, covered);
	}
	fclose(out);
	return replace_file(path, text) ? fail_errno("cannot write %s", path) : 0;
}
