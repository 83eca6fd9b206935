/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Whole files and folders. Nothing here prints; errors are a negative errno, also left in errno. */
#ifndef UTIL_FILE_H
#define UTIL_FILE_H

#include <stdbool.h>

#include "user/lib/util/strings.h"

/* The text of the file at a formatted path, without its last newline; NULL on failure. */
char *read_file(const char *path_fmt, ...) __printf(1, 2);

/* The decimal number that a file starts with; 0 if it has none, or cannot be read. */
unsigned long read_number(const char *path);

/* Creates or replaces a file's text; suits /proc and /sys too. */
int write_file(const char *path, const char *text);
/* The same, whole or not at all: after a failure or a crash, what was there is still there. */
int replace_file(const char *path, const char *text);
int write_all(int fd, const void *bytes, size_t length);

bool path_exists(const char *path_fmt, ...) __printf(1, 2);

/* Adds a folder's names, sorted, but for those that start with a dot. */
int list_folder(const char *path, struct strings *names);

/* As mkdir -p. */
int make_folders(const char *path);

/* As rm -rf. */
int remove_tree(const char *path);

#endif
