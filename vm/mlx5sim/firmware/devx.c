// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/mlx5sim/firmware/devx.h"

#include "vm/mlx5sim/device.h"
#include "vm/mlx5sim/ifc.h"

#define DOORBELL_RECORD_SIZE 8

int cmd_create_uctx(struct device *dev, struct command *cmd)
{
	if (!dev->properties.devx)
		return refuse(cmd, REFUSE_DEVX_OFF);
	if (ifc_get(create_uctx_in, cmd->in, uctx.cap))
		return refuse(cmd, REFUSE_NOT_MODELLED);
	return object_create(dev, cmd, OBJECT_UCTX, sizeof(struct object), NULL);
}

int cmd_destroy_uctx(struct device *dev, struct command *cmd)
{
	return object_destroy(dev, cmd, OBJECT_UCTX, ifc_get(destroy_uctx_in, cmd->in, uid));
}

static int setup_umem(struct device *dev, struct command *cmd, struct object *umem)
{
	uint8_t shift = ADAPTER_PAGE_SHIFT + ifc_get(create_umem_in, cmd->in, umem.log_page_size);
	uint64_t count = ifc_get64(create_umem_in, cmd->in, umem.num_of_mtt);
	uint64_t offset = ifc_get(create_umem_in, cmd->in, umem.page_offset);

	if (!count || count > UINT64_MAX >> (shift + 1) || offset >> shift)
		return refuse(cmd, REFUSE_PARAMETER);
	return buffer_from_command(&umem->buffer, cmd, IFC_OFFSET(create_umem_in, umem.mtt), shift,
				   offset, (count << shift) - offset);
}

int cmd_create_umem(struct device *dev, struct command *cmd)
{
	if (!dev->start_properties.devx)
		return refuse(cmd, REFUSE_DEVX_OFF);
	return object_create(dev, cmd, OBJECT_UMEM, sizeof(struct object), setup_umem);
}

int cmd_destroy_umem(struct device *dev, struct command *cmd)
{
	return object_destroy(dev, cmd, OBJECT_UMEM, ifc_get(destroy_umem_in, cmd->in, umem_id));
}

int umem_lend(struct device *dev, struct command *cmd, struct object *holder, uint32_t id,
	      uint64_t offset, uint64_t size)
{
	const struct object *umem = object_hold(dev, cmd, holder, OBJECT_UMEM, id);

	if (!umem)
		return -EREMOTEIO;
	if (buffer_borrow(&holder->buffer, &umem->buffer, offset, size))
		return refuse(cmd, REFUSE_PARAMETER);
	return 0;
}

int umem_locate_record(struct device *dev, struct command *cmd, struct object *holder, uint32_t id,
		       uint64_t *address)
{
	const struct object *umem = object_hold(dev, cmd, holder, OBJECT_UMEM, id);

	if (!umem)
		return -EREMOTEIO;
	if (buffer_locate(&umem->buffer, *address, DOORBELL_RECORD_SIZE, address))
		return refuse(cmd, REFUSE_PARAMETER);
	return 0;
}
