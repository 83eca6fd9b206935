// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/libtest/runtime/needs.h"

#include <string.h>

#include "cgroup.h"
#include "pages.h"
#include "port.h"
#include "user/lib/fault/injector.h"
#include "user/lib/fault/sim_control.h"
#include "user/lib/proto/peer.h"
#include "user/lib/proto/record.h"
#include "user/lib/rdma/device.h"
#include "user/lib/sys/kmsg.h"
#include "user/lib/sys/memlock.h"
#include "user/lib/sys/user_namespace.h"
#include "user/lib/sys/virtio_port.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/file.h"
#include "user/lib/util/size.h"
#include "user/libtest/runtime/module_faults.h"
#include "user/libtest/runtime/settings.h"

static bool has_device(const char *device)
{
	return device && path_exists(RDMA_DEVICES "/%s", device);
}

static bool is_driven_by(const char *device, const char *name)
{
	__autofree char *driver = device ? rdma_driver(device) : NULL;

	return driver && !strcmp(driver, name);
}

static bool is_mlx5(const char *device)
{
	return is_driven_by(device, "mlx5_ib");
}

static bool is_rxe(const char *device)
{
	return is_driven_by(device, "rdma_rxe");
}

static bool is_on_sim(const char *device)
{
	return has_sim() && is_mlx5(device);
}

static bool can_control_sim(const char *device)
{
	__autofree char *port = find_virtio_port(SIM_PORT);

	return port && !access(port, R_OK | W_OK);
}

static bool may_open_device(const char *device)
{
	return device && can_open_device(device);
}

static bool carries_traffic(const char *device)
{
	struct rdma_port port;

	return device && !find_port(device, &port) && port.active && *port.gid &&
	       !is_limited_member(&port);
}

static bool has_rdma_cm(const char *device)
{
	return !access("/dev/infiniband/rdma_cm", R_OK | W_OK);
}

/* In any namespace but the first, the kernel ignores the capability. */
static bool has_real_ipc_lock(const char *device)
{
	return has_ipc_lock() && in_first_user_namespace(0);
}

static bool can_pin(rlim_t bytes)
{
	struct rlimit limit;

	return has_real_ipc_lock(NULL) ||
	       (!getrlimit(RLIMIT_MEMLOCK, &limit) && limit.rlim_max >= bytes);
}

static bool can_pin_queues(const char *device)
{
	return can_pin(16 * page_size());
}

static bool can_pin_buffers(const char *device)
{
	return can_pin(8 * MIB);
}

static bool has_huge_pages(const char *device)
{
	return huge_pages_are_free() || may_change_settings();
}

static bool has_rdma_cgroup(const char *device)
{
	return can_make_rdma_cgroup();
}

static bool has_memory_cgroup(const char *device)
{
	return can_make_cgroup("memory");
}

static bool can_read_kernel_log(const char *device)
{
	__autoclose int log = kmsg_open();

	return log >= 0;
}

/* KASAN has no file of its own. The symbols take seconds to read, and so come last. */
static bool has_debug_kernel(const char *device)
{
	__autofree char *symbols = NULL;

	if (path_exists("/proc/lockdep") && path_exists("/sys/kernel/debug/failslab"))
		symbols = read_file("/proc/kallsyms");
	return symbols && strstr(symbols, " kasan_report\n");
}

static bool has_fault_module(const char *device)
{
	return has_injector();
}

static bool can_fail_firmware(const char *device)
{
	return module_fails_firmware() ? has_injector() : can_control_sim(device);
}

static bool has_peer(const char *device)
{
	return *(getenv(PEER_ENV) ?: "");
}

static bool may_destroy(const char *device)
{
	return may_disturb();
}

static const struct {
	unsigned int need;
	/* Without it, the other needs are beside the point. */
	bool basic;
	bool (*is_met)(const char *device);
	const char *text;
} known_needs[] = {
	{ NEED_VERBS, true, has_device, "an RDMA device" },
	{ NEED_MLX5, true, is_mlx5, "an mlx5 adapter (--target sim)" },
	{ NEED_RXE, true, is_rxe, "soft-RoCE (--target rxe)" },
	{ NEED_SIM, true, is_on_sim,
	  "the simulated adapter, whose firmware can be stalled or stopped (--target sim)" },
	{ NEED_FIRMWARE_FAULTS, true, is_mlx5, "firmware (--target sim, or an mlx5 adapter)" },
	{ NEED_PEER, true, has_peer, "a second node (--nodes 2, or --peer HOST)" },
	{ NEED_VERBS, false, may_open_device,
	  "access to the device in /dev/infiniband (ib_uverbs)" },
	{ NEED_VERBS, false, can_pin_queues, "a hard memlock limit of 16 pages (ulimit -Hl)" },
	{ NEED_SIM, false, can_control_sim, "root, to control the simulated adapter" },
	{ NEED_FIRMWARE_FAULTS, false, can_fail_firmware,
	  "firmware faults (root, and rdma_fault.ko or --target sim)" },
	{ NEED_KERNEL_FAULTS, false, has_fault_module, "rdma_fault.ko loaded, and root" },
	{ NEED_TRAFFIC | NEED_RDMA_CM, false, carries_traffic, "a port that carries traffic" },
	{ NEED_RDMA_CM, false, has_rdma_cm, "rdma_cm (rdma_ucm)" },
	{ NEED_MEMLOCK | NEED_RDMA_CM, false, can_pin_buffers,
	  "a hard memlock limit of 8 MiB (ulimit -Hl)" },
	{ NEED_IPC_LOCK, false, has_real_ipc_lock, "CAP_IPC_LOCK, as root has" },
	{ NEED_HUGE_PAGES, false, has_huge_pages,
	  "two free huge pages (vm.nr_hugepages, or root with --destructive)" },
	{ NEED_RDMA_CGROUP, false, has_rdma_cgroup, "root, and the rdma controller in cgroup v2" },
	{ NEED_MEMORY_CGROUP, false, has_memory_cgroup,
	  "root, and the memory controller in cgroup v2" },
	{ NEED_KERNEL_LOG, false, can_read_kernel_log, "to read the kernel log, as root can" },
	{ NEED_DEBUG_KERNEL, false, has_debug_kernel,
	  "a kernel with KASAN, lockdep and failslab (--kernel 7.3-debug)" },
	{ DESTRUCTIVE_NEEDS, false, may_destroy, "--destructive" },
};

