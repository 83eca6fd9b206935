/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
#ifndef HOST_KERNEL_OPTIONS_H
#define HOST_KERNEL_OPTIONS_H

#include "vm/host/environment.h"

/* The options that a guest of @target needs and the text @config lacks, for a message; or NULL. */
char *missing_kernel_options(const char *config, enum target target);

#endif
