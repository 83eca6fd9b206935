/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Verbs objects. The try_ forms are the bare call, for a critical step: they
 * return NULL and set errno. The others are set-up, and end the trial if they fail.
 */
#ifndef LIBTEST_OBJECTS_H
#define LIBTEST_OBJECTS_H

#include <infiniband/verbs.h>

#include "step.h"

#pragma GCC visibility push(default)

/* For queues whose size is not the point. */
#define SMALL_QUEUE 16

/* For a scenario's own ibv_reg_mr(). */

#define MR_READ_WRITE (IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ)

/* clang-format off */
/* For its own ibv_create_qp() and ibv_create_srq(). @cq must be a variable. */

#define RC_QP_ATTR(cq, depth) (&(struct ibv_qp_init_attr){ \
	.send_cq = (cq), .recv_cq = (cq), .cap = { depth, depth, 1, 1, 0 }, .qp_type = IBV_QPT_RC })
#define SRQ_ATTR(depth) (&(struct ibv_srq_init_attr){ .attr = { .max_wr = (depth), .max_sge = 1 } })
/* clang-format on */

/* The chosen device, or NULL if libibverbs does not list it. */
struct ibv_device *find_device(struct trial *t);

/* Every call makes a new context. */
struct ibv_context *try_open_device(struct trial *t);
struct ibv_context *open_device(struct trial *t);

struct ibv_pd *alloc_pd(struct trial *t, struct ibv_context *context);

/* A PD in a context of its own. */
struct ibv_pd *open_pd(struct trial *t);

/* With local and remote write and remote read access. */
struct ibv_mr *try_reg_mr(struct ibv_pd *pd, void *address, size_t length);
struct ibv_mr *reg_mr(struct trial *t, struct ibv_pd *pd, void *address, size_t length);

/* Skips unless the device has this kind of on-demand paging, for RDMA writes on RC. */
void require_odp(struct trial *t, struct ibv_context *context, enum ibv_odp_general_caps kind);

struct ibv_cq *try_create_cq(struct ibv_context *context, int entries);
struct ibv_cq *create_cq(struct trial *t, struct ibv_context *context);

/* An RC QP with @depth entries in each direction, both completing on @cq. */
struct ibv_qp *try_create_qp(struct ibv_pd *pd, struct ibv_cq *cq, uint32_t depth);
struct ibv_qp *create_qp(struct trial *t, struct ibv_pd *pd, struct ibv_cq *cq);

/* The same with small queues, for another @type. */
struct ibv_qp *try_create_typed_qp(struct ibv_pd *pd, struct ibv_cq *cq, enum ibv_qp_type type);

struct ibv_srq *try_create_srq(struct ibv_pd *pd, uint32_t depth);

/* A whole critical step: registers @length bytes under the memlock limit in force. */
struct ibv_mr *reg_mr_step(struct trial *t, struct ibv_pd *pd, void *address, size_t length);

/* Another: closes the last context of the process, and observes any memory that stays pinned. */
void close_device_step(struct trial *t, struct ibv_context *context);

/* ibv_fork_init(), as set-up. */
void track_forks(struct trial *t);

#pragma GCC visibility pop

#endif
