/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The command line that repeats a trial. */
#ifndef SWEEP_REPLAY_H
#define SWEEP_REPLAY_H

#include "user/sweep/plan.h"

/* @word as any POSIX shell reads it back, and with nothing that a terminal would act on. */
char *shell_quote(const char *word);

char *replay_line(const struct sweep_plan *plan, const char *fault);

#endif
