// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <arpa/inet.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "descriptor.h"
#include "trial.h"

#define TARGET "/sys/kernel/config/nvmet"
#define SUBSYSTEM TARGET "/subsystems/hunt"
#define PORT TARGET "/ports/1"
#define EXPORT PORT "/subsystems/hunt"
#define DISK "/dev/shm/hunt-disk"

static uint64_t queue_size = 16;
static struct sockaddr_in address;

static int put(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC), failed = write(fd, text, strlen(text)) < 0;

	close(fd);
	return failed;
}

static void tell_controllers(const char *pattern)
{
	glob_t files = {};

	glob(pattern, 0, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++)
		put(files.gl_pathv[i], "1");
	globfree(&files);
}

static int set_up_target(struct trial *t)
{
	bring_up_interface(t, &address);
	if (!access(SUBSYSTEM, F_OK))
		return 0;
	if (run_tool(t, "modprobe", "nvme-core", "admin_timeout=4", "io_timeout=4",
		     "shutdown_timeout=1") ||
	    run_tool(t, "modprobe", "nvmet-rdma", "use_srq=1", "srq_size=256") ||
	    run_tool(t, "modprobe", "nvme-rdma"))
		skip(t, "needs the modules nvmet-rdma and nvme-rdma");
	mount("none", "/sys/kernel/config", "configfs", 0, NULL);
	return ftruncate(creat(DISK, 0600), MIB) || mkdir(SUBSYSTEM, 0700) ||
	       mkdir(SUBSYSTEM "/namespaces/1", 0700) || mkdir(PORT, 0700) ||
	       put(SUBSYSTEM "/attr_allow_any_host", "1") ||
	       put(SUBSYSTEM "/namespaces/1/buffered_io", "1") ||
	       put(SUBSYSTEM "/namespaces/1/device_path", DISK) ||
	       put(SUBSYSTEM "/namespaces/1/enable", "1") || put(PORT "/addr_trtype", "rdma") ||
	       put(PORT "/addr_adrfam", "ipv4") || put(PORT "/addr_trsvcid", "4420") ||
	       put(PORT "/addr_traddr", "0.0.0.0");
}

/*
 * The export stays. Its end takes a lock around the listener's mutex, which lockdep cannot tell
 * from a connection's, and it would report a deadlock that is none.
 */
static int export_disk(struct trial *t)
{
	return symlink(SUBSYSTEM, EXPORT) && errno != EEXIST;
}

static int connect_host(struct trial *t)
{
	char options[160];

	snprintf(
		options, sizeof(options),
		"transport=rdma,traddr=%s,nqn=hunt,nr_io_queues=1,ctrl_loss_tmo=0,queue_size=%" PRIu64,
		inet_ntoa(address.sin_addr), queue_size);
	return put("/dev/nvme-fabrics", options);
}

static int write_and_read(struct trial *t)
{
	double deadline = trial_deadline(t, 3);
	void *buffer = map_filled(t, 128 * KIB, 1);
	glob_t disks = {};
	int fd;

	while (glob("/dev/nvme*n1", 0, NULL, &disks))
		if (!retry_until(deadline))
			broken(t, "no disk appeared");
	fd = open(disks.gl_pathv[0], O_RDWR | O_DIRECT | O_CLOEXEC);
	return pwrite(fd, buffer, 128 * KIB, 0) < 0 || pread(fd, buffer, 128 * KIB, 0) < 0 ||
	       close(fd);
}

static int disconnect_host(struct trial *t)
{
	tell_controllers("/sys/class/nvme/*/delete_controller");
	return 0;
}

static void clean_up(struct trial *t)
{
	disconnect_host(t);
}

WORKLOAD(.summary = "NVMe over RoCE, whose host and target use the kernel's verbs and an SRQ",
	 .steps = { STEP(set_up_target), STEP(export_disk), STEP(connect_host),
		    STEP(write_and_read), STEP(disconnect_host) },
	 .values = { COUNT(queue_size) }, .clean_up = clean_up, .sim = "link=roce",
	 .has_kernel_connection = true, .is_slow = true);
