/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
#ifndef HOST_MODULES_H
#define HOST_MODULES_H

#include "vm/host/kernel.h"

/*
 * Sets *@folder to one that holds the modules called @names (to NULL) and those
 * that they need, uncompressed, and named so as to sort in loading order. A
 * name that starts with "?" is one that not every kernel has.
 */
int modules_get(const struct kernel *kernel, const char *const *names, char **folder);

#endif
