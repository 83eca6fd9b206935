// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "kernel_log.h"

#include "common/deadline.h"
#include "common/kmsg.h"
#include "common/strings.h"
#include "state.h"

/* The kernel's DEFAULT_RATELIMIT_INTERVAL, and a little for its coarser clock. */
#define RATE_LIMIT_SECONDS 5.2

int watch_kernel_log(struct trial *t)
{
	int log = kmsg_open();

	must_succeed(t, log < 0 ? log : 0, "opening the kernel log");
	return log;
}

const char *await_kernel_line(struct trial *t, int log, const char *pattern, double seconds)
{
	double deadline = trial_deadline(t, seconds);
	static char line[KMSG_LINE_SIZE];

	do {
		while (kmsg_read(log, line)) {
			if (contains_pattern(line, pattern)) {
				note(t, "%s", line);
				return line;
			}
		}
	} while (retry_until(deadline));
	return NULL;
}

void await_log_quota(struct trial *t)
{
	double deadline = now() + RATE_LIMIT_SECONDS;

	while (retry_until(deadline))
		continue;
	/* The supervisor shares this position. */
	lseek(t->kmsg, 0, SEEK_END);
}
