/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A guest's kernel, unpacked into the cache and never installed. */
#ifndef HOST_KERNEL_H
#define HOST_KERNEL_H

#define DEFAULT_KERNEL "6.12"

struct kernel {
	/* Holds vmlinuz, config and lib/modules/RELEASE. */
	char *folder;
	char *release;
	/* Names what is derived from it in the cache. Two builds of a tree share a release. */
	char *key;
};

/* Reports a name that is no kernel of ours, and no path to one. Fetches nothing. */
int kernel_check(const char *name);

int kernel_get(const char *name, struct kernel *kernel);
void kernel_free(struct kernel *kernel);

char *kernel_module_tree(const struct kernel *kernel);

/* Sets *@path to what QEMU should load. */
int kernel_image(const struct kernel *kernel, char **path);

#endif
