/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
#ifndef LIBTEST_ALLOCATION_FAULTS_H
#define LIBTEST_ALLOCATION_FAULTS_H

#include "step.h"

/* The most frames that the kernel's filter can look at. */
#define FAULT_STACK_DEPTH 32

/* A fault for every task outlives a process that ends in the middle of its step. */
void end_orphaned_allocation_faults(struct trial *t);

#endif
