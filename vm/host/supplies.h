/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Everything that the harness can fetch or build from Debian's packages, by name. */
#ifndef HOST_SUPPLIES_H
#define HOST_SUPPLIES_H

enum supply_kind {
	SUPPLY_KERNEL,
	SUPPLY_STACK,
	SUPPLY_TOOL
};

struct supply {
	enum supply_kind kind;
	/* As --kernel, --stack or fetch take it. */
	const char *name;
	/* Its folder in the cache. */
	const char *entry;
	const char *recipe[8];
};

/* Ends with an entry that has no name. */
extern const struct supply supplies[];

const struct supply *find_supply(enum supply_kind kind, const char *name);

/* The names of one kind, for a message. */
char *supply_names(enum supply_kind kind);

/* Sets *@path to its folder in the cache. */
int get_supply(const struct supply *supply, char **path);

#endif
