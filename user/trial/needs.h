/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
#ifndef TRIAL_NEEDS_H
#define TRIAL_NEEDS_H

#include "common/strings.h"

/* The first of @needs that is not met here, in words; NULL if all are. @device may be NULL. */
const char *unmet_need(unsigned int needs, const char *device);

void describe_needs(unsigned int needs, struct strings *texts);

#endif