static const struct {
	unsigned int need;
	const char *text;
} known_effects[] = {
	{ NEED_DESTRUCTIVE, "may reset the adapter, or make the kernel WARN or crash" },
	{ NEED_FIRMWARE_FAULTS,
	  "fails firmware commands, or uses up the simulated adapter's objects" },
	{ NEED_KERNEL_FAULTS, "sends the driver down its error paths" },
	{ NEED_RDMA_CGROUP, "makes a top-level cgroup, and turns the rdma controller on" },
	{ NEED_MEMORY_CGROUP, "makes a top-level cgroup, and turns the memory controller on" },
	{ NEED_HUGE_PAGES | WANT_HUGE_PAGES, "raises vm.nr_hugepages if too few are free" },
};

static void add_unmet(struct strings *unmet, size_t index, const char *device)
{
	const char *text = known_needs[index].text;
	struct rdma_port port;

	if (known_needs[index].is_met != carries_traffic || !device || find_port(device, &port))
		strings_add(unmet, text);
	else if (!port.active)
		strings_addf(unmet, "%s (port %u of %s is %s)", text, port.number, device,
			     port.state);
	else if (is_limited_member(&port))
		strings_addf(unmet, "%s (P_Key %#x makes %s only a limited member)", text,
			     port.pkey, device);
	else
		strings_addf(unmet, "%s (%s has no GID in this network namespace)", text, device);
}

char *unmet_needs(unsigned int needs, const char *device)
{
	__autofree_strings struct strings unmet = {};
	__autofree char *list = NULL, *obstacle = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(known_needs); i++) {
		if (!(needs & known_needs[i].need) || known_needs[i].is_met(device))
			continue;
		add_unmet(&unmet, i, device);
		if (known_needs[i].basic)
			break;
	}
	obstacle = !unmet.count && needs & NEED_DESTRUCTIVE ? reset_obstacle(device) : NULL;
	if (obstacle)
		strings_addf(&unmet, "an adapter that can be reset (%s)", obstacle);
	list = strings_join(&unmet, "; ");
	return unmet.count ? format("needs %s", list) : NULL;
}

char *unmet_properties(const char *properties)
{
	__autofree char *given = format(",%s,", getenv(SIM_PROPERTIES_ENV) ?: "");
	__autofree char *wanted = format(",%s,", properties ?: "");

	if (!properties || !has_sim() || strstr(given, wanted))
		return NULL;
	return format("needs a guest with --sim %s", properties);
}

char *unmet_processors(unsigned int count)
{
	if (sysconf(_SC_NPROCESSORS_ONLN) >= count)
		return NULL;
	return format("needs %u processors (--cpus %u)", count, count);
}

char *unmet_arguments(const char *arguments)
{
	__autofree char *line = arguments ? read_file("/proc/cmdline") : NULL;
	__autofree char *given = format(" %s ", line ?: ""),
			*wanted = format(" %s ", arguments ?: "");

	if (!arguments || strstr(given, wanted))
		return NULL;
	return format("needs a kernel that started with %s (--append)", arguments);
}

/* The kernel goes on listing such objects after it has freed their memory. */
char *unmet_guest(bool strands_objects)
{
	if (!strands_objects || is_disposable() || has_sim())
		return NULL;
	return copy_string(
		"needs a guest, since only a reboot clears what it leaves in the kernel");
}

/* What any use of a device needs. */
static bool goes_without_saying(size_t index)
{
	return known_needs[index].need == NEED_VERBS && !known_needs[index].basic;
}

void describe_needs(unsigned int needs, struct strings *texts)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_needs); i++)
		if (needs & known_needs[i].need && !goes_without_saying(i))
			strings_add(texts, known_needs[i].text);
}

void describe_effects(unsigned int needs, struct strings *texts)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_effects); i++)
		if (needs & known_effects[i].need)
			strings_add(texts, known_effects[i].text);
}
