// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/title.h"

#include <fnmatch.h>
#include <string.h>

#include "user/lib/util/alloc.h"

#define SYMBOL_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_."
#define MAX_STACK_LINES 60

/* The first that matches a report's first line names it. With no label, that line does. */
static const struct report_type {
	const char *header, *kind, *label;
} report_types[] = {
	{ "BUG: KASAN: *", "sanitizer", NULL },
	{ "UBSAN: *", "sanitizer", NULL },
	{ "BUG * (*): *", "sanitizer", NULL },
	{ "kmemleak: unreferenced object*", "leak", "memory leak" },
	{ "WARNING: possible *", "lockdep", "possible deadlock" },
	{ "WARNING: *lock order detected", "lockdep", "possible deadlock" },
	{ "WARNING: CPU: *", "warning", "WARNING" },
	{ "WARNING: * CPU#*", "warning", "WARNING" },
	{ "WARNING: * still has locks held*", "lockdep", "WARNING: locks still held" },
	{ "WARNING: *", "lockdep", NULL },
	{ "*BUG: Invalid wait context*", "lockdep", "BUG: Invalid wait context" },
	{ "BUG: sleeping function*", "lockdep",
	  "BUG: sleeping function called from invalid context" },
	{ "BUG: scheduling while atomic*", "lockdep", "BUG: scheduling while atomic" },
	{ "INFO: task * blocked*", "hang", "INFO: task hung" },
	{ "*INFO: rcu_* stall*", "hang", "INFO: rcu detected stall" },
	{ "*watchdog: *", "hang", "BUG: lockup" },
	{ "BUG: unable to handle page fault*", "oops", "BUG: unable to handle page fault" },
	{ "*general protection fault*", "oops", "general protection fault" },
	{ "*divide error*", "oops", "divide error" },
	{ "kernel BUG at *", "oops", "kernel BUG" },
	{ "*", "oops", NULL },
};

/* These notice or report a bug, or are merely handed a bad argument. */
static const char *const bystanders[] = {
	"@(dump_stack|show_stack|print_|report_|check_|handle_bug|exc_|asm_|panic|vpanic)*",
	"*(_)@(kasan|asan|ubsan|kmemleak|lockdep|warn|die|debug|should_fail|might)*",
	"*(_)@(lock|mark_lock|validate_chain|raw_spin|raw_read|raw_write|do_raw|mutex|rwsem)*",
	"*(_)@(down|up)?(_*)",
	"*(_)@(list|refcount|xa|xas|ida|idr|rb|kref|kobject|kernfs|sysfs|dma|sg)_*",
	"*(_)@(mem@(cpy|set|move|cmp)|str@(len|nlen|cmp|cpy|scpy)|string|vsnprintf)*",
	"*(_)@(schedule|io_schedule|wait_for|do_wait_for|msleep|usleep|complete|synchronize)*",
	"*(_)@(flush|cancel|queue|drain|destroy|mod|start_flush|touch)*@(work|wq)*",
	"*(_)?(do_)@(k?(v)free|k?(v)malloc|kmem_cache|krealloc|kmemdup|kstrdup|vfree|vmalloc)*",
	"@(*slab*|object_err|free_debug*|free_to_partial*|*alloc_*pages*|page_fault_oops)",
	"rdma_destroy_id",
};

/* Every firmware command allocates in these. */
static const char *const command_plumbing =
	"@(cmd_exec|mlx5_cmd_@(do|exec*|invoke)|*alloc_msg|*alloc_cmd_*|cmd_alloc_ent)";

static bool is_bystander(const char *function)
{
	for (size_t i = 0; i < ARRAY_SIZE(bystanders); i++)
		if (!fnmatch(bystanders[i], function, FNM_EXTMATCH))
			return true;
	return false;
}

/* The function in "... name.isra.0+0x1f/0x80 [module]", unless the unwinder only guesses it. */
static char *function_in(const char *line)
{
	const char *end = strstr(line, "+0x"), *start = end;

	while (end && start > line && strchr(SYMBOL_LETTERS, start[-1]))
		start--;
	if (start == end || (start - line >= 2 && start[-2] == '?') || strstr(line, "irqs last "))
		return NULL;
	return format("%.*s", (int)strcspn(start, ".+"), start);
}

