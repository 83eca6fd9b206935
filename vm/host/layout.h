/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Where the project's own files are, relative to the running program. */
#ifndef HOST_LAYOUT_H
#define HOST_LAYOUT_H

/* The absolute path of @name among the helper programs. */
char *libexec_path(const char *name);

#endif
