// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/mlx5sim/firmware/eq.h"

#include "vm/mlx5sim/device.h"
#include "vm/mlx5sim/firmware/capabilities.h"
#include "vm/mlx5sim/firmware/domains.h"
#include "vm/mlx5sim/log.h"

static int setup(struct device *dev, struct command *cmd, struct object *object)
{
	const uint8_t *eqc = ifc_at(create_eq_in, cmd->in, eq_context_entry);
	uint8_t log_size = ifc_get(eqc, eqc, log_eq_size);
	struct eq *eq = (struct eq *)object;

	if (log_size > CAP_LOG_MAX_EQ_SIZE || ifc_get(eqc, eqc, intr) >= MSIX_VECTORS)
		return refuse(cmd, REFUSE_PARAMETER);
	eq->uar = ifc_get(eqc, eqc, uar_page);
	if (uar_check(dev, cmd, eq->uar))
		return -EREMOTEIO;
	memcpy(eq->context, eqc, sizeof(eq->context));
	eq->event_mask = ifc_get64(create_eq_in, cmd->in, event_bitmask[0]);
	return buffer_for_queue(&object->buffer, cmd, IFC_OFFSET(create_eq_in, pas),
				ifc_get(eqc, eqc, log_page_size), ifc_get(eqc, eqc, page_offset),
				EQE_SIZE << log_size);
}

int cmd_create_eq(struct device *dev, struct command *cmd)
{
	return object_create(dev, cmd, OBJECT_EQ, sizeof(struct eq), setup);
}

int cmd_destroy_eq(struct device *dev, struct command *cmd)
{
	return object_destroy(dev, cmd, OBJECT_EQ, ifc_get(destroy_eq_in, cmd->in, eq_number));
}

int cmd_query_eq(struct device *dev, struct command *cmd)
{
	struct eq *eq = object_get(dev, cmd, OBJECT_EQ, ifc_get(query_eq_in, cmd->in, eq_number));
	uint8_t *eqc = ifc_at(query_eq_out, cmd->out, eq_context_entry);

	if (!eq)
		return -EREMOTEIO;
	memcpy(eqc, eq->context, sizeof(eq->context));
	ifc_set(eqc, eqc, st, eq->armed ? MLX5_EQC_ST_ARMED : MLX5_EQC_ST_FIRED);
	ifc_set(eqc, eqc, producer_counter, eq->producer);
	ifc_set(eqc, eqc, consumer_counter, eq->consumer);
	ifc_set64(query_eq_out, cmd->out, event_bitmask, eq->event_mask);
	return 0;
}

static uint32_t unread(const struct eq *eq)
{
	return (eq->producer - eq->consumer) & QUEUE_INDEX_MASK;
}

static void interrupt_if_due(struct device *dev, struct eq *eq)
{
	if (!eq->armed || !unread(eq))
		return;
	eq->armed = false;
	msix_raise(&dev->msix, ifc_get(eqc, eq->context, intr));
}

int eq_push(struct device *dev, struct eq *eq, uint8_t type, uint8_t *eqe)
{
	uint32_t size = 1U << ifc_get(eqc, eq->context, log_eq_size);
	int err = -ENOSPC;

	ifc_set(sim_eqe, eqe, type, type);
	ifc_set(sim_eqe, eqe, owner, eq->producer / size);
	if (unread(eq) < size)
		err = buffer_publish(&dev->dma, &eq->object.buffer, eq->producer % size * EQE_SIZE,
				     eqe, EQE_SIZE);
	if (err) {
		sim_log("event 0x%x is lost: EQ 0x%x is %s", type, eq->object.id,
			err == -ENOSPC ? "full" : "out of reach");
		return err;
	}
	eq->producer++;
	interrupt_if_due(dev, eq);
	return 0;
}

struct eq *event_queue_for(struct device *dev, uint8_t type)
{
	uint32_t position = 0;
	struct eq *eq;

	do
		eq = object_next(&dev->objects, OBJECT_EQ, &position);
	while (eq && !(eq->event_mask >> type & 1));
	return eq;
}

int event_post(struct device *dev, uint8_t type, uint8_t *eqe)
{
	struct eq *eq = event_queue_for(dev, type);

	return eq ? eq_push(dev, eq, type, eqe) : -ENOENT;
}

void eq_doorbell(struct device *dev, struct eq *eq, uint32_t consumer, bool arm)
{
	eq->consumer = consumer;
	eq->armed |= arm;
	interrupt_if_due(dev, eq);
}
