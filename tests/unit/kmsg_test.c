// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <criterion/criterion.h>
#include <string.h>

#include "user/lib/sys/kmsg.h"
#include "user/lib/util/compiler.h"

Test(kmsg, a_message_loses_the_blank_lines_around_it)
{
	static const char *const cases[][2] = {
		{ "4,1,2000003,-;\\x0a *** DEADLOCK ***\\x0a\n",
		  "[    2.000003]  *** DEADLOCK ***" },
		{ "4,1,0,-;\\x0a\n", "[    0.000000] " },
		{ "4,1,0,-;a\\x0ab\n DEVICE=c\n", "[    0.000000] a\\x0ab" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char line[KMSG_LINE_SIZE];
		int ends[2];

		cr_assert(!pipe(ends) && write(ends[1], cases[i][0], strlen(cases[i][0])) > 0);
		cr_assert(kmsg_read(ends[0], line));
		cr_expect_str_eq(line, cases[i][1]);
	}
}
