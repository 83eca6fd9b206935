/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
#ifndef LIBTEST_LEAKED_TASKS_H
#define LIBTEST_LEAKED_TASKS_H

#include "step.h"

/*
 * How many tasks have ended since the last call in this guest, and are still allocated after
 * @seconds. It is 0 on a kernel that cannot tell.
 */
long take_leaked_tasks(struct trial *t, double seconds);

#endif
