/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * What mlx5_ifc.h leaves out, in its notation: queue entries, which the driver
 * describes in kernel-only headers, and fields that only DEVX programs fill in.
 */
#ifndef MLX5SIM_LAYOUTS_H
#define MLX5SIM_LAYOUTS_H

#include <stdint.h>

struct mlx5_ifc_sim_command_in_bits {
	uint8_t opcode[0x10];
	uint8_t uid[0x10];
	uint8_t reserved_at_20[0x10];
	uint8_t op_mod[0x10];
	uint8_t reserved_at_40[0x40];
};

struct mlx5_ifc_sim_command_out_bits {
	uint8_t status[0x8];
	uint8_t reserved_at_8[0x18];
	uint8_t syndrome[0x20];
	uint8_t reserved_at_40[0x40];
};

/* The part of the initialisation segment that initial_seg calls reserved. */
struct mlx5_ifc_sim_initial_seg_bits {
	uint8_t reserved_at_0[0x7fc0];
	uint8_t cmd_exec_to[0x20];
	uint8_t cmd_q_init_to[0x20];
	uint8_t internal_timer_h[0x20];
	uint8_t internal_timer_l[0x20];
};

struct mlx5_ifc_sim_eqe_bits {
	uint8_t reserved_at_0[0x8];
	uint8_t type[0x8];
	uint8_t reserved_at_10[0xf0];
	union {
		uint8_t command_vector[0x20];
		struct {
			uint8_t function[0x20];
			uint8_t count[0x20];
		} pages;
		struct {
			uint8_t cqn[0x20];
			uint8_t reserved_at_20[0x38];
			uint8_t syndrome[0x8];
		} cq_error;
		struct {
			uint8_t reserved_at_0[0xc0];
			uint8_t number[0x20];
		} queue;
	};
	uint8_t reserved_at_1e0[0x1f];
	uint8_t owner[0x1];
};

struct mlx5_ifc_sim_cqe_bits {
	uint8_t reserved_at_0[0x108];
	uint8_t user_index[0x18];
	uint8_t reserved_at_120[0x60];
	union {
		uint8_t timestamp[0x40];
		struct {
			uint8_t reserved_at_0[0x38];
			uint8_t syndrome[0x8];
		} error;
	};
	uint8_t wqe_opcode[0x8];
	uint8_t qpn[0x18];
	uint8_t wqe_counter[0x10];
	uint8_t signature[0x8];
	uint8_t opcode[0x4];
	uint8_t reserved_at_1fc[0x3];
	uint8_t owner[0x1];
};

struct mlx5_ifc_sim_wqe_control_bits {
	uint8_t opcode_modifier[0x8];
	uint8_t wqe_index[0x10];
	uint8_t opcode[0x8];
	uint8_t qpn[0x18];
	uint8_t reserved_at_38[0x2];
	uint8_t segments[0x6];
	uint8_t reserved_at_40[0x1c];
	uint8_t signalled[0x1];
	uint8_t reserved_at_5d[0x3];
	uint8_t mkey[0x20];
};

struct mlx5_ifc_sim_wqe_data_bits {
	uint8_t byte_count[0x20];
	uint8_t lkey[0x20];
	uint8_t address[0x40];
};

struct mlx5_ifc_sim_umr_control_bits {
	uint8_t is_inline[0x1];
	uint8_t fail_if_free[0x1];
	uint8_t fail_unless_free[0x1];
	uint8_t has_offset[0x1];
	uint8_t reserved_at_4[0x1c];
	uint8_t octwords[0x10];
	uint8_t offset_15_0[0x10];
	uint8_t mkey_mask[0x40];
	uint8_t offset_47_16[0x20];
	uint8_t reserved_at_a0[0xe0];
};

/* Where a queue, or its doorbell record, lies inside a UMEM. */
struct mlx5_ifc_sim_create_qp_umem_bits {
	uint8_t reserved_at_0[0x7e0];
	uint8_t dbr_umem_id[0x20];
	uint8_t offset[0x40];
	uint8_t umem_id[0x20];
};

struct mlx5_ifc_sim_create_cq_umem_bits {
	uint8_t reserved_at_0[0xa0];
	uint8_t dbr_umem_id[0x20];
	uint8_t reserved_at_c0[0x1c0];
	uint8_t offset[0x40];
	uint8_t umem_id[0x20];
};

struct mlx5_ifc_sim_wq_umem_bits {
	uint8_t reserved_at_0[0x140];
	uint8_t dbr_umem_id[0x20];
	uint8_t umem_id[0x20];
	uint8_t offset[0x40];
};

struct mlx5_ifc_sim_create_mkey_umem_bits {
	uint8_t reserved_at_0[0x320];
	uint8_t umem_id[0x20];
	uint8_t offset[0x40];
};

#endif
