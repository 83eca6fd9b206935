// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "fixture.h"
#include "vm/mlx5sim/clock.h"
#include "vm/mlx5sim/features/pd.h"
#include "vm/mlx5sim/firmware/command_queue.h"
#include "vm/mlx5sim/pci/config.h"

TestSuite(faults, .init = boot, .fini = shut_down);

static int alloc_pd(void)
{
	return rig_run_on(rig, MLX5_CMD_OP_ALLOC_PD, 0);
}

static uint32_t health_word(void)
{
	return rig_read(rig, IFC_OFFSET(initial_seg, health_syndrome));
}

Test(faults, counting_starts_when_armed)
{
	control("fault ALLOC_PD:status=0x8,syndrome=0x1234,nth=2,times=2");
	cr_assert_eq(alloc_pd(), MLX5_STATUS_OK);
	cr_assert_eq(alloc_pd(), MLX5_STATUS_LIMITS_EXCEEDED);
	cr_assert_eq(syndrome(), 0x1234);
	cr_assert_eq(alloc_pd(), MLX5_STATUS_LIMITS_EXCEEDED);
	cr_assert_eq(alloc_pd(), MLX5_STATUS_OK);
	cr_assert_eq(live(&pd_objects), 3);
	cr_assert_str_eq(rig_control(rig, "faults"),
			 "ALLOC_PD:status=0x8,syndrome=0x1234,nth=2,times=2 2\nok\n");
}

Test(faults, op_mod_narrows)
{
	control("fault ALLOC_PD:op_mod=1,times=-1");
	cr_assert_eq(alloc_pd(), MLX5_STATUS_OK);
	ifc_set(alloc_pd_in, rig->request.in, op_mod, 1);
	cr_assert_eq(rig_run(rig), MLX5_STATUS_INTERNAL_ERROR);
}

Test(faults, failed_destroy_leaves_the_object)
{
	control("fault DEALLOC_PD");
	cr_assert_eq(rig_run_on(rig, MLX5_CMD_OP_DEALLOC_PD, rig->pd), MLX5_STATUS_INTERNAL_ERROR);
	cr_assert_eq(rig_run(rig), MLX5_STATUS_OK);
}

Test(faults, delayed_command_runs_at_its_deadline_and_holds_up_no_other)
{
	uint64_t armed = clock_ns(), deadline;

	control("fault ALLOC_PD:delay_ms=500");
	cr_assert_eq(alloc_pd(), RIG_PENDING);
	rig_place(rig, 2);
	cr_assert_eq(rig_ring(rig, 2), MLX5_STATUS_OK);

	deadline = command_queue_deadline(rig->fn);
	cr_assert_geq(deadline, armed + 500 * NS_PER_MS);
	command_queue_expire(rig->fn, deadline - 1);
	cr_assert_eq(rig_result(rig, 0), RIG_PENDING);
	command_queue_expire(rig->fn, deadline);
	cr_assert_eq(rig_result(rig, 0), MLX5_STATUS_OK);
	cr_assert_eq(command_queue_deadline(rig->fn), CLOCK_NEVER);
}

Test(faults, reset_fails_a_hung_command_without_running_it)
{
	control("fault ALLOC_PD:hang=1,times=-1");
	control("set max_pd=2");
	cr_assert_eq(alloc_pd(), RIG_PENDING);
	command_queue_expire(rig->fn, CLOCK_NEVER);
	cr_assert_eq(rig_result(rig, 0), RIG_PENDING);
	control("reset");
	cr_assert_eq(rig_result(rig, 0), MLX5_STATUS_INTERNAL_ERROR);
	cr_assert_eq(live(&pd_objects), 1);
	cr_assert_eq(alloc_pd(), MLX5_STATUS_OK);
	cr_assert_eq(alloc_pd(), MLX5_STATUS_OK);
}

Test(faults, stall_stops_the_counter_and_nothing_else)
{
	uint32_t before = health_word();

	control("health stall");
	cr_assert_eq(health_word(), before);
	cr_assert_eq(alloc_pd(), MLX5_STATUS_OK);
	control("health resume");
	cr_assert_neq(health_word(), before);
}

Test(faults, dead_firmware_is_revived_by_a_software_reset)
{
	uint64_t interface = IFC_OFFSET(initial_seg, cmdq_phy_addr_31_12);

	control("health fatal 0x8");
	control("reset");
	cr_assert_str_eq(rig_control(rig, "state"), "dead 1\nok\n");
	cr_assert_eq(health_word() >> 24, 0x8);
	cr_assert_eq(rig_read(rig, IFC_OFFSET(initial_seg, health_buffer.rfr)) >> 31, 1);
	cr_assert_eq(alloc_pd(), RIG_PENDING);

	rig_write(rig, interface, RIG_COMMAND_QUEUE | 7 << 8);
	cr_assert_eq(rig_read(rig, interface) >> 8 & 7, MLX5_INITIAL_SEG_NIC_INTERFACE_DISABLED);
	cr_assert_eq(health_word() >> 24, 0);
	cr_assert_str_eq(rig_control(rig, "state"), "dead 0\nok\n");
	cr_assert_eq(live(&pd_objects), 0);
	rig_write(rig, interface, RIG_COMMAND_QUEUE);
	cr_assert_eq(rig_run_on(rig, MLX5_CMD_OP_ENABLE_HCA, 0), MLX5_STATUS_OK);
}

