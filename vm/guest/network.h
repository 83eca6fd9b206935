/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A guest's interfaces. None leads outside the guest. Failures are reported on the console. */
#ifndef GUEST_NETWORK_H
#define GUEST_NETWORK_H

int start_loopback(void);

/* Gives a dummy interface an address, and puts a soft-RoCE device called @name on it. */
int start_soft_roce(const char *name);

#endif
