// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The kernel's own fault injection, as Documentation/fault-injection has it. */
#include "user/libtest/verbs/allocation_faults.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>

#include "user/lib/sys/module_symbols.h"
#include "user/lib/sys/process.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/file.h"
#include "user/libtest/runtime/state.h"
#include "workload.h"

#define OWN_COUNTDOWN "/proc/thread-self/fail-nth"
#define DEBUGFS "/sys/kernel/debug"
/* Enough to outlast an allocator's own retries, and few enough for a caller that never gives up. */
#define MAX_FAILURES 8

enum fault_class {
	SLAB,
	PAGES,
	COPIES,
	CLASS_COUNT
};

static const char *const class_names[CLASS_COUNT] = { "failslab", "fail_page_alloc",
						      "fail_usercopy" };

/* What is armed is either this thread's countdown, or a fault for every task. */
static bool is_armed, counts_down;
/* Its index among the trial's requests, unless it was there before. */
static int new_label;

bool can_fail_allocations(void)
{
	return path_exists(OWN_COUNTDOWN) && path_exists(DEBUGFS "/failslab");
}

static void set(enum fault_class class, const char *name, uint64_t value)
{
	__autofree char *path = format(DEBUGFS "/%s/%s", class_names[class], name);
	__autofree char *text = format("%" PRIu64, value);

	write_file(path, text);
}

/* Only what has one of these addresses on its stack counts. */
static void require(enum fault_class class, uint64_t start, uint64_t end)
{
	set(class, "require-start", start);
	set(class, "require-end", end);
}

static void configure_kernel(struct trial *t)
{
	__autofree char *spares_sleepers = read_file(DEBUGFS "/failslab/ignore-gfp-wait");

	if (!can_fail_allocations())
		skip(t, "needs a kernel with CONFIG_FAILSLAB");
	if (!spares_sleepers || *spares_sleepers == 'N')
		return;
	for (enum fault_class each = 0; each < CLASS_COUNT; each++)
		set(each, "stacktrace-depth", FAULT_STACK_DEPTH);
	set(PAGES, "ignore-gfp-wait", 0);
	set(PAGES, "ignore-gfp-highmem", 0);
	set(PAGES, "min-order", 0);
	must_succeed(t, write_file(DEBUGFS "/failslab/ignore-gfp-wait", "N"), "setting failslab");
}

static void set_countdown(struct trial *t, unsigned int count)
{
	__autofree char *text = format("%u", count);

	must_succeed(t, write_file(OWN_COUNTDOWN, text), OWN_COUNTDOWN);
}

/* It is listed at once, since the kernel may die of it. */
static __printf(2, 3) void label_fault(struct trial *t, const char *fmt, ...)
{
	unsigned int before = t->request_count;
	__autofree char *text = NULL;
	va_list args;

	va_start(args, fmt);
	text = vformat(fmt, args);
	va_end(args);
	label_injection(t, text);
	is_armed = true;
	new_label = t->request_count > before ? (int)before : -1;
}

static void take_label_back(struct trial *t)
{
	if (new_label < 0)
		return;
	t->request_count--;
	memmove(t->requests[new_label], t->requests[new_label + 1],
		(t->request_count - new_label) * sizeof(*t->requests));
}

static void count_down(struct trial *t, unsigned int nth)
{
	counts_down = true;
	set_countdown(t, nth);
}

/* What the C library has the kernel do for files and memory is not the point. */
static void count_only_modules(enum fault_class class)
{
	if (path_exists("/sys/module/mlx5_core/initstate"))
		require(class, MODULES_START, MODULES_END);
	else
		require(class, 0, UINT64_MAX);
}

void fail_allocation(struct trial *t, unsigned int nth)
{
	configure_kernel(t);
	for (enum fault_class each = 0; each < CLASS_COUNT; each++)
		count_only_modules(each);
	label_fault(t, "fail-nth=%u", nth);
	count_down(t, nth);
}

void fail_copy(struct trial *t, unsigned int nth)
{
	configure_kernel(t);
	require(SLAB, 1, 1);
	require(PAGES, 1, 1);
	count_only_modules(COPIES);
	label_fault(t, "fail_usercopy, fail-nth=%u", nth);
	count_down(t, nth);
}

void fail_allocations_in(struct trial *t, const char *place, unsigned int nth)
{
	struct module_symbols symbols;
	uint64_t start, end;
	bool is_known;

	configure_kernel(t);
	must_succeed(t, module_symbols_load(&symbols), "reading the modules' symbols");
	is_known = find_place(&symbols, place, &start, &end);
	module_symbols_free(&symbols);
	if (!is_known)
		skip(t, "needs %s in a module of this kernel", place);
	require(SLAB, start, end);
	require(PAGES, start, end);
	require(COPIES, 1, 1);
	if (nth) {
		label_fault(t, "allocation %u in %s", nth, place);
		return count_down(t, nth);
	}
	label_fault(t, "allocations in %s", place);
	counts_down = false;
	for (enum fault_class each = SLAB; each <= PAGES; each++) {
		set(each, "times", MAX_FAILURES);
		set(each, "probability", 100);
	}
}

bool stop_failing_for_all(void)
{
	bool has_failed = false;

	for (enum fault_class each = SLAB; each <= PAGES; each++) {
		__autofree char *chance = format(DEBUGFS "/%s/probability", class_names[each]);
		__autofree char *times = format(DEBUGFS "/%s/times", class_names[each]);

		if (!read_number(chance))
			continue;
		set(each, "probability", 0);
		has_failed |= read_number(times) < MAX_FAILURES;
	}
	return has_failed;
}

unsigned int end_allocation_fault(struct trial *t)
{
	int error = errno;
	unsigned int left;

	if (!is_armed)
		return 0;
	if (counts_down) {
		left = read_number(OWN_COUNTDOWN);
		set_countdown(t, 0);
	} else {
		left = !stop_failing_for_all();
	}
	if (left)
		take_label_back(t);
	is_armed = false;
	errno = error;
	return left;
}

int run_program(struct trial *t, const char *const *argv)
{
	unsigned int left = is_armed && counts_down ? read_number(OWN_COUNTDOWN) : 0;
	__autofree char *its_countdown = NULL;
	siginfo_t info;
	pid_t pid;

	if (left)
		set_countdown(t, 0);
	pid = fork();
	must(t, pid >= 0, "fork");
	if (!pid) {
		dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
		if (left)
			set_countdown(t, left);
		execvp(argv[0], (char *const *)argv);
		_exit(PROGRAM_NOT_FOUND);
	}
	TEMP_FAILURE_RETRY(waitid(P_PID, pid, &info, WEXITED | WNOWAIT));
	its_countdown = format("/proc/%d/fail-nth", pid);
	if (left)
		set_countdown(t, read_number(its_countdown));
	return process_wait(pid);
}
