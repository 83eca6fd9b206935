// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/c_source.h"

#include <string.h>

#include "user/export/source.h"
#include "user/lib/util/alloc.h"

static char *include_lines(const struct source *source, enum item_kind kind)
{
	__autofree_strings struct strings names = {};
	char *lines = copy_string("");

	for (const struct item *item = source->items; item < source->items + source->count; item++)
		if (item->kind == kind && !strings_contain(&names, item->names.items[0]) &&
		    !strings_contain(&item->names, "descriptor.h"))
			strings_add(&names, item->names.items[0]);
	strings_sort(&names);
	for_each_string(name, &names)
		reformat(&lines,
			 kind == ITEM_SYSTEM_INCLUDE ? "%s#include <%s>\n" : "%s#include \"%s\"\n",
			 lines, name);
	return lines;
}

char *source_includes(const char *text, const char *more)
{
	__autofree char *system = NULL, *own = NULL;
	struct source source;

	source_parse(&source, format("%s%s", more, text));
	system = include_lines(&source, ITEM_SYSTEM_INCLUDE);
	own = include_lines(&source, ITEM_QUOTED_INCLUDE);
	source_free(&source);
	return format("%s%s%s", system, *system ? "\n" : "", own);
}

static bool uses(const struct item *user, const struct item *definition)
{
	for (const struct token *token = user->first; token < user->end; token++) {
		__autofree char *name = token->kind == TOKEN_NAME ? token_name(token) : NULL;

		if (name && strings_contain(&definition->names, name) &&
		    can_refer_to(user, token, definition))
			return true;
	}
	return false;
}

/* A macro may name what is defined only after it. */
static void mark_needed(const struct source *source, size_t user, bool *needed)
{
	needed[user] = true;
	for (size_t i = 0; i < source->count; i++)
		if (!needed[i] && source->items[i].kind <= ITEM_OTHER &&
		    uses(&source->items[user], &source->items[i]))
			mark_needed(source, i, needed);
}

static void append_item(char **text, const struct item *item, const struct item *previous)
{
	__autofree char *comment = item_comment(item);
	const struct token *last = item->end - 1;
	bool joins = !previous || (previous->kind == item->kind && item->kind != ITEM_FUNCTION);

	reformat(text, "%s%s%s%.*s\n", *text, joins ? "" : "\n", comment,
		 (int)(last->start + last->length - item->first->start), item->first->start);
}

char *definitions_for(const char *text, const char *user)
{
	const char *descriptor = strstr(text, "\nWORKLOAD(") ?: strchr(text, '\0');
	size_t length = descriptor - text;
	const struct item *previous = NULL;
	__autofree bool *needed = NULL;
	char *kept = copy_string("");
	struct source source;

	source_parse(&source, format("%.*s\n%s", (int)length, text, user));
	needed = zalloc(source.count + 1);
	for (size_t i = 0; i < source.count; i++)
		if (source.items[i].first->start >= source.text + length)
			mark_needed(&source, i, needed);
	for (size_t i = 0; i < source.count; i++) {
		if (!needed[i] || source.items[i].first->start >= source.text + length)
			continue;
		append_item(&kept, &source.items[i], previous);
		previous = &source.items[i];
	}
	source_free(&source);
	reformat(&kept, "%s%s", kept, *kept ? "\n" : "");
	return kept;
}
