/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* workload.h and inspect.h for an export. The commands are those that an administrator would type. */

#define prepare_adapter(t) (find_device(t) ? (void)0 : power_cycle_adapter(NULL))

/* The workload has a process of its own, and the faults end with it. */
static void run_workload(struct trial *t, void (*body)(struct trial *t), int seconds)
{
	int status, pid = fork();

	if (!pid)
		body(t), _exit(0);
	for (double end = now() + seconds; !waitpid(pid, &status, WNOHANG);)
		if (!retry_until(end))
			restore_adapter(NULL), kill(pid, SIGKILL), sleep(1);
	restore_adapter(NULL);
}

#include <stdio.h>
static char *output_of(const char *command)
{
	FILE *output = popen(command, "r");
	char *text = calloc(1, 4096);

	return (void)!fread(text, 1, 4095, output), pclose(output), text;
}

/* A fault of these kinds counts only what has an address from @start to before @end on its stack. */
static void require_on_stack(struct trial *t, const char *kinds, unsigned long start, unsigned long end)
{
	must(t, !shell("cd /sys/kernel/debug && echo N | tee fail*/ignore-gfp-* >/dev/null &&"
		       " echo 0 >fail_page_alloc/min-order && echo 32 | tee fail*/stacktrace-depth >/dev/null &&"
		       " echo 1 | tee fail*/require-* >/dev/null && for d in %s; do"
		       " echo %lu >$d/require-start; echo %lu >$d/require-end; done", kinds, start, end), "failslab");
}

#define fail_nth(nth) write_file("/proc/thread-self/fail-nth", format("%d", nth))
#define fail_in_modules(t, kinds, nth) (require_on_stack(t, kinds, 0xffffffffa0000000, 0xffffffffff000000), fail_nth(nth))
#define fail_allocation(t, nth) fail_in_modules(t, "fail*", nth)
#define fail_copy(t, nth) fail_in_modules(t, "fail_usercopy", nth)
#define fail_for_all(times) (write_file("/sys/kernel/debug/failslab/times", #times), \
	write_file("/sys/kernel/debug/fail_page_alloc/times", #times))

/* @place is a function, or a call in one as a stack trace gives it. The next symbol ends it. */
static void fail_allocations_in(struct trial *t, const char *place, int nth)
{
	static const char *looked_up, *lines;
	int length = strcspn(place, "+");
	unsigned long start;
	char *end;

	if (!looked_up || strcmp(place, looked_up))
		lines = output_of(format("grep ']$' /proc/kallsyms | sort | grep -A1 ' %.*s\t' | cut -c-16", length, place));
	looked_up = strdup(place);
	start = strtoul(lines, &end, 16) + strtoul(place + length, NULL, 16);
	must(t, *lines, place);
	require_on_stack(t, "failslab fail_page_alloc", start, place[length] ? start + 1 : strtoul(end, NULL, 16));
	if (nth)
		fail_nth(nth);
	else
		fail_for_all(8), (void)!system("echo 100 | tee /sys/kernel/debug/fail[s_][lp]*/probability >/dev/null");
}

#define end_allocation_fault(t) ({ int left_ = atoi(read_file("/proc/thread-self/fail-nth") ?: "0"); \
	fail_nth(0), fail_for_all(0); left_; })
#define take_step(t, step) ({ int failed_ = step(t); end_allocation_fault(t); must(t, !failed_ || !step(t), #step); })

static int run_program(struct trial *t, const char *const *argv)
{
	char *nth = read_file("/proc/thread-self/fail-nth");
	int status, pid = fork();

	if (!pid)
		fail_nth(atoi(nth ?: "0")), execvp(*argv, (char **)argv), _exit(127);
	return waitpid(pid, &status, 0) < 0 || status;
}

#define at_fault(t, spec, command) (inject_fault(t, spec), \
	(void)!shell("(until simctl faults | grep -qv ' 0$'; do :; done; %s) &", command))
#define kill_at_fault(t, spec) at_fault(t, spec, format("kill -9 %d; simctl complete", getpid()))
#define kill_firmware_at_fault(t, spec) at_fault(t, spec, "simctl health fatal")
#define remove_adapter(t) unbind_mlx5_core()

#include <arpa/inet.h>
#include <glob.h>
static const char *bring_up_interface(struct trial *t, struct sockaddr_in *address)
{
	glob_t all;
	char *name = (glob("/sys/bus/pci/devices/" ADAPTER "/net/*", GLOB_NOCHECK, NULL, &all), basename(*all.gl_pathv));

	must(t, !shell("ip address replace 192.0.2.1/24 dev %1$s && ip link set %1$s up && sleep 1", name), name);
	if (address)
		*address = (struct sockaddr_in){ .sin_family = AF_INET, .sin_addr = { inet_addr("192.0.2.1") } };
	return name;
}

#define list_resources(t) (void)!system("for kind in ctx pd mr cq qp srq cm_id; do rdma -dd resource show $kind;" \
	"done >/dev/null; (rdma statistic show; rdma statistic qp show; rdma statistic show mr) >/dev/null")
#define read_adapter_files(t) (void)!system("find /sys/bus/pci/devices/" ADAPTER "/infiniband" \
	" /sys/kernel/debug/mlx5 -type f -exec cat {} + >/dev/null 2>&1")
#define scan_kernel_memory(t) (void)!system("echo Y >/sys/module/kmemleak/parameters/verbose;" \
	"cd /sys/kernel/debug; echo scan >kmemleak; sleep 5; echo scan >kmemleak")

/* The kernel has a task_struct for each thread, and an idle task for each processor but the first. */
#define unbind_and_count(t) (unbind_mlx5_core(), output_of("simctl objects | grep -v ' 0$'; cpus=$(nproc); sleep 1;" \
	"cd /sys/kernel/slab/task_struct; echo 1 >shrink; read -r all _ <objects; IFS='/ ' read -r _ _ _ _ threads _ </proc/loadavg;" \
	"[ $all -lt $((threads + cpus)) ] || echo tasks $((all - threads - cpus + 1));" \
	"awk '/nr_foll_pin/ { n = $2 - n } END { if (n) print \"pins\", -n }' /proc/vmstat"))
#define take_stale_commands(t) output_of("simctl stale")
