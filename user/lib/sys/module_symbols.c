// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/lib/sys/module_symbols.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>

#include "user/lib/util/alloc.h"
#include "user/lib/util/file.h"
#include "user/lib/util/hash.h"

static int compare_symbols(const void *a, const void *b)
{
	const struct module_symbol *first = a, *second = b;

	return (first->start > second->start) - (first->start < second->start);
}

/* A module's line is "ADDRESS TYPE NAME\t[MODULE]". Its data ends the function before it. */
void module_symbols_read(struct module_symbols *symbols, FILE *kallsyms)
{
	__autofree char *line = NULL;
	size_t room = 0, kept = 0;

	*symbols = (struct module_symbols){};
	while (getline(&line, &room, kallsyms) > 0) {
		struct module_symbol *symbol;
		char *rest;

		if (!strchr(line, '\t'))
			continue;
		symbol = append(symbols->all, symbols->count);
		symbol->start = strtoull(line, &rest, 16);
		if (after_prefix(rest, " t ") || after_prefix(rest, " T "))
			snprintf(symbol->name, sizeof(symbol->name), "%s", strtok(rest + 3, "\t"));
	}
	if (symbols->count)
		qsort(symbols->all, symbols->count, sizeof(*symbols->all), compare_symbols);
	for (size_t i = 0; i + 1 < symbols->count; i++) {
		symbols->all[i].size = symbols->all[i + 1].start - symbols->all[i].start;
		if (*symbols->all[i].name && symbols->all[i].size)
			symbols->all[kept++] = symbols->all[i];
	}
	symbols->count = kept;
}

/* It follows where the modules are. The other columns change with every user of a module. */
static char *table_path(void)
{
	__autofree char *modules = read_file("/proc/modules");
	uint64_t hash = 0;

	for (const char *at = modules ?: ""; (at = strstr(at, " 0x")); at++)
		hash = hash_mix(hash, strtoull(at, NULL, 16));
	return format("/dev/shm/mlx5repro-symbols-%" PRIx64, hash);
}

static bool load_table(struct module_symbols *symbols, int fd)
{
	off_t size = lseek(fd, 0, SEEK_END);

	if (size <= 0)
		return false;
	*symbols = (struct module_symbols){ zalloc(size), size / sizeof(*symbols->all) };
	return pread(fd, symbols->all, size, 0) == size;
}

int module_symbols_load(struct module_symbols *symbols)
{
	__autofree char *path = table_path();
	__autoclose int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	FILE *kallsyms;

	*symbols = (struct module_symbols){};
	if (fd < 0)
		return -errno;
	if (load_table(symbols, fd))
		return 0;
	module_symbols_free(symbols);
	kallsyms = fopen("/proc/kallsyms", "re");
	if (!kallsyms)
		return -errno;
	module_symbols_read(symbols, kallsyms);
	fclose(kallsyms);
	return write_all(fd, symbols->all, symbols->count * sizeof(*symbols->all));
}

void module_symbols_free(struct module_symbols *symbols)
{
	free(symbols->all);
}

static int compare_address(const void *key, const void *element)
{
	const struct module_symbol *symbol = element;
	uint64_t address = *(const uint64_t *)key;

	return address < symbol->start ? -1 : address - symbol->start >= symbol->size;
}

char *name_place(const struct module_symbols *symbols, uint64_t address)
{
	const struct module_symbol *symbol =
		symbols->count ? bsearch(&address, symbols->all, symbols->count,
					 sizeof(*symbols->all), compare_address) :
				 NULL;

	if (!symbol)
		return NULL;
	return format("%s+%#" PRIx64 "/%#" PRIx64, symbol->name, address - symbol->start,
		      symbol->size);
}

/* The size tells static functions of one name apart. */
bool find_place(const struct module_symbols *symbols, const char *place, uint64_t *start,
		uint64_t *end)
{
	size_t length = strcspn(place, "+");
	char *rest = NULL;
	uint64_t offset = place[length] ? strtoull(place + length, &rest, 16) : 0;
	uint64_t size = rest && *rest == '/' ? strtoull(rest + 1, NULL, 16) : 0;

	for (size_t i = 0; i < symbols->count; i++) {
		const struct module_symbol *symbol = &symbols->all[i];

		if (strncmp(symbol->name, place, length) != 0 || symbol->name[length] ||
		    (size && size != symbol->size) || offset >= symbol->size)
			continue;
		*start = symbol->start + offset;
		*end = *start + (rest ? 1 : symbol->size);
		return true;
	}
	return false;
}
