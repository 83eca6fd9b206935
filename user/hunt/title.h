/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Names a kernel's report by its kind of fault and its function, as syzbot does. */
#ifndef HUNT_TITLE_H
#define HUNT_TITLE_H

#include "user/lib/util/strings.h"

/* Something that an oracle has seen. */
struct sighting {
	/* As hunt.json has it; NULL for nothing. */
	const char *kind;
	char *title;
	/* The part of the title that tells this bug from others of its kind. It may be empty. */
	char *place;
	/* For a scenario: what a line of this report has, and no other report's; or NULL. */
	char *pattern;
	struct strings evidence;
};

void sighting_free(struct sighting *sighting);

/*
 * Whether @again, which may be nothing, shows the bug of @first. Their titles may differ: a leak's
 * blames a fault, and memory that KASAN reports as free gives a WARN once it is in use again.
 */
bool is_same_bug(const struct sighting *first, const struct sighting *again);

/* Takes over @lines, which are one report without time stamps. */
void name_report(struct strings *lines, struct sighting *sighting);

/* The same for /proc/PID/stack of a task that does not wake. */
void name_hang(struct strings *stack, struct sighting *sighting);

/* The driver's function for which an allocation failed, by the stack that is logged with it. */
char *allocating_function(char *const *log);

#endif
