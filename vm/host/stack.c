// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/host/stack.h"

#include <errno.h>
#include <string.h>

#include "common/alloc.h"
#include "common/file.h"
#include "common/message.h"
#include "vm/host/supplies.h"

static const char *const library_folders[] = {
	"lib", "lib64", "lib/x86_64-linux-gnu", "usr/lib", "usr/lib64", "usr/lib/x86_64-linux-gnu",
	NULL,
};
static const char *const program_folders[] = { "bin", "sbin", "usr/bin", "usr/sbin", NULL };

static void add_existing(struct strings *paths, const char *prefix, const char *const *folders)
{
	for (; *folders; folders++)
		if (path_exists("%s/%s", prefix, *folders))
			strings_addf(paths, "%s/%s", prefix, *folders);
}

int stack_check(const char *name)
{
	__autofree char *known = supply_names(SUPPLY_STACK);
	__autofree_strings struct strings libraries = {};

	add_existing(&libraries, name, library_folders);
	if (find_supply(SUPPLY_STACK, name) || (*name && libraries.count))
		return 0;
	return fail(
		-EINVAL,
		"unknown stack '%s'; give an install prefix that has a lib folder, or one of: %s",
		name, known);
}

static int find_prefix(const char *name, char **prefix)
{
	const struct supply *supply = find_supply(SUPPLY_STACK, name);

	if (supply)
		return get_supply(supply, prefix);
	*prefix = realpath(name, NULL);
	return *prefix ? 0 : fail_errno("cannot use the stack %s", name);
}

static void prepend(struct strings *variables, const char *name, const struct strings *paths)
{
	__autofree char *joined = strings_join(paths, ":");
	const char *rest = getenv(name) ?: "";

	if (paths->count)
		strings_addf(variables, "%s=%s%s%s", name, joined, *rest ? ":" : "", rest);
}

int stack_variables(const struct strings *names, struct strings *variables)
{
	__autofree_strings struct strings libraries = {}, programs = {};

	for_each_string(name, names) {
		__autofree char *prefix = NULL;
		int err = find_prefix(name, &prefix);

		if (err)
			return err;
		if (strpbrk(prefix, ":;"))
			return fail(
				-EINVAL,
				"the loader cannot search %s; move it to a path with no ':' or ';'",
				prefix);
		add_existing(&libraries, prefix, library_folders);
		add_existing(&programs, prefix, program_folders);
	}
	prepend(variables, "LD_LIBRARY_PATH", &libraries);
	prepend(variables, "PATH", &programs);
	return 0;
}
