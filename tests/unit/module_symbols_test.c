// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <criterion/criterion.h>
#include <string.h>

#include "user/lib/sys/module_symbols.h"
#include "user/lib/util/compiler.h"

/* Modules list their symbols in any order, and two may have a function of one name. */
static char kallsyms[] = "ffffffff81000000 T create_qp\n"
			 "ffffffffa0001200 t create_qp\t[mlx5_ib]\n"
			 "ffffffffa0001000 T create_qp_common\t[mlx5_ib]\n"
			 "ffffffffa0001280 d table\t[mlx5_ib]\n"
			 "ffffffffa0000040 r name\t[ib_core]\n"
			 "ffffffffa0000000 t create_qp\t[ib_core]\n";
static struct module_symbols symbols;

static void read_symbols(void)
{
	FILE *file = fmemopen(kallsyms, strlen(kallsyms), "r");

	module_symbols_read(&symbols, file);
	fclose(file);
}

static void free_symbols(void)
{
	module_symbols_free(&symbols);
}

TestSuite(module_symbols, .init = read_symbols, .fini = free_symbols);

Test(module_symbols, every_address_in_a_function_is_found_by_its_name)
{
	unsigned int named = 0;

	for (uint64_t address = MODULES_START - 1; address < MODULES_START + 0x2000; address++) {
		__autofree char *place = name_place(&symbols, address);
		uint64_t start, end;

		if (!place)
			continue;
		named++;
		cr_assert(find_place(&symbols, place, &start, &end), "%s", place);
		cr_assert(start == address && end == address + 1, "%s", place);
	}
	cr_expect_eq(named, 0x40 + 0x280);
}

Test(module_symbols, a_bare_name_is_its_whole_function)
{
	uint64_t start, end;

	cr_assert(find_place(&symbols, "create_qp_common", &start, &end));
	cr_expect(start == MODULES_START + 0x1000 && end == MODULES_START + 0x1200);
	cr_expect_not(find_place(&symbols, "create", &start, &end));
	cr_expect_not(find_place(&symbols, "table", &start, &end));
	cr_expect_not(find_place(&symbols, "create_qp+0x10/0x44", &start, &end));
}
