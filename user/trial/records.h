/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What a scenario's executable tells the runner (common/record.h), and shows in its own KTAP. */
#ifndef TRIAL_RECORDS_H
#define TRIAL_RECORDS_H

#include "common/compiler.h"

void open_records(void);
void record(const char *key, const char *fmt, ...) __printf(2, 3);

#endif
