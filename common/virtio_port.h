/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Opens the virtio-serial port of this name; a guest has no udev to make links. Or -errno. */
#ifndef COMMON_VIRTIO_PORT_H
#define COMMON_VIRTIO_PORT_H

int open_virtio_port(const char *name);

#endif
