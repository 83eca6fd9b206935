/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The model's settings, written KEY=VALUE,... */
#ifndef MLX5SIM_PROPERTIES_H
#define MLX5SIM_PROPERTIES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "vm/mlx5sim/feature.h"

#define PROPERTIES_ERROR_MAX 1024

/* The defaults of the limits, which are also their maxima. */
#define MAX_OBJECTS (1 << 18)
#define MAX_MKEY (1 << 20)
#define MAX_XRCD (1 << 16)
#define MAX_UCTX (1 << 15)
#define MAX_EQ (1 << 7)
#define MAX_DM_SIZE (1 << 17)
#define MAX_DCT (1 << 16)
#define MAX_ETHERNET_OBJECTS (1 << 16)
#define MAX_GIDS 256

enum link_layer {
	LINK_INFINIBAND,
	LINK_ROCE,
};

enum function_kind {
	FUNCTION_PF,
	FUNCTION_VF,
};

enum crypto {
	CRYPTO_OFF,
	CRYPTO_PLAINTEXT,
	CRYPTO_WRAPPED,
};

struct properties {
	uint32_t node;
	uint32_t link;
	uint32_t ports;
	uint32_t function; /* an enum function_kind */
	uint32_t vectors;
	uint64_t given; /* a bit for each that is not left to its default */
	uint32_t devx;
	uint32_t mkey_cache;
	bool mkey_cache_given;
	uint32_t relaxed_ordering;
	uint32_t blueflame;
	uint32_t crypto;
	uint32_t eswitch;
	uint32_t tracer;
	uint32_t initializing;
	struct feature_set features_off;
	uint32_t max_qp;
	uint32_t max_dct;
	uint32_t max_cq;
	uint32_t max_srq;
	uint32_t max_mkey;
	uint32_t max_pd;
	uint32_t max_uar;
	uint32_t max_eq;
	uint32_t max_xrcd;
	uint32_t max_uctx;
	uint32_t max_umem;
	uint32_t max_dm_size;
	uint32_t max_td;
	uint32_t max_tis;
	uint32_t max_tir;
	uint32_t max_rq;
	uint32_t max_sq;
	uint32_t max_rqt;
	uint32_t max_flow_table;
	uint32_t max_flow_group;
	uint32_t max_flow_entry;
	uint32_t max_flow_counter;
	uint32_t max_modify_header;
	uint32_t max_reformat;
	uint32_t max_gid;
	uint32_t cmd_timeout_ms;
	uint32_t health_poll_ms;
};

void properties_init(struct properties *properties);

/*
 * Applies all of @text or none of it. @start is NULL before the device exists,
 * and afterwards what it started with: capabilities cannot be added later.
 * Returns 0, or -EINVAL with a one-line explanation in @error.
 */
int properties_set(struct properties *properties, const struct properties *start, const char *text,
		   char *error, size_t error_size);

void properties_describe(FILE *stream);

#endif
