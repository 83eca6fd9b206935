/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* ACCESS_REG: the port's and the firmware's management registers. */
#ifndef MLX5SIM_FIRMWARE_REGISTERS_H
#define MLX5SIM_FIRMWARE_REGISTERS_H

#include "vm/mlx5sim/firmware/command.h"

command_handler cmd_access_register;

#endif
