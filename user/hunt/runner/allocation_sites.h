/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Finds the calls in the kernel's modules under which memory is allocated. A bind allocates
 * thousands of times, in a few hundred ways, and a hunt wants to fail each way once.
 */
#ifndef RUNNER_ALLOCATION_SITES_H
#define RUNNER_ALLOCATION_SITES_H

#include "step.h"

/* Starts to record the stack of every allocation, whichever task makes it. */
void watch_allocations(struct trial *t);

/* Ends that, and reports "site STEP PLACE", or "site STEP PLACE:NTH" for a loop's second turn. */
void report_allocation_sites(struct trial *t, const char *step);

#endif
