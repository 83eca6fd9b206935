// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/diagnose/causes.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>

#include "user/lib/util/strings.h"

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

const struct cause causes[CAUSE_COUNT] = {
	[CAUSE_MEMLOCK_LIMIT] = {
		.name = "memlock-limit",
		.summary = "Pinned memory has reached the process's RLIMIT_MEMLOCK",
		.check = "Run 'mlx5repro doctor' inside the job, started as the job is (srun, "
			 "mpirun, the container), or compare 'Max locked memory' in /proc/PID/limits "
			 "with VmPin in /proc/PID/status. A login shell's 'ulimit -l' may differ.",
		.remedy = "Raise the limit where the job inherits it: '* - memlock unlimited' in "
			  "/etc/security/limits.d, LimitMEMLOCK=infinity in the systemd unit (slurmd's "
			  "too), or 'docker run --ulimit memlock=-1'. Then start the session anew.",
		.scenarios = LIST("memlock.create_cq", "memlock.reg_mr", "memlock.create_qp"),
		.related = LIST("memlock.*", "*.memlock_*"),
	},
	[CAUSE_DEVICE_LIMIT] = {
		.name = "device-limit",
		.summary = "The adapter has no more QPs, CQs, memory keys or UARs to give",
		.check = "While it fails, compare 'rdma resource show' with the maxima of "
			 "'ibv_devinfo -v'. Root fails too. dmesg may say 'limits exceeded(0x8)', "
			 "but is silent for a DEVX context.",
		.remedy = "Stop the processes that hold the objects ('rdma resource show qp' names "
			  "them), or use fewer: fewer ranks or contexts on each adapter, or DC or UD "
			  "in place of RC. Raising memlock does not help.",
		.scenarios = LIST("firmware.create_qp_limit", "firmware.create_mkey_limit",
				  "firmware.alloc_uar_limit"),
		.related = LIST("firmware.*_limit", "firmware.*_limit_silent", "firmware.mpi_init",
				"unwind.drop_rule",
				"*_uars", "limits.nvme_mr_pool"),
	},
	[CAUSE_CGROUP_LIMIT] = {
		.name = "cgroup-limit",
		.summary = "The job's cgroup allows no more RDMA objects or memory",
		.check = "In the job's cgroup (/proc/PID/cgroup) and those above it, compare "
			 "rdma.current with rdma.max, and memory.current with memory.max.",
		.remedy = "Raise hca_handle and hca_object in that rdma.max, or the memory limit, "
			  "through whatever manages the cgroup: the scheduler or the container runtime.",
		.scenarios = LIST("memlock.rdma_cgroup", "limits.memory_cgroup"),
		.related = LIST("*cgroup*"),
	},
	[CAUSE_HOST_MEMORY] = {
		.name = "host-memory",
		.summary = "The host has too little free memory for the driver, the firmware or the job",
		.check = "Look in dmesg for 'page allocation failure' or the OOM killer at that "
			 "time, and at MemAvailable in /proc/meminfo.",
		.remedy = "Free memory, or register less: pinned pages cannot be reclaimed or "
			  "swapped. If only large allocations fail, raise vm.min_free_kbytes.",
		.scenarios = LIST("firmware.page_grant_refused"),
		.related = LIST("inject.libibverbs", "inject.librdmacm", "inject.libfabric",
				"inject.ucx"),
	},
	[CAUSE_FIRMWARE_STATE] = {
		.name = "firmware-state",
		.summary = "The adapter's firmware is stuck, in error or being reset",
		.check = "Run 'devlink health show', and look in dmesg for mlx5_core commands that "
			 "time out or end in 'bad system state'. Root and a fresh process fail too.",
		.remedy = "Drain the node, then reset the adapter ('devlink dev reload', mlxfwreset) "
			  "or reboot; contexts that were open stay dead. If it returns, update the "
			  "firmware and give the vendor the syndrome.",
		.scenarios = LIST("firmware.reclaim_pages", "firmware.command_timeout",
				  "firmware.health_recovery"),
		.related = LIST("firmware.destroy_*_refused", "firmware.device_removed",
				"firmware.teardown_refused", "firmware.unbind_after_timeout",
				"firmware.late_reply", "unwind.capabilities"),
	},
	[CAUSE_FORK_INHERITED] = {
		.name = "fork-inherited",
		.summary = "A forked child uses its parent's RDMA objects, or pages that it did not inherit",
		.check = "See whether the child's fault address lies in a range whose VmFlags have "
			 "'dc' in the parent's /proc/PID/smaps.",
		.remedy = "Start children with exec or spawn (Python: the 'spawn' start method), or "
			  "fork before the device is opened. With Linux 5.13 and rdma-core 51 or "
			  "later, no page is withheld from a child.",
		.scenarios = LIST("fork.child_create_srq", "fork.dontfork_neighbour"),
		.related = LIST("fork.child_*", "fork.dontfork_*", "fork.exec_arguments",
				"fork.on_demand_paging", "mrcache.ucx_fork"),
	},
	[CAUSE_FORK_COW] = {
		.name = "fork-cow",
		.summary = "After a fork, copy-on-write can part a process from its registered pages",
		.check = "Run 'rdma system': 'copy-on-fork on' rules it out. Otherwise, see whether "
			 "RDMAV_FORK_SAFE=1 cures the job.",
		.remedy = "Use Linux 5.12 or later, or set RDMAV_FORK_SAFE=1, with "
			  "RDMAV_HUGEPAGES_SAFE=1 if huge pages are registered.",
		.scenarios = LIST("fork.cow_lost_write"),
		.related = LIST("*lost_write*", "fork.mpi_ping_pong", "upstream.fabric_fork_abort"),
	},
	[CAUSE_FORK_TRACKING] = {
		.name = "fork-tracking",
		.summary = "libibverbs' fork protection itself fails",
		.check = "Run the job once without it: unset RDMAV_FORK_SAFE and IBV_FORK_SAFE, and "
			 "set UCX_IB_FORK_INIT=n.",
		.remedy = "Leave it off where 'rdma system' says 'copy-on-fork on'. Elsewhere, call "
			  "ibv_fork_init before any registration, set RDMAV_HUGEPAGES_SAFE=1 for huge "
			  "pages, and raise vm.max_map_count.",
		.scenarios = LIST("fork.late_fork_init", "fork.huge_pages", "fork.max_map_count"),
		.related = LIST(NULL),
	},
	[CAUSE_MR_CACHE] = {
		.name = "mr-cache",
		.summary = "A library's registration cache, or its memory monitor, misbehaves",
		.check = "Run the job once without the cache: FI_MR_CACHE_MAX_COUNT=0 for libfabric, "
			 "UCX_RCACHE_ENABLE=n (UCX_IB_REG_METHODS=direct in older releases) for UCX.",
		.remedy = "Complete every operation and close every registration before its domain. "
			  "Bound the cache (FI_MR_CACHE_MAX_SIZE, UCX_RCACHE_MAX_SIZE), try another "
			  "FI_MR_CACHE_MONITOR, or update the library.",
		.scenarios = LIST("mrcache.close_domain", "mrcache.growth", "mrcache.stale_entry"),
		.related = LIST("mrcache.*", "mkeycache.*", "mrcache.ucx_fork", "peer.stale_key", "*rcache*", "upstream.fabric_fork_deadlock"),
	},
	[CAUSE_TEARDOWN_BUSY] = {
		.name = "teardown-busy",
		.summary = "An object is destroyed while something still uses it",
		.check = "Stop at the failing call, and see what 'rdma resource show qp' (then mr, "
			 "cq, srq) still lists for the process.",
		.remedy = "Destroy QPs, then SRQs, CQs, address handles and registrations, then the "
			  "PD, and acknowledge every event first. If an earlier error cut the clean-up "
			  "short, mend that one.",
		.scenarios = LIST("teardown.pd_busy", "teardown.unacknowledged_event"),
		.related = LIST("teardown.*", "peer.killed"),
	},
	[CAUSE_API_MISUSE] = {
		.name = "api-misuse",
		.summary = "The program breaks a rule of the interface that it calls",
		.check = "Compare the call's arguments with what the provider demands: the maxima "
			 "of 'ibv_devinfo -v' or, with libfabric, the mode bits of 'fi_info -v'.",
		.remedy = "Mend the caller: keep sizes within the device's maxima, register only mapped "
			  "memory, and give each call the arguments that its manual page demands.",
		.scenarios = LIST("endpoint.recv_null_context"),
		.related = LIST("endpoint.*", "limits.queue_too_large"),
	},
	[CAUSE_LIBRARY_BUG] = {
		.name = "library-bug",
		.summary = "A library or driver has a defect, often on the path that handles another failure",
		.check = "Run the job with the newest release of the library in the backtrace. "
			 "'mlx5repro sweep -- COMMAND' finds the failed call that sets it off.",
		.remedy = "Update the library; 'mlx5repro explain SCENARIO' names the fix of a known "
			  "defect. Curing the failure that came first avoids it too.",
		.scenarios = LIST("firmware.ucx_umem_crash", "inject.ucx_ud_crash",
				  "inject.libfabric_getinfo_crash"),
		.related = LIST("upstream.*", "unwind.*", "checked.*", "inject.*_crash",
				"inject.*_hang", "inject.*_leak", "inject.port_mtu",
				"firmware.abandoned_object_freed", "firmware.debugfs_empty_reply",
				"firmware.destroy_cq_loses_events", "firmware.drain_broken_cq",
				"firmware.wrapped_iova_warning", "firmware.removed_cgroup",
				"firmware.raw_qp_query_warning"),
	},
	[CAUSE_DESCRIPTOR_LIMIT] = {
		.name = "descriptor-limit",
		.summary = "The process, or the system, has no file descriptors left",
		.check = "Compare the number of entries in /proc/PID/fd with 'Max open files' in "
			 "/proc/PID/limits. Each device context, completion channel and event "
			 "channel takes one or two.",
		.remedy = "Raise the limit where the job inherits it ('ulimit -n', LimitNOFILE= in "
			  "the systemd unit, 'docker run --ulimit nofile='), or share one completion "
			  "channel among the CQs. If the count only grows, look for a leak.",
		.scenarios = LIST("limits.comp_channel"),
		.related = LIST(NULL),
	},
	[CAUSE_QUEUE_OVERFLOW] = {
		.name = "queue-overflow",
		.summary = "A completion queue has overrun, or a work queue is full",
		.check = "Add up the depths of all queues that report to the CQ, and compare the sum "
			 "with its cqe in 'rdma resource show cq'. An overrun raises "
			 "IBV_EVENT_CQ_ERR; a full send queue makes ibv_post_send return ENOMEM.",
		.remedy = "Give the CQ an entry for every request that can be outstanding on its QPs. "
			  "Keep at most max_send_wr requests posted, signal at least one in every "
			  "max_send_wr, and poll before posting more.",
		.scenarios = LIST("limits.cq_overrun", "limits.send_queue_full", "limits.unsignalled_sends"),
		.related = LIST(NULL),
	},
	[CAUSE_INTERRUPT_LIMIT] = {
		.name = "interrupt-limit",
		.summary = "The adapter or the host has no more event queues or MSI-X vectors to give",
		.check = "Compare the entries of /sys/class/infiniband/DEVICE/device/msi_irqs with the "
			 "MSI-X count of 'lspci -vv', and look in dmesg for CREATE_EQ or a failed "
			 "request for an IRQ.",
		.remedy = "Use fewer completion vectors, channels ('ethtool -L'), VFs or sub-functions, "
			  "or give the function more vectors: NUM_PF_MSIX and NUM_VF_MSIX in "
			  "mlxconfig, or a VF's sriov_vf_msix_count.",
		.scenarios = LIST("limits.event_queues", "firmware.vf_vectors", "limits.comp_vector"),
		.related = LIST(NULL),
	},
	[CAUSE_GPU_MEMORY] = {
		.name = "gpu-memory",
		.summary = "The adapter cannot be given access to GPU memory",
		.check = "See whether 'lsmod' shows nvidia_peermem, or the GPU's driver offers "
			 "dma-buf, and whether 'nvidia-smi -q -d MEMORY' shows free BAR1 space. The "
			 "same job should work with its buffers in host memory.",
		.remedy = "Load the peer-memory module that fits the running RDMA driver, or register "
			  "through dma-buf (Linux 5.12 and the open GPU driver). If BAR1 is full, "
			  "enlarge it or register less. Managed memory cannot be pinned.",
		.scenarios = LIST("limits.gpu_pointer"),
		.related = LIST(NULL),
	},
	[CAUSE_UNPINNABLE_MEMORY] = {
		.name = "unpinnable-memory",
		.summary = "The buffer is of a kind that the kernel will not pin for long",
		.check = "Find the buffer in /proc/PID/smaps. A file on a mount with the 'dax' option, "
			 "a device's mapping (VmFlags 'io' or 'pf') and, from Linux 6.5, a shared "
			 "writable mapping of an ordinary file cannot be pinned.",
		.remedy = "Register it with IBV_ACCESS_ON_DEMAND, if 'ibv_devinfo -v' shows on-demand "
			  "paging. Otherwise use device DAX (/dev/daxN.M), tmpfs, hugetlbfs or "
			  "anonymous memory.",
		.scenarios = LIST("limits.file_on_fsdax", "limits.file_mapping"),
		.related = LIST(NULL),
	},
};

