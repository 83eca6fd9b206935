/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Another process that holds all that is left of one kind of the adapter's objects. */
#ifndef TRIAL_HOARD_H
#define TRIAL_HOARD_H

#include <sys/types.h>

#include "objects.h"

/* Creates one object in @pd's context, or returns NULL and sets errno. */
typedef void *(*hoard_fn)(struct trial *t, struct ibv_pd *pd, struct ibv_cq *cq);

/* Returns once the adapter has refused it one. kill_child() makes it let go. */
pid_t start_hoarder(struct trial *t, hoard_fn create);

/* Leaves the simulated adapter a few more objects of @kind, and has a hoarder take them. */
void exhaust_adapter(struct trial *t, const char *kind, hoard_fn create, bool lets_go);

void *hoard_qp(struct trial *t, struct ibv_pd *pd, struct ibv_cq *cq);

#endif
