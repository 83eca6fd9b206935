/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
#ifndef REPORT_KTAP_H
#define REPORT_KTAP_H

#include <stdio.h>

#include "user/report/result.h"

void write_ktap(FILE *out, const struct report *report);

#endif
