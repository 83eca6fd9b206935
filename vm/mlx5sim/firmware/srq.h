/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Shared receive queues. An RMP and an XRC SRQ are made differently but numbered together. */
#ifndef MLX5SIM_FIRMWARE_SRQ_H
#define MLX5SIM_FIRMWARE_SRQ_H

#include "vm/mlx5sim/firmware/object.h"
#include "vm/mlx5sim/ifc.h"

struct srq {
	struct object object;
	bool xrc;
	union {
		uint8_t rmpc[IFC_SIZE(rmpc)];
		uint8_t xrc_srqc[IFC_SIZE(xrc_srqc)];
	};
	uint64_t record; /* the guest address of the doorbell record */
};

command_handler cmd_create_rmp, cmd_destroy_rmp, cmd_query_rmp, cmd_modify_rmp;
command_handler cmd_create_xrc_srq, cmd_destroy_xrc_srq, cmd_query_xrc_srq, cmd_arm_xrc_srq;

#endif
