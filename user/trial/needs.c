// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "needs.h"

#include <string.h>

#include "cgroup.h"
#include "common/file.h"
#include "common/injector.h"
#include "common/kmsg.h"
#include "common/machine.h"
#include "common/memlock.h"
#include "common/record.h"
#include "common/sim_control.h"
#include "module_faults.h"
#include "pages.h"
#include "scenario.h"

static bool has_device(const char *device)
{
	return device && path_exists(RDMA_DEVICES "/%s", device);
}

/* The simulated adapter has an active port, and nothing behind it. */
static bool carries_traffic(const char *device)
{
	return device && active_rdma_port(device) && !has_sim();
}

static bool has_rdma_cm(const char *device)
{
	return carries_traffic(device) && path_exists("/dev/infiniband/rdma_cm");
}

/* In any namespace but the first, the kernel ignores the capability. */
static bool has_real_ipc_lock(const char *device)
{
	__autofree char *map = read_file("/proc/self/uid_map");

	return has_ipc_lock() && (!map || strstr(map, " 4294967295"));
}

static bool has_huge_pages(const char *device)
{
	return huge_pages_are_free();
}

static bool has_rdma_cgroup(const char *device)
{
	return can_make_rdma_cgroup();
}

static bool is_simulated(const char *device)
{
	return has_sim();
}

static bool is_mlx5(const char *device)
{
	__autofree char *driver = device ? rdma_driver(device) : NULL;

	return driver && !strcmp(driver, "mlx5_ib");
}

static bool is_rxe(const char *device)
{
	__autofree char *driver = device ? rdma_driver(device) : NULL;

	return driver && !strcmp(driver, "rdma_rxe");
}

static bool can_read_kernel_log(const char *device)
{
	__autoclose int log = kmsg_open();

	return log >= 0;
}

static bool has_fault_module(const char *device)
{
	return has_injector();
}

static bool can_fail_firmware(const char *device)
{
	return is_mlx5(device) && (!module_fails_firmware() || has_injector());
}

static bool may_destroy(const char *device)
{
	return !strcmp(getenv(DESTRUCTIVE_ENV) ?: "", "1");
}

static const struct {
	enum need need;
	bool (*is_met)(const char *device);
	const char *text;
} known_needs[] = {
	{ NEED_VERBS, has_device, "an RDMA device" },
	{ NEED_MLX5, is_mlx5, "an mlx5 adapter (--target sim)" },
	{ NEED_RXE, is_rxe, "soft-RoCE (--target rxe)" },
	{ NEED_SIM, is_simulated, "the simulated adapter (--target sim)" },
	{ NEED_FIRMWARE_FAULTS, can_fail_firmware,
	  "firmware faults (--target sim, or mlx5 with rdma_fault.ko)" },
	{ NEED_KERNEL_FAULTS, has_fault_module, "rdma_fault.ko loaded, and root" },
	{ NEED_TRAFFIC, carries_traffic, "a port that carries traffic" },
	{ NEED_RDMA_CM, has_rdma_cm, "rdma_cm" },
	{ NEED_IPC_LOCK, has_real_ipc_lock, "CAP_IPC_LOCK, as root has" },
	{ NEED_HUGE_PAGES, has_huge_pages, "two free huge pages (vm.nr_hugepages)" },
	{ NEED_RDMA_CGROUP, has_rdma_cgroup, "root, and the rdma controller on in cgroup v2" },
	{ NEED_KERNEL_LOG, can_read_kernel_log, "to read the kernel log, as root can" },
	{ NEED_DESTRUCTIVE, may_destroy, "--destructive" },
};

const char *unmet_need(unsigned int needs, const char *device)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_needs); i++)
		if ((needs & known_needs[i].need) && !known_needs[i].is_met(device))
			return known_needs[i].text;
	return NULL;
}

void describe_needs(unsigned int needs, struct strings *texts)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_needs); i++)
		if (needs & known_needs[i].need)
			strings_add(texts, known_needs[i].text);
}
