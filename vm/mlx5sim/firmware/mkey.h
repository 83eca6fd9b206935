/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Memory keys: a range of addresses, the rights to it, and the pages behind it. */
#ifndef MLX5SIM_FIRMWARE_MKEY_H
#define MLX5SIM_FIRMWARE_MKEY_H

#include "vm/mlx5sim/firmware/object.h"
#include "vm/mlx5sim/ifc.h"

/* Translation tables are sized in octwords, of two pages each. */
#define OCTWORD_SIZE 16
#define PAGES_PER_OCTWORD 2

struct mkey {
	struct object object;
	uint8_t context[IFC_SIZE(mkc)];
	struct object *pd;
};

/* By the number that work requests use, whatever its low byte; or NULL. */
struct mkey *mkey_find(struct device *dev, uint32_t key);

/* Makes the key's buffer follow its context, after that has changed. */
void mkey_update_range(struct mkey *mkey);

/*
 * Reads for a QP in @pd, which is NULL for the driver's UMR QP. -EACCES unless
 * the key allows it; -EFAULT outside guest memory.
 */
int mkey_read(struct device *dev, const struct object *pd, uint32_t key, uint64_t address,
	      void *data, size_t size);

command_handler cmd_create_mkey, cmd_destroy_mkey, cmd_query_mkey;

#endif
