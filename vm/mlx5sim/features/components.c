// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* What is in the flash, as "devlink dev info" asks: one boot image, with no update pending. */
#include "vm/mlx5sim/feature.h"
#include "vm/mlx5sim/features/tracer.h"
#include "vm/mlx5sim/firmware/version.h"

#define FIRST_128_REGISTERS 0
#define BOOT_IMAGE 1
#define COMPONENT_IN_USE 2
#define INFO_VERSION 1

static void read_registers(struct function *fn, uint8_t *data)
{
	if (ifc_get(mcam_reg, data, access_reg_group) != FIRST_128_REGISTERS)
		return;
	ifc_set(mcam_reg, data, mng_access_reg_cap_mask.access_regs.mcqs, 1);
	ifc_set(mcam_reg, data, mng_access_reg_cap_mask.access_regs.mcqi, 1);
	tracer_offer_registers(fn, data);
}

static void read_status(struct function *fn, uint8_t *data)
{
	ifc_set(mcqs_reg, data, last_index_flag, 1);
	if (ifc_get(mcqs_reg, data, component_index))
		return;
	ifc_set(mcqs_reg, data, identifier, BOOT_IMAGE);
	ifc_set(mcqs_reg, data, component_status, COMPONENT_IN_USE);
}

static void read_information(struct function *fn, uint8_t *data)
{
	if (ifc_get(mcqi_reg, data, component_index) ||
	    ifc_get(mcqi_reg, data, info_type) != INFO_VERSION)
		return;
	ifc_set(mcqi_reg, data, info_size, IFC_SIZE(mcqi_version));
	ifc_set(mcqi_version, ifc_at(mcqi_reg, data, data), version, FIRMWARE_VERSION);
}

static const struct register_type registers[] = {
	{ 0x9060 /* MCQS */, read_status, NULL },
	{ 0x9061 /* MCQI */, read_information, NULL },
	{ 0x907f /* MCAM */, read_registers, NULL },
	{},
};

const struct feature mcam_reg_feature = {
	CAPABILITY(mcam_reg),
	.registers = registers,
};