static void reset_by_driver(void)
{
	rig_write(rig, IFC_OFFSET(initial_seg, cmdq_phy_addr_31_12), RIG_COMMAND_QUEUE | 7 << 8);
}

static void load_driver(void)
{
	rig_write(rig, IFC_OFFSET(initial_seg, cmdq_phy_addr_31_12), RIG_COMMAND_QUEUE);
}

static bool asks_for_reset(void)
{
	return rig_read(rig, IFC_OFFSET(initial_seg, health_buffer.rfr)) >> 31;
}

Test(faults, firmware_dies_at_the_nth_command_of_any_kind)
{
	control("fault ANY:nth=3,fatal=0x8");
	cr_assert_eq(alloc_pd(), MLX5_STATUS_OK);
	cr_assert_eq(rig_run_on(rig, MLX5_CMD_OP_NOP, 0), MLX5_STATUS_OK);
	cr_assert_not(asks_for_reset());
	cr_assert_eq(alloc_pd(), RIG_PENDING);
	cr_assert(asks_for_reset());
	cr_assert_eq(health_word() >> 24, 0x8);
	reset_by_driver();
	cr_assert_eq(rig_result(rig, 0), RIG_PENDING);
}

Test(faults, late_command_completes_as_the_driver_resets_dead_firmware)
{
	control("fault ALLOC_PD:fatal=1,late=1");
	cr_assert_eq(alloc_pd(), RIG_PENDING);
	reset_by_driver();
	cr_assert_eq(rig_result(rig, 0), MLX5_STATUS_OK);
}

Test(faults, reset_forgets_a_late_command_of_dead_firmware)
{
	control("fault ALLOC_PD:fatal=1,late=1");
	cr_assert_eq(alloc_pd(), RIG_PENDING);
	control("reset");
	reset_by_driver();
	cr_assert_eq(rig_result(rig, 0), RIG_PENDING);
}

Test(faults, complete_runs_a_hung_command_even_after_a_fatal_error)
{
	control("fault ALLOC_PD:hang=1");
	cr_assert_eq(alloc_pd(), RIG_PENDING);
	control("health fatal");
	cr_assert_str_eq(rig_control(rig, "complete"), "commands 1\nqueues 0\nok\n");
	cr_assert_eq(rig_result(rig, 0), MLX5_STATUS_OK);
	cr_assert_eq(live(&pd_objects), 2);
}

static uint8_t shown_syndrome(void)
{
	return rig_read(rig, IFC_BIT(initial_seg, health_buffer.synd) / 32 * 4) >> 16;
}

Test(faults, error_that_is_survived_shows_after_its_polls)
{
	control("health error 0x9 2");
	health_word();
	cr_assert_eq(shown_syndrome(), 0);
	health_word();
	cr_assert_eq(shown_syndrome(), 0x9);
	cr_assert_not(asks_for_reset());
	cr_assert_eq(alloc_pd(), MLX5_STATUS_OK);
	control("reset");
	cr_assert_eq(shown_syndrome(), 0);
}

Test(faults, dead_link_reads_all_ones_and_the_adapter_comes_back_reset)
{
	uint64_t interface = IFC_OFFSET(initial_seg, cmdq_phy_addr_31_12);
	uint16_t vendor;
	uint8_t command;

	control("pci down");
	load_driver();
	cr_assert_eq(health_word(), UINT32_MAX);
	pci_config_read(rig->fn, PCI_VENDOR_ID, (uint8_t *)&vendor, sizeof(vendor));
	cr_assert_eq(vendor, UINT16_MAX);
	cr_assert_eq(alloc_pd(), RIG_PENDING);

	control("reset");
	cr_assert_eq(rig_read(rig, interface) >> 8 & 7, MLX5_INITIAL_SEG_NIC_INTERFACE_DISABLED);
	pci_config_read(rig->fn, PCI_COMMAND, &command, sizeof(command));
	cr_assert_not(command & PCI_COMMAND_MASTER);
	command |= PCI_COMMAND_MASTER;
	pci_config_write(rig->fn, PCI_COMMAND, &command, sizeof(command));
	load_driver();
	cr_assert_eq(rig_run_on(rig, MLX5_CMD_OP_ENABLE_HCA, 0), MLX5_STATUS_OK);
}

static bool is_initializing(void)
{
	return rig_read(rig, IFC_OFFSET(initial_seg, initializing)) >> 31;
}

Test(faults, pre_initialisation_holds_only_firmware_that_starts)
{
	control("set initializing=on");
	cr_assert_not(is_initializing());
	cr_assert_eq(alloc_pd(), MLX5_STATUS_OK);
	reset_by_driver();
	load_driver();
	cr_assert(is_initializing());
	cr_assert_eq(rig_run_on(rig, MLX5_CMD_OP_ENABLE_HCA, 0), RIG_PENDING);
	control("reset");
	cr_assert_not(is_initializing());
	cr_assert_eq(rig_run_on(rig, MLX5_CMD_OP_ENABLE_HCA, 0), MLX5_STATUS_OK);
}
