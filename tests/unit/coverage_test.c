// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A program's counters have the kernel's format, so one stands in for a guest. */
#include <criterion/criterion.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "user/lib/sys/process.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/file.h"
#include "vm/host/coverage.h"

#define FOLDER "drivers/infiniband/hw/mlx5"
#define OBJECT FOLDER "/mr"
#define MAX_FRAME 4096
#define SOURCE                                \
	"int main(int argc, char **argv) {\n" \
	"	if (argc == 2)\n"                   \
	"		return 0;\n"                       \
	"	if (argc == 3)\n"                   \
	"		return 1;\n"                       \
	"	return 0;\n"                        \
	"}\n"

static char folder[] = "/tmp/coverage_test.XXXXXX";

static void run(const char *const *words)
{
	__autofree_strings struct strings argv = {};
	__autofree char *output = NULL;

	strings_extend(&argv, (char *const *)words);
	output = process_output(&argv);
	cr_assert(output, "%s failed", *words);
}

static void build_program(void)
{
	cr_assert(mkdtemp(folder) && !chdir(folder) && !make_folders(FOLDER));
	cr_assert(!replace_file(OBJECT ".c", SOURCE) && !replace_file("objects", OBJECT "\n"));
	run((const char *[]){ "gcc", "--coverage", "-o", OBJECT, (OBJECT ".c"), NULL });
}

static void remove_folder(void)
{
	remove_tree(folder);
}

/* Returns the new branches of one run. */
static long add_run(struct coverage *coverage, const char *argument)
{
	char data[MAX_FRAME] = OBJECT ".gcda";
	size_t start = strlen(data) + 1;
	__autoclose int fd = -1;
	ssize_t length;

	unlink(data);
	run((const char *[]){ OBJECT, argument, NULL });
	fd = open(data, O_RDONLY | O_CLOEXEC);
	length = read(fd, data + start, sizeof(data) - start);
	cr_assert_gt(length, 0);
	return coverage_add(coverage, &(struct frame){ FRAME_COVERAGE, start + length, data });
}

Test(coverage, runs_add_up_across_a_resumption, .init = build_program, .fini = remove_folder)
{
	struct coverage first = { .notes = copy_string(folder) };
	struct coverage resumed = { .notes = copy_string(folder) };
	__autoput json_object *files = NULL;
	__autofree char *lcov = NULL;

	cr_expect_gt(add_run(&first, NULL), 0);
	cr_expect_eq(add_run(&first, NULL), 0);
	cr_assert_eq(coverage_save(&first, "saved"), 0);
	coverage_load(&resumed, "saved");
	cr_expect_eq(add_run(&resumed, NULL), 0);
	cr_expect_gt(add_run(&resumed, "one"), 0);

	cr_assert_eq(coverage_save(&resumed, "saved"), 0);
	cr_assert_eq(count_lines(&resumed, "saved", &files), 0);
	cr_assert_eq(write_lcov(files, "lines.info"), 0);
	lcov = read_file("lines.info");
	cr_expect_str_eq(lcov,
			 "TN:\nSF:" OBJECT ".c\nDA:1,4\nDA:2,4\nDA:3,1\nDA:4,3\nDA:5,0\nDA:6,3\n"
			 "LF:6\nLH:5\nend_of_record");
	coverage_free(&first);
	coverage_free(&resumed);
}

/* gcov complains of each object that has not run, in the middle of what it has still to print. */
Test(coverage, objects_that_have_not_run_hide_no_other, .init = build_program,
     .fini = remove_folder)
{
	struct coverage coverage = { .notes = copy_string(folder) };
	__autoput json_object *files = NULL;
	FILE *source = fopen(FOLDER "/long.c", "we");

	for (int i = 0; i < 1000; i++)
		fprintf(source, "int f%d(void) { return 0; }\n", i);
	fclose(source);
	run((const char *[]){ "gcc", "--coverage", "-c", "-o", (FOLDER "/long.o"),
			      (FOLDER "/long.c"), NULL });
	cr_assert(!replace_file("objects", FOLDER "/long\n" OBJECT "\n"));
	cr_assert_eq(count_lines(&coverage, "saved", &files), 0);
	cr_expect_eq(json_length(files, FOLDER "/long.c"), 1001);
	cr_expect_eq(json_length(files, OBJECT ".c"), 7);
	coverage_free(&coverage);
}
