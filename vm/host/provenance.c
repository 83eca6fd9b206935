// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/host/provenance.h"

#include <string.h>

#include "common/alloc.h"
#include "common/file.h"
#include "vm/host/process.h"

#define DPKG_QUERY "/usr/bin/dpkg-query"

/* What follows "KEY " on a line of @text. */
static char *look_up(const char *text, const char *key)
{
	for (const char *line = text; line; line = strchr(line, '\n')) {
		const char *rest;

		line += *line == '\n';
		rest = after_prefix(line, key);
		if (rest && *rest == ' ')
			return format("%.*s", (int)strcspn(rest + 1, "\n"), rest + 1);
	}
	return NULL;
}

/* A stack's recipe leaves the list at its top, at most two folders above a library. */
static char *stack_owner(const char *path)
{
	int length = (int)(basename(path) - path);
	__autofree char *owners = read_file("%.*s../owners", length, path) ?:
					  read_file("%.*s../../owners", length, path);

	return look_up(owners, basename(path));
}

static char *ask_dpkg(const char *action, const char *subject)
{
	__autofree_strings struct strings argv = {};

	if (!path_exists(DPKG_QUERY))
		return NULL;
	strings_add_all(&argv, DPKG_QUERY, "--showformat=${Package}=${Version}", action, subject);
	return process_output(&argv);
}

static char *installed_owner(const char *path)
{
	__autofree char *answer = NULL;
	char *end;

	/* dpkg may know a file of /usr/lib by its name in /lib. */
	if (after_prefix(path, "/usr/"))
		answer = ask_dpkg("--search", path) ?: ask_dpkg("--search", path + strlen("/usr"));
	end = answer ? strstr(answer, ": /") : NULL;
	if (!end)
		return NULL;
	*end = '\0';
	return ask_dpkg("--show", answer);
}

/* dpkg takes longer to answer than many a scenario takes to run. */
static const char *owner_of(const char *path)
{
	static struct strings paths, owners;
	__autofree char *owner = NULL;

	for (size_t i = 0; i < paths.count; i++)
		if (!strcmp(paths.items[i], path))
			return owners.items[i];
	owner = stack_owner(path) ?: installed_owner(path);
	strings_add(&paths, path);
	strings_add(&owners, owner ?: "");
	return owners.items[owners.count - 1];
}

void name_packages(const struct strings *paths, struct strings *lines)
{
	for_each_string(path, paths) {
		const char *owner = owner_of(path);

		strings_addf(lines, "%s%s%s", basename(path), *owner ? " " : "", owner);
	}
}
