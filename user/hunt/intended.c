// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/intended.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>

#include "user/lib/util/alloc.h"
#include "user/lib/util/text_file.h"
#include "vm/host/layout.h"

#define BLANKS " \t"
#define SEPARATOR " | "

int read_intended(const char *path, struct strings *patterns)
{
	__autofree char *own = libexec_path("hunt/intended.txt");
	__autofree char *text = read_text_file(path ?: own);

	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		size_t length;

		line += strspn(line, BLANKS);
		length = strlen(line);
		while (length && strchr(BLANKS, line[length - 1]))
			length--;
		if (length && *line != '#')
			strings_addf(patterns, "%.*s", (int)length, line);
	}
	return text ? 0 : -EINVAL;
}

static bool matches(const char *pattern, const char *text)
{
	return !fnmatch(pattern, text, FNM_EXTMATCH);
}

static bool matches_any(const char *pattern, const struct strings *texts)
{
	for_each_string(text, texts)
		if (matches(pattern, text))
			return true;
	return false;
}

/* Moves @rest to the next field, or to NULL. */
static char *take_field(char **rest)
{
	char *field = *rest, *bar = strstr(field, SEPARATOR);

	*rest = bar ? bar + strlen(SEPARATOR) : NULL;
	if (bar)
		*bar = '\0';
	return field;
}

static bool line_applies(const char *line, const char *title, const struct strings *causes)
{
	__autofree char *copy = copy_string(line);
	char *rest = copy;
	bool applies = matches(take_field(&rest), title);

	while (applies && rest)
		applies = matches_any(take_field(&rest), causes);
	return applies;
}

bool is_intended(const struct strings *patterns, const char *title, const struct strings *causes)
{
	for_each_string(line, patterns)
		if (line_applies(line, title, causes))
			return true;
	return false;
}
