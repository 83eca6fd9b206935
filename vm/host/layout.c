// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/host/layout.h"

#include <libgen.h>

#include "common/alloc.h"

char *libexec_path(const char *name)
{
	__autofree char *self = realpath("/proc/self/exe", NULL);

	return format("%s/libexec/mlx5repro/%s", self ? dirname(dirname(self)) : ".", name);
}
