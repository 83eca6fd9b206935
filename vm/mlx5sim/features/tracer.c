// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The firmware's tracer, its dumps, and the clock of its log. A driver can own and start them, as
 * "devlink health dump" needs. This firmware has no strings to trace, so the buffer stays empty.
 */
#include "vm/mlx5sim/features/tracer.h"

#include "vm/mlx5sim/features/mkey.h"

#define TRACE_TO_MEMORY 1
#define LOG_MAX_BUFFER_PAGES 8
#define SELECT_STATUS 1

struct tracer {
	bool is_owned, has_buffer, is_running;
};

static bool is_present(const struct function *fn)
{
	return fn->adapter->start_properties.tracer && !function_is_virtual(fn);
}

void tracer_offer_registers(const struct function *fn, uint8_t *mcam)
{
	if (!feature_is_on(fn, FEATURE_tracer))
		return;
	ifc_set(mcam_reg, mcam, mng_access_reg_cap_mask.access_regs.tracer_registers, 0xf);
	ifc_set(mcam_reg, mcam, mng_access_reg_cap_mask.access_regs.mrtc, 1);
}

static void read_capabilities(struct function *fn, uint8_t *data)
{
	const struct tracer *tracer = feature_state(fn, tracer);

	ifc_set(mtrc_cap, data, trace_owner, tracer->is_owned);
	ifc_set(mtrc_cap, data, trace_to_memory, 1);
	ifc_set(mtrc_cap, data, log_max_trace_buffer_size, LOG_MAX_BUFFER_PAGES);
}

static int write_owner(struct function *fn, uint8_t *data)
{
	struct tracer *tracer = feature_state(fn, tracer);

	tracer->is_owned = ifc_get(mtrc_cap, data, trace_owner);
	if (!tracer->is_owned)
		tracer->has_buffer = tracer->is_running = false;
	return 0;
}

static int write_buffer(struct function *fn, uint8_t *data)
{
	struct tracer *tracer = feature_state(fn, tracer);

	if (!tracer->is_owned || ifc_get(mtrc_conf, data, trace_mode) != TRACE_TO_MEMORY ||
	    ifc_get(mtrc_conf, data, log_trace_buffer_size) > LOG_MAX_BUFFER_PAGES ||
	    !mkey_find(fn, ifc_get(mtrc_conf, data, trace_mkey)))
		return -EINVAL;
	tracer->has_buffer = true;
	return 0;
}

static int write_control(struct function *fn, uint8_t *data)
{
	struct tracer *tracer = feature_state(fn, tracer);

	if (!tracer->has_buffer)
		return -EINVAL;
	if (ifc_get(mtrc_ctrl, data, modify_field_select) & SELECT_STATUS)
		tracer->is_running = ifc_get(mtrc_ctrl, data, trace_status);
	return 0;
}

static int write_dump(struct function *fn, uint8_t *data)
{
	const struct tracer *tracer = feature_state(fn, tracer);

	if (ifc_get(core_dump_reg, data, core_dump_type))
		return -ENOTSUP;
	return tracer->is_running ? 0 : -EINVAL;
}

static int write_clock(struct function *fn, uint8_t *data)
{
	ifc_set(mrtc_reg, data, time_synced, 1);
	return 0;
}

static const struct register_type registers[] = {
	{ 0x402e /* CORE_DUMP */, NULL, write_dump },
	{ 0x902d /* MRTC */, NULL, write_clock },
	{ 0x9040 /* MTRC_CAP */, read_capabilities, write_owner },
	{ 0x9041 /* MTRC_CONF */, NULL, write_buffer },
	{ 0x9043 /* MTRC_CTRL */, NULL, write_control },
	{},
};

static void describe_debug(const struct function *fn, uint8_t *caps, bool current)
{
	ifc_set(debug_cap, caps, core_dump_general, 1);
}

static const struct capability_group groups[] = {
	{ DEBUG_CAPABILITIES, describe_debug, NULL },
	{},
};

const struct feature tracer_feature = {
	.is_present = is_present,
	.bit = IFC_FIELD(cmd_hca_cap, debug),
	.groups = groups,
	.registers = registers,
	.state_size = sizeof(struct tracer),
};
