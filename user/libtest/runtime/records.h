/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What a scenario's executable tells the runner (user/lib/proto/record.h), and shows in its own KTAP. */
#ifndef RUNTIME_RECORDS_H
#define RUNTIME_RECORDS_H

#include "user/lib/util/compiler.h"

void open_records(void);
void record(const char *key, const char *fmt, ...) __printf(2, 3);
/* From within a case, whose output is its own. Returns once the reader has taken the record. */
void record_armed(const char *fault);

#endif
