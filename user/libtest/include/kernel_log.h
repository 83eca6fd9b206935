/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The kernel log, as a trial reads it for itself. Patterns are as for the shell. */
#ifndef LIBTEST_KERNEL_LOG_H
#define LIBTEST_KERNEL_LOG_H

#include "step.h"

#pragma GCC visibility push(default)

/* mlx5_core's last word on a recovery. Linux 5.10 has one only for a failure. */
#define RECOVERY_ENDED "health recovery [sf][ua]"

/* Starts following the log. The scenario needs NEED_KERNEL_LOG. */
int watch_kernel_log(struct trial *t);

/* Whether @line contains @pattern, and is not about another of the machine's adapters. */
bool kernel_line_matches(const struct trial *t, const char *line, const char *pattern);
/* The next line that matches @pattern, within @seconds; or NULL. It is added to the evidence. */
const char *await_kernel_line(struct trial *t, int log, const char *pattern, double seconds);

/*
 * Waits until a rate-limited message will be printed again, whatever came before.
 * Only what is logged from then on can be the symptom.
 */
void await_log_quota(struct trial *t);

#pragma GCC visibility pop

#endif
