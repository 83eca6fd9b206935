// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/export/bundle.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "common/alloc.h"
#include "common/file.h"
#include "common/message.h"

#define TRIAL "user/trial"
#define LICENCE "SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause"
#define IDENTIFIER "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* A library is needed if a call with its prefix is made. */
static const struct {
	const char *prefix, *flag;
} libraries[] = {
	{ "ucp_", "-lucp" },
	{ "uct_", "-luct" },
	{ "ucs_", "-lucs" },
	{ "fi_", "-lfabric" },
	{ "rdma_create_", "-lrdmacm" },
	{ "mlx5dv_", "-lmlx5" },
	{ "ibv_", "-libverbs" },
};

struct gathering {
	const char *root;
	struct bundle *bundle;
	/* The headers that are in, and the sources of theirs that are not yet. */
	struct strings headers, candidates;
	/* Every name that the code so far mentions. */
	struct strings names;
};

static void add_names(struct strings *names, const char *text)
{
	while (*text) {
		size_t length = strspn(text, IDENTIFIER);
		const char *comment_end = after_prefix(text, "/*") ? strstr(text, "*/") : NULL;
		__autofree char *name = length ? format("%.*s", (int)length, text) : NULL;

		if (name && !strings_contain(names, name))
			strings_add(names, name);
		/* What comments and strings say is not a call. */
		if (comment_end)
			text = comment_end;
		else if (*text == '"' && text[1] != '\'')
			for (text++; *text && *text != '"' && *text != '\n'; text++)
				text += *text == '\\';
		text += length ?: !!*text;
	}
}

/* In kernel style, only a function's definition starts at the margin and has a parenthesis. */
static bool defines_any(const char *text, const struct strings *names)
{
	for (const char *line = text; line; line = strchr(line + 1, '\n')) {
		const char *start = line + (*line == '\n'), *end = start + strcspn(start, "(\n"),
			   *name = end;
		__autofree char *function = NULL;

		if (!isalpha((unsigned char)*start) || after_prefix(start, "static") || *end != '(')
			continue;
		while (name > start && strchr(IDENTIFIER, name[-1]))
			name--;
		function = format("%.*s", (int)(end - name), name);
		if (strings_contain(names, function))
			return true;
	}
	return false;
}

static char *read_source(const struct gathering *g, const char *path)
{
	char *text = read_file("%s/%s", g->root, path);

	if (!text)
		inform_errno("cannot read %s/%s; run 'make'", g->root, path);
	return text;
}

static int add_header(struct gathering *g, const char *includer, const char *name);

/* Appends a file to *@out, less its licence line and its includes of our own headers. */
static int copy_lines(struct gathering *g, const char *path, const char *text, char **out)
{
	__autofree char *lines = copy_string(text), *copy = copy_string("");
	bool after_blank = true;
	int err = 0;

	for (char *rest = lines, *line; !err && (line = strsep(&rest, "\n"));) {
		char *include = (char *)after_prefix(line, "#include \"");

		if (include) {
			err = add_header(g, path, strsep(&include, "\""));
		} else if (!strstr(line, LICENCE) && (*line || !after_blank)) {
			reformat(&copy, "%s%s\n", copy, line);
			after_blank = !*line;
		}
	}
	reformat(out, "%s\n/* ---- %s ---- */\n\n%s", *out, basename(path), copy);
	return err;
}

static char *resolve_include(const struct gathering *g, const char *includer, const char *name)
{
	int folder_length = basename(includer) - includer;

	if (path_exists("%s/%.*s%s", g->root, folder_length, includer, name))
		return format("%.*s%s", folder_length, includer, name);
	return strchr(name, '/') ? copy_string(name) : format(TRIAL "/%s", name);
}

