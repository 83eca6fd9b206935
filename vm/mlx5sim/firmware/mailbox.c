// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/mlx5sim/firmware/mailbox.h"

#include <stdlib.h>
#include <sys/param.h>

#include "vm/mlx5sim/ifc.h"

#define ENTRY_TYPE_PCIE 7
#define MIN_LENGTH 8U
#define INLINE_SIZE (IFC_WIDTH(cmd_queue_entry, command_input_inline_data) / 8)
#define BLOCK_DATA_SIZE (IFC_WIDTH(cmd_if_box, mailbox_data) / 8)

/* The length bounds the walk, so a chain that loops does no harm. */
static enum delivery walk(const struct dma *dma, const uint8_t *entry, uint64_t address,
			  uint8_t *data, size_t size, bool to_guest)
{
	uint32_t number = 0;

	for (size_t done = INLINE_SIZE; done < size; done += BLOCK_DATA_SIZE) {
		size_t part = MIN(size - done, BLOCK_DATA_SIZE);
		uint8_t block[IFC_SIZE(cmd_if_box)];

		if (dma_read(dma, address, block, sizeof(block)))
			return DELIVERY_FIRMWARE_ERROR;
		if (ifc_get(cmd_if_box, block, token) != ifc_get(cmd_queue_entry, entry, token))
			return DELIVERY_BAD_TOKEN;
		if (ifc_get(cmd_if_box, block, block_number) != number++)
			return DELIVERY_BAD_BLOCK_NUMBER;
		if (!to_guest)
			memcpy(data + done, block, part);
		else if (dma_write(dma, address, data + done, part))
			return DELIVERY_FIRMWARE_ERROR;
		address = ifc_get64(cmd_if_box, block, next_pointer_63_32);
	}
	return DELIVERY_OK;
}

enum delivery mailbox_fetch(const struct dma *dma, const uint8_t *entry, struct command *cmd)
{
	const uint8_t *head = ifc_at(cmd_queue_entry, entry, command_input_inline_data[0]);

	*cmd = (struct command){
		.opcode = ifc_get(sim_command_in, head, opcode),
		.op_mod = ifc_get(sim_command_in, head, op_mod),
		.uid = ifc_get(sim_command_in, head, uid),
		.in_size = ifc_get(cmd_queue_entry, entry, input_length),
		.out_size = ifc_get(cmd_queue_entry, entry, output_length),
	};
	if (ifc_get(cmd_queue_entry, entry, type) != ENTRY_TYPE_PCIE)
		return DELIVERY_BAD_TYPE;
	if (cmd->in_size < MIN_LENGTH || cmd->in_size > MAILBOX_MAX_INPUT)
		return DELIVERY_BAD_INPUT_LENGTH;
	if (cmd->out_size < MIN_LENGTH || cmd->out_size > MAILBOX_MAX_OUTPUT)
		return DELIVERY_BAD_OUTPUT_LENGTH;

	cmd->in = malloc(cmd->in_size);
	cmd->out = calloc(1, cmd->out_size);
	if (!cmd->in || !cmd->out)
		return DELIVERY_FIRMWARE_ERROR;
	memcpy(cmd->in, head, MIN(cmd->in_size, INLINE_SIZE));
	return walk(dma, entry, ifc_get64(cmd_queue_entry, entry, input_mailbox_pointer_63_32),
		    cmd->in, cmd->in_size, false);
}

enum delivery mailbox_store(const struct dma *dma, uint8_t *entry, struct command *cmd)
{
	ifc_set(sim_command_out, cmd->out, status, cmd->status);
	ifc_set(sim_command_out, cmd->out, syndrome, cmd->syndrome);
	memcpy(ifc_at(cmd_queue_entry, entry, command_output_inline_data[0]), cmd->out,
	       MIN(cmd->out_size, INLINE_SIZE));
	/* A driver that gave up on the command has freed its mailboxes. */
	if (cmd->status)
		return DELIVERY_OK;
	return walk(dma, entry, ifc_get64(cmd_queue_entry, entry, output_mailbox_pointer_63_32),
		    cmd->out, cmd->out_size, true);
}

void mailbox_free(struct command *cmd)
{
	free(cmd->in);
	free(cmd->out);
	cmd->in = NULL;
	cmd->out = NULL;
}
