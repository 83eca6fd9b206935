/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* DEVX: contexts whose commands come from userspace, and the memory they registered. */
#ifndef MLX5SIM_FIRMWARE_DEVX_H
#define MLX5SIM_FIRMWARE_DEVX_H

#include "vm/mlx5sim/firmware/object.h"

/* These hold the UMEM for @holder, and return as a command_handler does. */

/* Makes @size bytes of a UMEM the holder's buffer. */
int umem_lend(struct device *dev, struct command *cmd, struct object *holder, uint32_t id,
	      uint64_t offset, uint64_t size);

/* Turns *@address from a doorbell record's offset in a UMEM into its guest address. */
int umem_locate_record(struct device *dev, struct command *cmd, struct object *holder, uint32_t id,
		       uint64_t *address);

command_handler cmd_create_uctx, cmd_destroy_uctx, cmd_create_umem, cmd_destroy_umem;

#endif
