/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A short name for the inputs of a build, so that changed inputs get another cache entry. */
#ifndef HOST_FINGERPRINT_H
#define HOST_FINGERPRINT_H

#include <stdint.h>

/* FNV-1a. It guards against change, not against an attacker. */
#define FINGERPRINT_START UINT64_C(0xcbf29ce484222325)

void fingerprint_text(uint64_t *fingerprint, const char *text);

/* The bytes of a file, or the names and bytes in a folder. What is missing counts as empty. */
void fingerprint_path(uint64_t *fingerprint, const char *path);

#endif
