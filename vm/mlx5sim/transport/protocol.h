/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The vfio-user wire format, from QEMU's docs/interop/vfio-user.rst. */
#ifndef MLX5SIM_TRANSPORT_PROTOCOL_H
#define MLX5SIM_TRANSPORT_PROTOCOL_H

#include <stdint.h>

enum vfio_user_command {
	VFIO_USER_VERSION = 1,
	VFIO_USER_DMA_MAP = 2,
	VFIO_USER_DMA_UNMAP = 3,
	VFIO_USER_DEVICE_GET_INFO = 4,
	VFIO_USER_DEVICE_GET_REGION_INFO = 5,
	VFIO_USER_DEVICE_GET_IRQ_INFO = 7,
	VFIO_USER_DEVICE_SET_IRQS = 8,
	VFIO_USER_REGION_READ = 9,
	VFIO_USER_REGION_WRITE = 10,
	VFIO_USER_DEVICE_RESET = 13,
};

#define VFIO_USER_TYPE_MASK 0xfU
#define VFIO_USER_TYPE_COMMAND 0
#define VFIO_USER_TYPE_REPLY 1
#define VFIO_USER_NO_REPLY (1U << 4)
#define VFIO_USER_ERROR (1U << 5)

/* Our limits, announced in the version reply. */
#define VFIO_USER_MAX_FDS 8
#define VFIO_USER_MAX_DATA 4096

struct vfio_user_header {
	uint16_t id, command;
	uint32_t size; /* with this header */
	uint32_t flags, error;
};

/* Where the format borrows a VFIO structure, it is frozen at these fields. */
union vfio_user_body {
	struct vfio_user_version {
		uint16_t major, minor;
		char json[VFIO_USER_MAX_DATA];
	} version;
	struct vfio_user_dma_map {
		uint32_t argsz, flags;
		uint64_t offset, address, size;
	} map;
	struct vfio_user_dma_unmap {
		uint32_t argsz, flags;
		uint64_t address, size;
	} unmap;
	struct vfio_user_device_info {
		uint32_t argsz, flags, regions, irqs;
	} device;
	struct vfio_user_region_info {
		uint32_t argsz, flags, index, cap_offset;
		uint64_t size, offset;
	} region;
	struct vfio_user_irq_info {
		uint32_t argsz, flags, index, count;
	} irq;
	struct vfio_user_irq_set {
		uint32_t argsz, flags, index, start, count;
	} irq_set;
	struct vfio_user_access {
		uint64_t offset;
		uint32_t region, count;
		uint8_t data[VFIO_USER_MAX_DATA];
	} access;
};

#endif
