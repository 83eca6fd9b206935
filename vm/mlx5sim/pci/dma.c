// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/mlx5sim/pci/dma.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>

static bool overlaps(const struct dma_region *region, uint64_t address, uint64_t size)
{
	return address < region->address + region->size && region->address < address + size;
}

int dma_map(struct dma *dma, uint64_t address, uint64_t size, int fd, uint64_t offset,
	    bool writable)
{
	struct stat file;
	void *host;

	if (!size || address + size < address)
		return -EINVAL;
	if (dma->count == DMA_MAX_REGIONS)
		return -ENOSPC;
	for (size_t i = 0; i < dma->count; i++)
		if (overlaps(&dma->regions[i], address, size))
			return -EEXIST;

	/* Touching a mapping past the end of its file would be SIGBUS. */
	if (fstat(fd, &file))
		return -errno;
	if (offset > (uint64_t)file.st_size || size > file.st_size - offset)
		return -EINVAL;

	host = mmap(NULL, size, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, fd, offset);
	if (host == MAP_FAILED)
		return -errno;
	dma->regions[dma->count++] = (struct dma_region){ address, size, host, writable };
	return 0;
}

int dma_unmap(struct dma *dma, uint64_t address, uint64_t size)
{
	if (address + size < address)
		return -EINVAL;
	for (size_t i = dma->count; i--;) {
		struct dma_region *region = &dma->regions[i];

		if (!overlaps(region, address, size))
			continue;
		if (region->address < address || region->address + region->size > address + size)
			return -EINVAL;
		munmap(region->host, region->size);
		*region = dma->regions[--dma->count];
	}
	return 0;
}

void dma_unmap_all(struct dma *dma)
{
	dma_unmap(dma, 0, UINT64_MAX);
}

/* Shortens @size to what is contiguous at the result. */
static uint8_t *translate(const struct dma *dma, uint64_t address, size_t *size, bool write)
{
	if (!dma->bus_master)
		return NULL;
	for (size_t i = 0; i < dma->count; i++) {
		const struct dma_region *region = &dma->regions[i];
		uint64_t offset = address - region->address;

		if (offset < region->size && (region->writable || !write)) {
			*size = MIN(*size, region->size - offset);
			return region->host + offset;
		}
	}
	return NULL;
}

int dma_read(const struct dma *dma, uint64_t address, void *data, size_t size)
{
	for (size_t done = 0, part; done < size; done += part) {
		const uint8_t *host;

		part = size - done;
		host = translate(dma, address + done, &part, false);
		if (!host)
			return -EFAULT;
		memcpy((uint8_t *)data + done, host, part);
	}
	atomic_thread_fence(memory_order_acquire);
	return 0;
}

int dma_write(const struct dma *dma, uint64_t address, const void *data, size_t size)
{
	for (size_t done = 0, part; done < size; done += part) {
		uint8_t *host;

		part = size - done;
		host = translate(dma, address + done, &part, true);
		if (!host)
			return -EFAULT;
		memcpy(host, (const uint8_t *)data + done, part);
	}
	return 0;
}

int dma_publish(const struct dma *dma, uint64_t address, const uint8_t *entry, size_t size)
{
	int err = dma_write(dma, address, entry, size - 1);

	atomic_thread_fence(memory_order_release);
	return err ?: dma_write(dma, address + size - 1, entry + size - 1, 1);
}
