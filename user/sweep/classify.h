/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Decides a trial's outcome from what was seen, with the clean run as its control. */
#ifndef SWEEP_CLASSIFY_H
#define SWEEP_CLASSIFY_H

#include "user/sweep/observe.h"
#include "user/sweep/trial.h"

/* Fills in @trial, whose fault is set. Of several outcomes the gravest stands. */
void classify(const struct observation *clean, const struct observation *seen,
	      struct sweep_trial *trial);

#endif
