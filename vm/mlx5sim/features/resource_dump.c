// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The dumps of "rdma -r resource show": a run of segments, around what a query would answer. */
#include "user/lib/util/compiler.h"
#include "vm/mlx5sim/adapter.h"
#include "vm/mlx5sim/features/tracer.h"
#include "vm/mlx5sim/firmware/dispatch.h"
#include "vm/mlx5sim/firmware/port.h"
#include "vm/mlx5sim/firmware/version.h"
#include "vm/mlx5sim/queues/access.h"

/* The most that mlx5_ib takes. Each dump comes in one piece. */
#define MAX_DUMP_SIZE 1024

enum segment_type {
	SEGMENT_FIRST_QUERY = 0x1000, /* ours; the driver learns it from the menu */
	SEGMENT_COMMAND = 0xfffa,
	SEGMENT_TERMINATE = 0xfffb,
	SEGMENT_ERROR = 0xfffc,
	SEGMENT_INFO = 0xfffe,
	SEGMENT_MENU = 0xffff,
};

static const struct query {
	const char *name, *index_name;
	uint16_t opcode, size;
} queries[] = {
	{ "PRM_QUERY_QP", "QPN", MLX5_CMD_OP_QUERY_QP, IFC_SIZE(query_qp_out) },
	{ "PRM_QUERY_CQ", "CQN", MLX5_CMD_OP_QUERY_CQ, IFC_SIZE(query_cq_out) },
	{ "PRM_QUERY_MKEY", "MKEY", MLX5_CMD_OP_QUERY_MKEY, IFC_SIZE(query_mkey_out) },
};

struct dump {
	uint8_t bytes[MAX_DUMP_SIZE];
	uint32_t size;
};

static uint8_t *add_segment(struct dump *dump, uint16_t type, size_t size)
{
	uint8_t *segment = dump->bytes + dump->size;

	ifc_set(resource_dump_segment_header, segment, length_dw, size / sizeof(uint32_t));
	ifc_set(resource_dump_segment_header, segment, segment_type, type);
	dump->size += size;
	return segment;
}

static void add_preamble(struct dump *dump, uint16_t type, uint32_t index)
{
	uint8_t *info = add_segment(dump, SEGMENT_INFO, IFC_SIZE(resource_dump_info_segment));
	uint8_t *command =
		add_segment(dump, SEGMENT_COMMAND, IFC_SIZE(resource_dump_command_segment));

	ifc_set(resource_dump_info_segment, info, fw_version, FIRMWARE_VERSION);
	ifc_set(resource_dump_command_segment, command, segment_called, type);
	ifc_set(resource_dump_command_segment, command, index1, index);
}

static void add_menu(struct dump *dump)
{
	uint8_t *menu =
		add_segment(dump, SEGMENT_MENU,
			    IFC_OFFSET(resource_dump_menu_segment, record[ARRAY_SIZE(queries)]));

	ifc_set(resource_dump_menu_segment, menu, num_of_records, ARRAY_SIZE(queries));
	for (size_t i = 0; i < ARRAY_SIZE(queries); i++) {
		uint8_t *record = ifc_at(resource_dump_menu_segment, menu, record[i]);

		ifc_set(resource_dump_menu_record, record, segment_type, SEGMENT_FIRST_QUERY + i);
		ifc_set(resource_dump_menu_record, record, support_index1, 1);
		ifc_set(resource_dump_menu_record, record, must_have_index1, 1);
		memcpy(ifc_at(resource_dump_menu_record, record, segment_name), queries[i].name,
		       strlen(queries[i].name) + 1);
		memcpy(ifc_at(resource_dump_menu_record, record, index1_name),
		       queries[i].index_name, strlen(queries[i].index_name) + 1);
	}
}

/* A missing object is told in the dump, so that one DCT does not end a listing of all QPs. */
static void add_answer(struct function *fn, struct dump *dump, uint16_t type, uint32_t index)
{
	const struct query *query = &queries[type - SEGMENT_FIRST_QUERY];
	uint8_t in[IFC_SIZE(query_qp_in)] = {}, out[MAX_DUMP_SIZE] = {}, *segment;
	struct command cmd = { .opcode = query->opcode,
			       .in = in,
			       .in_size = sizeof(in),
			       .out = out,
			       .out_size = query->size };

	/* All three have the object's number in this place. */
	ifc_set(query_qp_in, in, qpn,
		query->opcode == MLX5_CMD_OP_QUERY_QP ? port_qpn(fn->port, index) : index);
	if (command_dispatch(fn, &cmd)) {
		segment = add_segment(dump, SEGMENT_ERROR, IFC_SIZE(resource_dump_error_segment));
		ifc_set(resource_dump_error_segment, segment, syndrome_id, cmd.status);
		return;
	}
	segment = add_segment(dump, type, IFC_SIZE(resource_dump_resource_segment) + query->size);
	ifc_set(resource_dump_resource_segment, segment, index1, index);
	memcpy(ifc_at(resource_dump_resource_segment, segment, payload), out, query->size);
}

static int write_dump(struct function *fn, uint8_t *data)
{
	uint16_t type = ifc_get(resource_dump, data, segment_type);
	uint32_t index = ifc_get(resource_dump, data, index1);
	struct access access = { .right = RIGHT_LOCAL_WRITE };
	struct dump dump = {};

	if (ifc_get(resource_dump, data, inline_dump))
		return -ENOTSUP;
	add_preamble(&dump, type, index);
	if (type == SEGMENT_MENU)
		add_menu(&dump);
	else if ((size_t)type - SEGMENT_FIRST_QUERY < ARRAY_SIZE(queries))
		add_answer(fn, &dump, type, index);
	else
		return -EINVAL;
	add_segment(&dump, SEGMENT_TERMINATE, IFC_SIZE(resource_dump_terminate_segment));
	if (dump.size > ifc_get(resource_dump, data, size))
		return -ENOTSUP;
	if (access_write(fn, &access, ifc_get(resource_dump, data, mkey),
			 ifc_get64(resource_dump, data, address), dump.bytes, dump.size))
		return -EINVAL;
	ifc_set(resource_dump, data, size, dump.size);
	ifc_set(resource_dump, data, more_dump, 0);
	return 0;
}

static const struct register_type registers[] = {
	{ 0xc000 /* RESOURCE_DUMP */, NULL, write_dump },
	{},
};

static void describe_debug(const struct function *fn, uint8_t *caps, bool current)
{
	ifc_set(debug_cap, caps, resource_dump, 1);
}

static const struct capability_group groups[] = {
	{ DEBUG_CAPABILITIES, describe_debug, NULL },
	{},
};

const struct feature resource_dump_feature = {
	.name = "resource_dump",
	.bit = IFC_FIELD(cmd_hca_cap, debug),
	.groups = groups,
	.registers = registers,
};