int cause_find(struct nearest *nearest)
{
	for (int cause = 0; cause < CAUSE_COUNT; cause++) {
		if (!strcmp(causes[cause].name, nearest->wanted))
			return cause;
		nearest_offer(nearest, causes[cause].name);
	}
	return -ENOENT;
}

const char *reproducing_options(const char *scenario)
{
	static const struct {
		const char *pattern, *options;
	} exceptions[] = {
		{ "checked.@(fork_then_removal|key_cache)", "--target sim --kernel 6.12-debug" },
		{ "checked.*", "--target sim --kernel 7.3-debug" },
		{ "endpoint.recv_null_context", "--target rxe --stack PREFIX-OF-LIBFABRIC-1.6" },
		{ "firmware.ucx_umem_crash", "--target sim --stack PREFIX-OF-UCX-1.8" },
		{ "fork.@(cow_lost_write|mpi_ping_pong)", "--target rxe --kernel 5.10" },
		{ "mkeycache.on_demand", "--target sim --kernel 7.3" },
		{ "mkeycache.refill_refused", "--target sim --kernel 6.1" },
		{ "mrcache.*", "--target rxe" },
		{ "peer.fork_lost_write", "--target rxe --nodes 2 --kernel 5.10" },
		{ "peer.*", "--target rxe --nodes 2" },
		{ "teardown.mapped_queue", "--target rxe" },
		{ "upstream.fabric_@(dgram_close|fork_abort|open_fails)",
		  "--target rxe --stack bullseye" },
		{ "upstream.rxe_srq_resize", "--target rxe --kernel 5.10" },
		{ "upstream.rxe_*", "--target rxe" },
		{ "upstream.ucx_rcache_growth", "--target rxe --stack trixie" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(exceptions); i++)
		if (!fnmatch(exceptions[i].pattern, scenario, FNM_EXTMATCH))
			return exceptions[i].options;
	return "--target sim";
}
