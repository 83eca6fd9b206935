// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/mlx5sim/firmware/health.h"

#include "vm/mlx5sim/firmware/hca.h"
#include "vm/mlx5sim/ifc.h"

#define SEVERITY_CRITICAL 2

void health_reset(struct health *health)
{
	health->stalled = false;
	health->syndrome = 0;
}

/* The counter moves when it is read, so an idle model needs no timer. */
uint32_t health_read_counter(struct health *health)
{
	uint8_t word[4];

	if (!health->stalled && !health->syndrome)
		health->counter++;
	store_be32(word, health->counter);
	word[0] = health->syndrome;
	return load_be32(word);
}

uint32_t health_read_buffer(const struct health *health, uint32_t offset)
{
	uint8_t buffer[IFC_SIZE(health_buffer)] = {};

	if (!health->syndrome)
		return 0;
	ifc_set(health_buffer, buffer, fw_version,
		FIRMWARE_MAJOR << 24 | FIRMWARE_MINOR << 16 | FIRMWARE_SUBMINOR);
	ifc_set(health_buffer, buffer, rfr, 1);
	ifc_set(health_buffer, buffer, valid, 1);
	ifc_set(health_buffer, buffer, severity, SEVERITY_CRITICAL);
	ifc_set(health_buffer, buffer, synd, health->syndrome);
	return load_be32(buffer + offset);
}
