// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/mlx5sim/log.h"

#include <stdarg.h>
#include <stdbool.h>

#include "vm/mlx5sim/clock.h"

#define BURST 100
#define WINDOW_NS (10000 * NS_PER_MS)

static bool redirected;
static FILE *destination;

void sim_log_to(FILE *stream)
{
	redirected = true;
	destination = stream;
}

void sim_log(const char *format, ...)
{
	static uint64_t window_end, count;
	FILE *stream = redirected ? destination : stderr;
	uint64_t now = clock_ns();
	char line[512];
	va_list args;

	if (!stream)
		return;
	if (now >= window_end) {
		window_end = now + WINDOW_NS;
		count = 0;
	}
	if (++count > BURST) {
		if (count == BURST + 1)
			fputs("mlx5sim: too many messages; dropping them for a few seconds\n",
			      stream);
		return;
	}
	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	fprintf(stream, "mlx5sim: %s\n", line);
}
