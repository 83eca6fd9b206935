/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Moves a command between its queue entry, with two chains of mailboxes, and the model. */
#ifndef MLX5SIM_FIRMWARE_MAILBOX_H
#define MLX5SIM_FIRMWARE_MAILBOX_H

#include "vm/mlx5sim/firmware/command.h"
#include "vm/mlx5sim/pci/dma.h"

#define MAILBOX_MAX_INPUT (16U << 20)
#define MAILBOX_MAX_OUTPUT (1U << 20)

/* Whether a command reached firmware at all; apart from its own status. */
enum delivery {
	DELIVERY_OK = 0x0,
	DELIVERY_BAD_TOKEN = 0x2,
	DELIVERY_BAD_BLOCK_NUMBER = 0x3,
	DELIVERY_FIRMWARE_ERROR = 0x6,
	DELIVERY_BAD_INPUT_LENGTH = 0x7,
	DELIVERY_BAD_OUTPUT_LENGTH = 0x8,
	DELIVERY_BAD_TYPE = 0x10,
};

/* Fills in @cmd, which needs mailbox_free() whatever the result. */
enum delivery mailbox_fetch(const struct dma *dma, const uint8_t *entry, struct command *cmd);

/* Puts the result into @entry, and into the output mailboxes if the command succeeded. */
enum delivery mailbox_store(const struct dma *dma, uint8_t *entry, struct command *cmd);

void mailbox_free(struct command *cmd);

#endif
