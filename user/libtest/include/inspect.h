/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Looking at the simulated adapter (NEED_SIM) as an administrator would, and as only a model can. */
#ifndef LIBTEST_INSPECT_H
#define LIBTEST_INSPECT_H

#include "step.h"

#pragma GCC visibility push(default)

/* Has iproute2's rdma show each kind of resource, and the statistics. */
void list_resources(struct trial *t);

/* Reads the files that the drivers have in sysfs and debugfs. */
void read_adapter_files(struct trial *t);

/* Has kmemleak, if it is on, log what has leaked. That takes several seconds. */
void scan_kernel_memory(struct trial *t);

/*
 * Unbinds the driver, and returns what it has left in firmware or pinned, and the tasks that it
 * holds on to, as in "1 cq, 38 pages". That is empty if all is well, and is to be freed.
 */
char *unbind_and_count(struct trial *t);

/* The lines of the model's reply to "stale", joined by ", ". It is to be freed. */
char *take_stale_commands(struct trial *t);

#pragma GCC visibility pop

#endif
