/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
#ifndef LIBTEST_ALLOCATION_FAULTS_H
#define LIBTEST_ALLOCATION_FAULTS_H

#include <stdbool.h>

/* The most frames that the kernel's filter can look at. */
#define FAULT_STACK_DEPTH 32

/* Returns whether any has failed. Such a fault outlives a process that ends in its step. */
bool stop_failing_for_all(void);

#endif
