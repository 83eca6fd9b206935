/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A stack is a prefix that holds other versions of the libraries under test. */
#ifndef HOST_STACK_H
#define HOST_STACK_H

#include "common/strings.h"

/* Reports a name that is neither a known stack nor a prefix with libraries. Fetches nothing. */
int stack_check(const char *name);

/*
 * Makes the stacks ready, and adds the variables that put their libraries and
 * programs ahead of ours; the first stack wins.
 */
int stack_variables(const struct strings *names, struct strings *variables);

#endif
