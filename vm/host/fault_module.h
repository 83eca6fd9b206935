/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Gets rdma_fault.ko ready for an environment. */
#ifndef HOST_FAULT_MODULE_H
#define HOST_FAULT_MODULE_H

#include "vm/host/environment.h"

/*
 * For a guest, builds it if it is not cached and sets *@path, for a job to
 * name; call this before the guest starts. On the host, loads it.
 */
int fault_module_prepare(const struct environment *env, char **path);

#endif
