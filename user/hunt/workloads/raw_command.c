// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <endian.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>

#include "descriptor.h"
#include "trial.h"
#include "unload.h"

#define QUERY_ADAPTER 0x101U

static uint64_t command_size = 16;
static uint64_t reply_size = 272;

static int open_file(const char *name, int mode)
{
	char path[128];

	snprintf(path, sizeof(path), "/sys/kernel/debug/mlx5/%s/cmd/%s", sim_pci_address(), name);
	return open(path, mode | O_CLOEXEC);
}

static int set_debug_mask(const char *mask)
{
	return dprintf(open("/sys/module/mlx5_core/parameters/debug_mask", O_WRONLY | O_CLOEXEC),
		       "%s", mask) < 0;
}

static int dump_commands(struct trial *t)
{
	return set_debug_mask("3");
}

static int write_command(struct trial *t)
{
	static uint32_t in[16 * KIB];

	in[0] = htobe32(QUERY_ADAPTER << 16);
	return write(open_file("in", O_RDWR), in, command_size) < 0;
}

static int size_reply(struct trial *t)
{
	return dprintf(open_file("out_len", O_RDWR), "%" PRIu64, reply_size) < 0;
}

static int run_command(struct trial *t)
{
	return dprintf(open_file("run", O_WRONLY), "go\n") < 0;
}

static int read_reply(struct trial *t)
{
	char out[4096];

	return read(open_file("out_len", O_RDWR), out, sizeof(out)) < 0 ||
	       read(open_file("out", O_RDWR), out, sizeof(out)) < 0;
}

static void clean_up(struct trial *t)
{
	set_debug_mask("0");
}

WORKLOAD(.summary = "A firmware command through the driver's debugfs",
	 .steps = { STEP(dump_commands), STEP(write_command), STEP(size_reply), STEP(run_command),
		    STEP(read_reply) },
	 .values = { SIZE(command_size), COUNT(reply_size) }, .clean_up = clean_up);
