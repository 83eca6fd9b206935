/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Firmware objects through DEVX. A command is given word by word, as mlx5_ifc.h lays it out. */
#ifndef LIBTEST_DEVX_H
#define LIBTEST_DEVX_H

#include <endian.h>
#include <infiniband/mlx5dv.h>

#include "objects.h"
#include "pages.h"

enum devx_opcode {
	CREATE_MKEY = 0x200,
	QUERY_MKEY = 0x201,
	CREATE_CQ = 0x400,
	QUERY_CQ = 0x402,
	CREATE_QP = 0x500,
	RST2INIT_QP = 0x502,
	INIT2RTR_QP = 0x503,
	RTR2RTS_QP = 0x504,
	RTS2RTS_QP = 0x505,
	TO_ERR_QP = 0x507,
	TO_RST_QP = 0x50a,
	QUERY_QP = 0x50b,
	INIT2INIT_QP = 0x50e,
	CREATE_DCT = 0x710,
	QUERY_DCT = 0x713,
	ARM_DCT_FOR_KEY_VIOLATION = 0x714,
	ALLOC_XRCD = 0x80e,
	ALLOC_TRANSPORT_DOMAIN = 0x816,
	CREATE_TIR = 0x900,
	MODIFY_TIR = 0x901,
	QUERY_TIR = 0x903,
	CREATE_SQ = 0x904,
	MODIFY_SQ = 0x905,
	QUERY_SQ = 0x907,
	CREATE_RQ = 0x908,
	MODIFY_RQ = 0x909,
	QUERY_RQ = 0x90b,
	CREATE_RMP = 0x90c,
	MODIFY_RMP = 0x90d,
	QUERY_RMP = 0x90f,
	CREATE_TIS = 0x912,
	MODIFY_TIS = 0x913,
	QUERY_TIS = 0x915,
	CREATE_RQT = 0x916,
	MODIFY_RQT = 0x917,
	QUERY_RQT = 0x919,
	CREATE_FLOW_TABLE = 0x930,
	CREATE_FLOW_GROUP = 0x933,
	SET_FLOW_TABLE_ENTRY = 0x936,
	ALLOC_FLOW_COUNTER = 0x939,
	MODIFY_FLOW_TABLE = 0x93c,
	ALLOC_PACKET_REFORMAT_CONTEXT = 0x93d,
	ALLOC_MODIFY_HEADER_CONTEXT = 0x940,
};

/* Enough for any of these commands, and for any reply. */
#define DEVX_WORDS 256

/* A context, and the numbers of what its queues need. They all lie in the one UMEM, unused. */
struct devx {
	struct ibv_context *context;
	uint32_t pd, uar, eq, umem;
};

struct devx_object {
	struct mlx5dv_devx_obj *handle;
	uint32_t id;
};

/* clang-format off */
#define DEVX_IN(opcode, ...) ((uint32_t[DEVX_WORDS]){ (opcode) << 16, __VA_ARGS__ })
/* The words that an RMP, an RQ and an SQ of 16 entries have in common. */
#define DEVX_QUEUE(devx, log_stride) \
	[22] = (devx)->pd, [28] = (log_stride) << 16 | 4, [30] = (devx)->umem, [31] = (devx)->umem
/* clang-format on */

/* These are inline, so that only their users need libmlx5. */

static inline void open_devx(struct trial *t, struct devx *devx)
{
	struct mlx5dv_pd pd = {};
	struct mlx5dv_obj object = { .pd = { open_pd(t), &pd } };
	struct ibv_context *context = object.pd.in->context;
	struct mlx5dv_devx_uar *uar = mlx5dv_devx_alloc_uar(context, MLX5DV_UAR_ALLOC_TYPE_NC);
	struct mlx5dv_devx_umem *umem = mlx5dv_devx_umem_reg(context, map_filled(t, 65536, 0),
							     65536, IBV_ACCESS_LOCAL_WRITE);

	must(t, uar && umem, "making a UAR and a UMEM");
	must_succeed(t, mlx5dv_init_obj(&object, MLX5DV_OBJ_PD), "mlx5dv_init_obj");
	*devx = (struct devx){ context, pd.pdn, uar->page_id, 0, umem->umem_id };
	must_succeed(t, mlx5dv_devx_query_eqn(context, 0, &devx->eq), "mlx5dv_devx_query_eqn");
}

static inline uint32_t *devx_swap(uint32_t *in)
{
	for (int i = 0; i < DEVX_WORDS; i++)
		in[i] = htobe32(in[i]);
	return in;
}

/* Like those below, it returns nonzero if it failed. */
static inline int devx_create(struct devx *devx, struct devx_object *object, uint32_t *in)
{
	uint32_t out[4] = {};

	object->handle = mlx5dv_devx_obj_create(devx->context, devx_swap(in), 4 * DEVX_WORDS, out,
						sizeof(out));
	object->id = be32toh(out[2]) & 0xffffff;
	return !object->handle;
}

static inline int devx_create_cq(struct devx *devx, struct devx_object *cq, uint32_t log_size)
{
	return devx_create(devx, cq,
			   DEVX_IN(CREATE_CQ, [5] = devx->umem, [7] = log_size << 24 | devx->uar,
				   [9] = devx->eq, [22] = devx->umem));
}

/* It adds the object's number to the third word. */
static inline int devx_modify(const struct devx_object *object, uint32_t *in)
{
	uint32_t out[DEVX_WORDS];

	in[2] |= object->id;
	return mlx5dv_devx_obj_modify(object->handle, devx_swap(in), 4 * DEVX_WORDS, out,
				      sizeof(out));
}

static inline int devx_query(const struct devx_object *object, enum devx_opcode opcode)
{
	uint32_t in[4] = { htobe32(opcode << 16), 0, htobe32(object->id) }, out[DEVX_WORDS];

	return mlx5dv_devx_obj_query(object->handle, in, sizeof(in), out, sizeof(out));
}

#endif
