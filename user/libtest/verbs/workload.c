// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "workload.h"

#include <arpa/inet.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "children.h"
#include "firmware.h"
#include "kernel_log.h"
#include "pages.h"
#include "port.h"
#include "unload.h"
#include "user/lib/fault/sim_control.h"
#include "user/lib/sys/ip_address.h"
#include "user/lib/sys/kernel_fault.h"
#include "user/lib/sys/process.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/deadline.h"
#include "user/lib/util/file.h"
#include "user/libtest/runtime/state.h"
#include "user/libtest/verbs/allocation_faults.h"
#include "user/libtest/verbs/leaked_tasks.h"

#define CARRIER_SECONDS 5
#define RECOVERY_SECONDS 20
#define RETRY_SECONDS 0.2
#define PREPARE_SECONDS 30
#define SETTLE_SECONDS 0.5
#define TICK_MS 500
/* The same on every architecture, and missing from old headers. */
#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif
/* For an interface that has lost its address with its driver. */
#define SPARE_ADDRESS "192.0.2.1"

const char *bring_up_interface(struct trial *t, struct sockaddr_in *address)
{
	static struct rdma_port port;
	struct ip_address ip = { { inet_addr(SPARE_ADDRESS) }, { htonl(IN_CLASSC_NET) } };
	double deadline = trial_deadline(t, CARRIER_SECONDS);
	bool has_carrier;

	port = chosen_port(t);
	if (!*port.interface)
		broken(t, "the port has no network interface");
	if (has_ip_address(port.interface))
		get_ip_address(port.interface, &ip);
	must_succeed(t, set_ip_address(port.interface, &ip), "bringing the interface up");
	do {
		__autofree char *carrier = read_file("/sys/class/net/%s/carrier", port.interface);

		has_carrier = carrier && *carrier == '1';
	} while (!has_carrier && retry_until(deadline));
	if (address)
		*address = (struct sockaddr_in){ .sin_family = AF_INET, .sin_addr = ip.address };
	return port.interface;
}

/* A process that dies in the kernel keeps its locks, so nothing more can be done. */
static void stop_after_oops(struct trial *t)
{
	if (kernel_taint() & TAINT_OOPS)
		broken(t, "the kernel has oopsed");
}

/* What a fault holds would keep a killed process from ending. */
static void end_faults(struct trial *t)
{
	unsigned int unfired = 0;

	for (unsigned int i = 0; i < t->fault_count; i++) {
		if (fault_hits(t->faults[i]) > 0)
			label_injection(t, t->faults[i]);
		else
			memmove(t->faults[unfired++], t->faults[i], sizeof(t->faults[0]));
	}
	t->fault_count = unfired;
	stop_failing_for_all();
	tell_adapter(t, "reset");
}

/* Leaves in @t how the process ended, if that was not by returning. */
static bool run_apart(struct trial *t, trial_fn body, double seconds)
{
	double deadline = trial_deadline(t, seconds);
	__autoclose int end = -1;
	int status;
	pid_t pid;

	fflush(NULL);
	pid = fork();
	must(t, pid >= 0, "fork");
	if (!pid) {
		setpgid(0, 0);
		/* A workload may ask for more memory than there is. */
		write_file("/proc/self/oom_score_adj", "1000");
		body(t);
		fflush(NULL);
		_exit(0);
	}
	/* Looking more often would take an emulated processor from the workload. */
	end = syscall(SYS_pidfd_open, pid, 0);
	must(t, end >= 0, "pidfd_open");
	while (poll(&(struct pollfd){ end, POLLIN, 0 }, 1, TICK_MS) <= 0 && now() < deadline)
		stop_after_oops(t);
	end_faults(t);
	kill(-pid, SIGKILL);
	stop_after_oops(t);
	must(t, TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) == pid, "waitpid");
	if (t->ending == SKIP_ASKED)
		end_trial(t, SKIP_ASKED);
	if (t->ending == STILL_RUNNING && !status)
		return true;
	if (t->ending != SET_UP_FAILED)
		snprintf(t->text, sizeof(t->text), "it ended with status %d", shell_status(status));
	t->ending = STILL_RUNNING;
	return false;
}

static void use_adapter(struct trial *t)
{
	struct ibv_pd *pd;

	must(t, find_device(t), "finding the device");
	pd = open_pd(t);
	reg_mr(t, pd, map_filled(t, page_size(), 0), page_size());
	create_qp(t, pd, create_cq(t, pd->context));
	if (*chosen_port(t).interface)
		bring_up_interface(t, NULL);
}

void prepare_adapter(struct trial *t)
{
	if (!run_apart(t, use_adapter, PREPARE_SECONDS)) {
		power_cycle_adapter(t->device);
		if (!run_apart(t, use_adapter, PREPARE_SECONDS))
			broken(t, "a fresh driver does not work");
	}
	take_leaked_tasks(t, SETTLE_SECONDS);
	*t->text = '\0';
}

static void await_recovery(struct trial *t, int log)
{
	double deadline = trial_deadline(t, RECOVERY_SECONDS);
	__autofree char *address = NULL;
	bool has_died = false;

	for (unsigned int i = 0; i < t->request_count; i++)
		has_died |= contains_pattern(t->requests[i], "[ :,]fatal");
	if (!has_died)
		return;
	address = sim_pci_address();
	while (path_exists("/sys/bus/pci/drivers/mlx5_core/%s", address) &&
	       !run_apart(t, use_adapter, RECOVERY_SECONDS) && now() < deadline)
		if (await_kernel_line(t, log, RECOVERY_ENDED, RETRY_SECONDS) && !find_device(t))
			break;
}

bool run_workload(struct trial *t, trial_fn body, double seconds)
{
	__autoclose int log = watch_kernel_log(t);
	bool ended = run_apart(t, body, seconds);

	if (!ended)
		note(t, "the workload stopped: %s", t->text);
	await_recovery(t, log);
	*t->text = '\0';
	return ended;
}

void take_step(struct trial *t, step_fn step)
{
	int failed = step(t);

	end_allocation_fault(t);
	if (failed && step(t))
		broken(t, "a step failed twice, with %s", error_name(errno));
}

/* Arms @spec, and forks. Returns true in the child, once the fault has hit. */
static bool fork_at_fault(struct trial *t, const char *spec)
{
	pid_t pid;

	inject_fault(t, spec);
	pid = fork();
	must(t, pid >= 0, "fork");
	if (pid)
		return false;
	/* The workload's files must close when it closes them, or dies. */
	for (int fd = STDERR_FILENO + 1; fd < FD_SETSIZE; fd++)
		close(fd);
	await_fault_hit(t, spec);
	return true;
}

void kill_at_fault(struct trial *t, const char *spec)
{
	pid_t victim = getpid();

	if (!fork_at_fault(t, spec))
		return;
	label_injection(t, "SIGKILL");
	kill(victim, SIGKILL);
	tell_adapter(t, "complete");
	_exit(0);
}

void kill_firmware_at_fault(struct trial *t, const char *spec)
{
	if (!fork_at_fault(t, spec))
		return;
	inject_health_failure(t);
	_exit(0);
}

void remove_adapter(struct trial *t)
{
	label_injection(t, "unbind");
	unbind_mlx5_core();
}
