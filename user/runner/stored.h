/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
#ifndef RUNNER_STORED_H
#define RUNNER_STORED_H

#include "user/report/result.h"

/* Reads a finished run's results.json back. Reports a file that is damaged or too new. */
int load_results(const char *folder, struct report *report);

#endif