/* Only a lockdep report is about the places where locks were taken. */
static char *find_culprit(const struct strings *lines, bool is_about_locks)
{
	for_each_string(line, lines) {
		char *function = function_in(line);

		if (function && !is_bystander(function) &&
		    (is_about_locks || !strstr(line, " at: ")))
			return function;
		free(function);
	}
	return copy_string("");
}

static const struct report_type *type_of(const char *header)
{
	const struct report_type *type = report_types;

	while (fnmatch(type->header, header, 0))
		type++;
	return type;
}

/* Less what differs from one time to the next: an address, a place in the source, a taint. */
static char *label_from(const struct strings *lines)
{
	const char *header = lines->items[0], *taint = strstr(header, " (");
	const char *end = strstr(header, " in ") ?: strpbrk(header, ",!") ?: strchr(header, '\0');
	char *label;

	if (after_prefix(header, "BUG ") && taint && strstr(taint, "): "))
		return format("%.*s%s", (int)(taint - header), header, strstr(taint, "): ") + 1);
	if (after_prefix(header, "BUG: KASAN"))
		header += strlen("BUG: ");
	label = format("%.*s", (int)(end - header), header);
	if (lines->count > 1 && contains_pattern(lines->items[1], " of size "))
		reformat(&label, "%s %.*s", label, (int)strcspn(lines->items[1], " "),
			 lines->items[1]);
	return label;
}

/* The stack of an injected fault or of another report may have the function too, but no RIP. */
static char *find_pattern(const struct strings *lines, const struct report_type *type,
			  const char *place)
{
	bool has_registers = !strcmp(type->kind, "oops") || !strcmp(type->kind, "warning");

	for_each_string(line, lines) {
		__autofree char *function =
			after_prefix(line, "RIP: 0010:") ? function_in(line) : NULL;

		if (has_registers && function)
			return format("RIP: 0010:%s[.+]", function);
	}
	if (*place && strstr(lines->items[0], place))
		return format("%s%s", type->header, place);
	if (!type->label && !after_prefix(type->header, "BUG * "))
		return format("%.*s", (int)strcspn(lines->items[0], ",[\\"), lines->items[0]);
	return copy_string(type->header);
}

static void set_title(struct sighting *sighting, const char *label, struct strings *lines)
{
	sighting->title = format("%s%s%s", label, *sighting->place ? " in " : "", sighting->place);
	sighting->evidence = *lines;
	*lines = (struct strings){};
}

void name_report(struct strings *lines, struct sighting *sighting)
{
	const struct report_type *type = type_of(lines->items[0]);
	__autofree char *label = type->label ? copy_string(type->label) : label_from(lines);

	sighting->kind = type->kind;
	/* SLUB finds a damaged object only when somebody else comes to use it. */
	if (contains_pattern(lines->items[0], "BUG * (*): Poison overwritten"))
		sighting->place = copy_string("");
	else
		sighting->place = find_culprit(lines, !strcmp(type->kind, "lockdep"));
	sighting->pattern = find_pattern(lines, type, sighting->place);
	set_title(sighting, label, lines);
}

void name_hang(struct strings *stack, struct sighting *sighting)
{
	*sighting = (struct sighting){ .kind = "hang", .place = find_culprit(stack, false) };
	set_title(sighting, "INFO: task hung", stack);
}

char *allocating_function(char *const *log)
{
	for (size_t i = 0; log[i] && i < MAX_STACK_LINES; i++) {
		char *function = contains_pattern(log[i], "+0x* \\[") ? function_in(log[i]) : NULL;

		if (function && fnmatch(command_plumbing, function, FNM_EXTMATCH))
			return function;
		free(function);
	}
	return NULL;
}

bool is_same_bug(const struct sighting *first, const struct sighting *again)
{
	return again->kind && !strcmp(first->place, again->place) &&
	       (*first->place || !strcmp(first->kind, again->kind));
}

void sighting_free(struct sighting *sighting)
{
	free(sighting->title);
	free(sighting->place);
	free(sighting->pattern);
	strings_free(&sighting->evidence);
	*sighting = (struct sighting){};
}
