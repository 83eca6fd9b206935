// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * mlx5_core lets root send a firmware command through debugfs, and takes any
 * length for the command and for its reply. It then reads their headers without
 * looking whether they are that long. With an empty reply that is an oops in
 * cmd_status_err(), and with a short one, or a short command, a report of KASAN.
 */
#include <endian.h>
#include <fcntl.h>
#include <string.h>

#include "firmware.h"
#include "trial.h"
#include "unload.h"
#include "user/lib/util/alloc.h"

#define QUERY_ISSI 0x10aU

static int write_command_file(const char *name, const void *data, size_t size)
{
	char *path = format("/sys/kernel/debug/mlx5/%s/cmd/%s", sim_pci_address(), name);

	return write(open(path, O_WRONLY | O_CLOEXEC), data, size) < 0 ? errno : 0;
}

static void query_issi(struct trial *t, const char *reply_size)
{
	uint32_t command[4] = { htobe32(QUERY_ISSI << 16) };
	int err;

	must_succeed(t, write_command_file("in", command, sizeof(command)), "writing the command");
	begin_step(t, "running a command through debugfs, with %s bytes for the reply", reply_size);
	err = write_command_file("out_len", reply_size, strlen(reply_size));
	err = err ?: write_command_file("run", "go", strlen("go"));
	/* With no room, any error is the right answer. */
	end_step(t, strcmp(reply_size, "0") != 0 ? err : 0);
}

static void empty_reply(struct trial *t)
{
	query_issi(t, "0");
}

static void whole_reply(struct trial *t)
{
	query_issi(t, "112");
}

const struct scenario scenario = {
	.summary = "A command through debugfs oopses if its reply is given no room",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DESTRUCTIVE,
	.symptom = { .call = "running a command", .kernel_fault = "dbg_write+0x" },
	.trigger = empty_reply,
	.controls = { CONTROL(whole_reply) },
	.known = {
		{ "linux<5.11", ABSENT, "it reads no reply that firmware could not deliver" },
		{ "linux>=6.1", REPRODUCED, "not fixed in Linux 7.3.8" },
	},
	.append = "oops=panic",
};
