/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Valid commands and work requests, on the rig's memory, PD, UAR and CQ. Each returns the input. */
#ifndef TESTS_UNIT_MLX5SIM_REQUESTS_H
#define TESTS_UNIT_MLX5SIM_REQUESTS_H

#include "rig.h"
#include "vm/mlx5sim/pci/bar.h"
#include "vm/mlx5sim/queues/work_queue.h"

/* Where a UMR request's parts are. */
#define UMR_CONTROL_AT 16
#define UMR_CONTEXT_AT 64
#define UMR_DATA_AT 128

uint8_t *request_eq(struct rig *rig);
uint8_t *request_cq(struct rig *rig);
uint8_t *request_rmp(struct rig *rig);
uint8_t *request_xrc_srq(struct rig *rig, uint32_t xrcd);
uint8_t *request_qp(struct rig *rig, uint8_t service);
uint8_t *request_modify_qp(struct rig *rig, uint16_t opcode, uint32_t qpn);

/* A page's worth at RIG_IOVA, which lies in RIG_DATA's second page and then in its first. */
uint8_t *request_mkey(struct rig *rig);

/* The whole of guest memory. */
uint8_t *request_umem(struct rig *rig);

/* Creates a QP and takes it to RTS. */
uint32_t make_ready_qp(struct rig *rig, uint8_t service);

/* A signalled request of @size bytes. */
struct wqe make_wqe(uint8_t opcode, size_t size);

/* A UMR that maps a page at address 0 of @mkey to @page, by an inline translation. */
struct wqe make_umr(uint32_t mkey, uint64_t page);

#endif
