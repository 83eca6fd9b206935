/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The functions of the running kernel's modules, and places in them as a stack trace names them. */
#ifndef SYS_MODULE_SYMBOLS_H
#define SYS_MODULE_SYMBOLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Where x86-64 has its modules, and nothing of the kernel itself, unless that is placed at random. */
#define MODULES_START UINT64_C(0xffffffffa0000000)
#define MODULES_END UINT64_C(0xffffffffff000000)

struct module_symbols {
	/* By address. */
	struct module_symbol {
		uint64_t start, size;
		char name[64];
	} * all;
	size_t count;
};

/* For root in a guest. The table is kept in /dev/shm, since /proc/kallsyms takes seconds there. */
int module_symbols_load(struct module_symbols *symbols);
void module_symbols_read(struct module_symbols *symbols, FILE *kallsyms);
void module_symbols_free(struct module_symbols *symbols);

/* "function+0x4a/0x120", to be freed; or NULL. */
char *name_place(const struct module_symbols *symbols, uint64_t address);

/* The addresses from *@start to before *@end, of such a @place or of a whole function. */
bool find_place(const struct module_symbols *symbols, const char *place, uint64_t *start,
		uint64_t *end);

#endif
