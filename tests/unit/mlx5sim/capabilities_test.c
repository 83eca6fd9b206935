// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Capabilities that are switched off. */
#include "fixture.h"
#include "inquiry_requests.h"
#include "vm/mlx5sim/fabric/mad.h"
#include "vm/mlx5sim/features/multicast.h"
#include "vm/mlx5sim/firmware/capabilities.h"
#include "vm/mlx5sim/reset.h"

TestSuite(capabilities, .fini = shut_down);

static const uint8_t *query(void)
{
	cr_assert_eq(rig_run_on(rig, MLX5_CMD_OP_QUERY_HCA_CAP, 0), MLX5_STATUS_OK);
	return ifc_at(query_hca_cap_out, rig->request.out, capability);
}

Test(capabilities, what_is_off_is_neither_advertised_nor_done)
{
	rig_boot(rig, "cap.xrc=off,cap.uc=off,cap.rc=off,cap.rc=on");
	cr_assert_not(ifc_get(cmd_hca_cap, query(), xrc));
	cr_assert(ifc_get(cmd_hca_cap, query(), rc));
	cr_assert_eq(rig_run_on(rig, MLX5_CMD_OP_ALLOC_XRCD, 0), MLX5_STATUS_BAD_OPCODE);
	request_qp(rig, MLX5_QPC_ST_UC);
	cr_assert_eq(rig_run(rig), MLX5_STATUS_BAD_OPCODE);
	request_qp(rig, MLX5_QPC_ST_RC);
	cr_assert_eq(rig_run(rig), MLX5_STATUS_OK);
}

Test(capabilities, change_waits_for_the_next_driver)
{
	boot();
	control("set cap.xrc=off");
	cr_assert(ifc_get(cmd_hca_cap, query(), xrc));
	rig_write(rig, IFC_OFFSET(initial_seg, cmdq_phy_addr_31_12), RIG_COMMAND_QUEUE);
	cr_assert_eq(rig_run_on(rig, MLX5_CMD_OP_ENABLE_HCA, 0), MLX5_STATUS_OK);
	cr_assert_not(ifc_get(cmd_hca_cap, query(), xrc));
}

static const uint8_t *get_by_mad(uint16_t attribute)
{
	request_mad(rig, 1, MAD_GET, attribute);
	cr_assert_eq(rig_run(rig), MLX5_STATUS_OK);
	return ifc_at(mad_ifc_out, rig->request.out, response_mad_packet);
}

/* The offsets are the ones that the driver reads. */
Test(capabilities, without_ib_virt_the_port_answers_by_mad)
{
	const uint8_t *port_info;

	rig_boot(rig, "cap.ib_virt=off,node=2");
	cr_assert_eq(rig_run_on(rig, MLX5_CMD_OP_QUERY_HCA_VPORT_CONTEXT, 0),
		     MLX5_STATUS_BAD_OPCODE);
	port_info = get_by_mad(0x15) + 64;
	cr_assert_eq(port_info[17], 2);
	cr_assert_eq(port_info[32] & 0xf, 4);
	cr_assert_eq(port_info[36] >> 4, 5);
	cr_assert_eq(port_info[41] & 0xf, 5);
	cr_assert_eq(port_info[50], CAP_GIDS);
	cr_assert_eq(port_info[62] >> 4, 2);
	cr_assert_eq(get_by_mad(0x11)[64 + 29], CAP_PKEYS);
	cr_assert_eq(ifc_get(sim_sa_mad, get_by_mad(0xff90), status), MAD_UNSUPPORTED);
}

Test(capabilities, a_running_qp_can_move_to_another_counter)
{
	uint32_t qpn, counter;
	uint8_t *in;

	boot();
	cr_assert(ifc_get(cmd_hca_cap, query(), rts2rts_qp_counters_set_id));
	qpn = make_ready_qp(rig, MLX5_QPC_ST_RC);
	cr_assert_eq(rig_run_on(rig, MLX5_CMD_OP_ALLOC_Q_COUNTER, 0), MLX5_STATUS_OK);
	counter = ifc_get(alloc_q_counter_out, rig->request.out, counter_set_id);

	request_modify_qp(rig, MLX5_CMD_OP_RTS2RTS_QP, qpn);
	in = rig->request.in;
	ifc_set(rts2rts_qp_in, in, opt_param_mask, 1 << 25);
	ifc_set(rts2rts_qp_in, in, qpc.counter_set_id, counter);
	cr_assert_eq(rig_run(rig), MLX5_STATUS_OK);
	cr_assert_eq(rig_run_on(rig, MLX5_CMD_OP_QUERY_QP, qpn), MLX5_STATUS_OK);
	cr_assert_eq(ifc_get(query_qp_out, rig->request.out, qpc.counter_set_id), counter);
}

