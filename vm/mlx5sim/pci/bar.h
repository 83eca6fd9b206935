/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* BAR 0: the initialisation segment, then one page for each UAR. */
#ifndef MLX5SIM_PCI_BAR_H
#define MLX5SIM_PCI_BAR_H

#include <stddef.h>
#include <stdint.h>

#define BAR_LOG_MIB 5
#define BAR_SIZE (1 << (20 + BAR_LOG_MIB))
#define BAR_FIRST_UAR 16
#define BAR_UAR_COUNT (BAR_SIZE / 4096 - BAR_FIRST_UAR)

struct device;

/* The caller keeps the range inside the BAR. */
void bar_read(struct device *dev, uint64_t offset, uint8_t *data, size_t size);
void bar_write(struct device *dev, uint64_t offset, const uint8_t *data, size_t size);

#endif
