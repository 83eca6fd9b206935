/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
#ifndef MLX5SIM_TRACER_H
#define MLX5SIM_TRACER_H

#include "vm/mlx5sim/adapter.h"

/* The group that has the tracer's capabilities, and those of resource dumps. */
#define DEBUG_CAPABILITIES 0xd

/* Adds its registers to the first 128 of MCAM, if it is on. */
void tracer_offer_registers(const struct function *fn, uint8_t *mcam);

#endif
