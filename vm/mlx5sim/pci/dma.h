/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Guest memory as the device sees it. Every access to it goes through here. */
#ifndef MLX5SIM_PCI_DMA_H
#define MLX5SIM_PCI_DMA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DMA_MAX_REGIONS 256

struct dma_region {
	uint64_t address, size;
	uint8_t *host;
	bool writable;
};

struct dma {
	struct dma_region regions[DMA_MAX_REGIONS];
	size_t count;
	bool bus_master;
};

/* Maps part of the file @fd, which stays the caller's. */
int dma_map(struct dma *dma, uint64_t address, uint64_t size, int fd, uint64_t offset,
	    bool writable);

/* Unmaps the regions inside the range; -EINVAL if it would split one. */
int dma_unmap(struct dma *dma, uint64_t address, uint64_t size);
void dma_unmap_all(struct dma *dma);

/* These copy, so a guest cannot change a value after it was checked. 0 or -EFAULT. */
int dma_read(const struct dma *dma, uint64_t address, void *data, size_t size);
int dma_write(const struct dma *dma, uint64_t address, const void *data, size_t size);

/* Writes a queue entry so that its last byte, which hands it over, is seen last. */
int dma_publish(const struct dma *dma, uint64_t address, const uint8_t *entry, size_t size);

#endif
