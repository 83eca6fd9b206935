// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/host/sim.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "common/message.h"
#include "vm/host/layout.h"
#include "vm/host/process.h"

static void add_program(struct strings *argv)
{
	__autofree char *program = libexec_path("mlx5sim");

	strings_add(argv, program);
}

int sim_check(const char *properties)
{
	__autofree_strings struct strings argv = {};
	pid_t pid;

	add_program(&argv);
	strings_add_all(&argv, "--check", "--set", properties);
	pid = process_start(&argv, &(struct process_options){});
	if (pid < 0 || process_wait(pid))
		return fail(-EINVAL, "cannot use --sim '%s'; docs/mlx5sim.md lists the properties",
			    properties);
	return 0;
}

/* Returns the model's end, and keeps QEMU's in *@ours. */
static int add_socket(struct strings *argv, const char *option, int *ours)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return fail_errno("cannot make a socket for mlx5sim");
	*ours = ends[0];
	strings_addf(argv, "%s=%d", option, ends[1]);
	return ends[1];
}

int sim_start(struct sim *sim, const struct environment *env, int console)
{
	__autofree_strings struct strings argv = {};
	__autoclose int device = -1, control = -1;

	add_program(&argv);
	device = add_socket(&argv, "--fd", &sim->device);
	control = add_socket(&argv, "--control-fd", &sim->control);
	if (device < 0 || control < 0)
		return -EMFILE;
	for_each_string(properties, &env->sim)
		strings_add_all(&argv, "--set", properties);

	if (env->trace) {
		strings_add_all(&argv, "--trace", env->trace);
	} else if (env->keep_trace) {
		sim->trace = memfd_create("trace", MFD_CLOEXEC);
		if (sim->trace < 0)
			return fail_errno("cannot make mlx5sim's trace");
		strings_addf(&argv, "--trace=/proc/self/fd/%d", sim->trace);
	}

	sim->pid =
		process_start(&argv, &(struct process_options){
					     .output = console,
					     .inherit = (int[]){ device, control, sim->trace, 0 },
					     .death_signal = SIGKILL,
					     .own_session = true,
				     });
	return sim->pid < 0 ? sim->pid : 0;
}

void sim_release_sockets(struct sim *sim)
{
	close_variable(&sim->device);
	close_variable(&sim->control);
	sim->device = sim->control = -1;
}

void sim_stop(struct sim *sim)
{
	process_kill(&sim->pid);
	sim_release_sockets(sim);
	close_variable(&sim->trace);
	*sim = SIM_STOPPED;
}

size_t sim_read_trace(struct sim *sim, char *buffer, size_t size)
{
	ssize_t length = pread(sim->trace, buffer, size, sim->trace_read);

	if (length <= 0)
		return 0;
	sim->trace_read += length;
	fallocate(sim->trace, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, sim->trace_read);
	return length;
}
