/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A kernel that the user names by path: a .deb, or a tree that has been built. */
#ifndef HOST_OWN_KERNEL_H
#define HOST_OWN_KERNEL_H

/* Reports a path that is neither. Unpacks nothing. */
int own_kernel_check(const char *path);

/* Sets *@folder to its cache entry, which is a new one whenever the kernel has changed. */
int own_kernel_get(const char *path, char **folder);

/*
 * Writes @decoded: the kernel log or console in the file @log, with source lines
 * for its stack traces. Does nothing unless @path is a tree with debug information.
 */
void decode_kernel_log(const char *path, const char *log, const char *decoded);

#endif
