/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Repeatable random numbers for property tests. MLX5REPRO_SEED varies them. */
#ifndef UNIT_SEEDED_H
#define UNIT_SEEDED_H

#include <stdlib.h>

static inline void seed_tests(void)
{
	srandom(strtoul(getenv("MLX5REPRO_SEED") ?: "1", NULL, 0));
}

static inline size_t below(size_t limit)
{
	return random() % limit;
}

#endif
