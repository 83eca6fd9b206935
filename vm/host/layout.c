// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/host/layout.h"

#include <libgen.h>
#include <string.h>

#include "common/alloc.h"

static char *installed_path(const char *folder, const char *name)
{
	__autofree char *self = realpath("/proc/self/exe", NULL);

	return format("%s/%s/%s", self ? dirname(dirname(self)) : ".", folder, name);
}

char *libexec_path(const char *name)
{
	return installed_path("libexec/mlx5repro", name);
}

char *source_path(const char *name)
{
	return installed_path("share/mlx5repro/src", name);
}

char *scenario_source(const char *scenario)
{
	__autofree char *name = format("user/scenarios/%s.c", scenario);

	*strchr(name, '.') = '/';
	return source_path(name);
}