Test(capabilities, a_feature_takes_its_group_and_all_its_commands_with_it)
{
	static const char *const settings[] = { "cap.atomic=on", "cap.atomic=off,cap.xrc=off" };

	for (int off = 0; off < 2; off++) {
		if (off)
			shut_down();
		rig_boot(rig, settings[off]);
		ifc_set(query_hca_cap_in, RIG_BEGIN(rig, QUERY_HCA_CAP, query_hca_cap), op_mod,
			3 << 1);
		cr_assert_eq(rig_run(rig), MLX5_STATUS_OK);
		cr_assert_eq(ifc_get(atomic_caps,
				     ifc_at(query_hca_cap_out, rig->request.out, capability),
				     atomic_size_qp),
			     off ? 0 : 8);
		cr_assert_eq(rig_run_on(rig, MLX5_CMD_OP_DEALLOC_XRCD, 1),
			     off ? MLX5_STATUS_BAD_OPCODE : MLX5_STATUS_BAD_RESOURCE);
	}
}

Test(capabilities, a_reset_of_firmware_clears_the_state_of_a_feature)
{
	const struct multicast *multicast;
	uint32_t qpn;

	boot();
	multicast = feature_state(rig->fn, multicast);
	qpn = make_ready_qp(rig, MLX5_QPC_ST_UD);
	ifc_set(attach_to_mcg_in, RIG_BEGIN(rig, ATTACH_TO_MCG, attach_to_mcg), qpn, qpn);
	cr_assert_eq(rig_run(rig), MLX5_STATUS_OK);
	cr_assert_eq(multicast->count, 1);
	function_reset_firmware(rig->fn);
	cr_assert_eq(multicast->count, 0);
}

Test(capabilities, every_command_of_the_model_can_be_failed)
{
	boot();
	for (enum feature_id id = 0; id < FEATURE_COUNT; id++)
		for (const struct command_type *type = features[id]->commands;
		     type && type->handler; type++)
			cr_expect(mlx5_command_name(type->opcode), "%#x", type->opcode);
}

#define CORE_DUMP 0x402e
#define MTRC_CAP 0x9040
#define MTRC_CONF 0x9041
#define MTRC_CTRL 0x9043

static uint8_t *write_register(uint16_t id)
{
	return request_register(rig, id, MLX5_ACCESS_REGISTER_IN_OP_MOD_WRITE);
}

Test(capabilities, ordering_is_strict_by_default)
{
	boot();
	cr_assert_not(ifc_get(cmd_hca_cap, query(), relaxed_ordering_write));
}

Test(capabilities, relaxed_ordering_is_not_for_a_umr_to_change)
{
	rig_boot(rig, "relaxed_ordering=on");
	cr_assert(ifc_get(cmd_hca_cap, query(), relaxed_ordering_write));
	cr_assert_not(ifc_get(cmd_hca_cap, query(), relaxed_ordering_write_umr));
}

Test(capabilities, there_is_no_tracer_unless_it_is_asked_for)
{
	boot();
	write_register(MTRC_CAP);
	cr_assert_eq(rig_run(rig), MLX5_STATUS_BAD_PARAMETER);
}

Test(capabilities, a_dump_needs_a_tracer_that_runs)
{
	uint32_t key;
	uint8_t *data;

	rig_boot(rig, "tracer=on");
	request_open_mkey(rig);
	key = create_key(rig);
	ifc_set(mtrc_cap, write_register(MTRC_CAP), trace_owner, 1);
	cr_assert_eq(rig_run(rig), MLX5_STATUS_OK);
	data = write_register(MTRC_CONF);
	ifc_set(mtrc_conf, data, trace_mode, 1);
	ifc_set(mtrc_conf, data, trace_mkey, key);
	cr_assert_eq(rig_run(rig), MLX5_STATUS_OK);
	write_register(CORE_DUMP);
	cr_assert_eq(rig_run(rig), MLX5_STATUS_BAD_PARAMETER);

	data = write_register(MTRC_CTRL);
	ifc_set(mtrc_ctrl, data, modify_field_select, 1);
	ifc_set(mtrc_ctrl, data, trace_status, 1);
	cr_assert_eq(rig_run(rig), MLX5_STATUS_OK);
	write_register(CORE_DUMP);
	cr_assert_eq(rig_run(rig), MLX5_STATUS_OK);
}
