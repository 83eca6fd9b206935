/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
#ifndef REPORT_JUNIT_H
#define REPORT_JUNIT_H

#include <stdio.h>

#include "user/report/result.h"

void write_junit(FILE *out, const struct report *report);

#endif