static int add_header(struct gathering *g, const char *includer, const char *name)
{
	__autofree char *path = resolve_include(g, includer, name), *text = NULL;
	__autofree char *source = format("%.*sc", (int)strlen(path) - 1, path);

	if (strings_contain(&g->headers, path))
		return 0;
	strings_add(&g->headers, path);
	if (path_exists("%s/%s", g->root, source))
		strings_add(&g->candidates, source);
	text = read_source(g, path);
	if (!text)
		return -ENOENT;
	/* A macro's calls are made wherever it is used, but a prototype is no call. */
	for (const char *macro = text; (macro = strstr(macro, "\n#define ")); macro++) {
		const char *end = strstr(macro + 1, "\n\n") ?: strchr(macro, '\0');
		__autofree char *definition = format("%.*s", (int)(end - macro), macro);

		add_names(&g->names, definition);
	}
	return copy_lines(g, path, text, &g->bundle->header);
}

static int add_source(struct gathering *g, const char *path, const char *text)
{
	char **support = &g->bundle->support;
	int err = copy_lines(g, path, text, support);

	add_names(&g->names, text);
	/* Its macros were private to it. */
	for (const char *macro = text; (macro = strstr(macro, "\n#define "));) {
		macro += strlen("\n#define ");
		reformat(support, "%s#undef %.*s\n", *support, (int)strspn(macro, IDENTIFIER),
			 macro);
	}
	return err;
}

/* As a linker reads an archive: takes a source when it defines something that is used. */
static int add_used_sources(struct gathering *g)
{
	for (size_t i = 0; i < g->candidates.count; i++) {
		char *path = g->candidates.items[i];
		__autofree char *text = *path ? read_source(g, path) : copy_string("");

		if (!text)
			return -ENOENT;
		if (!defines_any(text, &g->names))
			continue;
		if (add_source(g, path, text))
			return -ENOENT;
		*path = '\0';
		return add_used_sources(g);
	}
	return 0;
}

static void choose_libraries(const struct gathering *g)
{
	for (size_t i = 0; i < ARRAY_SIZE(libraries); i++) {
		for_each_string(name, &g->names) {
			/* The facts about a library are gathered without linking it. */
			if (after_prefix(name, libraries[i].prefix) &&
			    strcmp(name, "fi_type") != 0) {
				strings_add(&g->bundle->libraries, libraries[i].flag);
				break;
			}
		}
	}
}

/* The scenario stays as it was written, but that one header stands for all of ours. */
static int add_scenario(struct gathering *g, const char *path, const char *text)
{
	__autofree char *lines = copy_string(text);
	char **out = &g->bundle->scenario;
	bool included = false;
	int err = 0;

	add_names(&g->names, text);
	for (char *rest = lines, *line; !err && (line = strsep(&rest, "\n"));) {
		char *include = (char *)after_prefix(line, "#include \"");

		if (include)
			err = add_header(g, path, strsep(&include, "\""));
		if (!include || !included)
			reformat(out, "%s%s\n", *out, include ? "#include \"trial.h\"" : line);
		included |= !!include;
	}
	return err;
}

int bundle_scenario(const char *root, const char *source, struct bundle *bundle)
{
	struct gathering g = { .root = root, .bundle = bundle };
	__autofree char *text = read_source(&g, source);
	int err;

	*bundle = (struct bundle){
		.scenario = copy_string(""),
		.header = copy_string(
			"/* " LICENCE
			" */\n/* What the reproducer calls: set-up, and telling what happened. */\n"),
		.support = copy_string(
			"// " LICENCE
			"\n/* Runs the controls and then the trigger, each in a fresh process. */\n#include \"trial.h\"\n"),
	};
	strings_add(&g.names, "main");
	strings_add(&g.candidates, TRIAL "/main.c");
	err = text ? add_scenario(&g, source, text) ?: add_used_sources(&g) : -ENOENT;
	choose_libraries(&g);

	strings_free(&g.headers);
	strings_free(&g.candidates);
	strings_free(&g.names);
	return err;
}

void bundle_free(struct bundle *bundle)
{
	free(bundle->scenario);
	free(bundle->header);
	free(bundle->support);
	strings_free(&bundle->libraries);
}
