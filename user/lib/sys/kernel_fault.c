// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/lib/sys/kernel_fault.h"

#include <fnmatch.h>
#include <string.h>

#include "user/lib/sys/kmsg.h"
#include "user/lib/util/compiler.h"
#include "user/lib/util/file.h"
#include "user/lib/util/strings.h"

/* Not every kind of report has a last line. */
#define MAX_REPORT_LINES 150

/* Anchored, since drivers say "WARNING" and "BUG" about lesser things. */
static const char *const faults[] = {
	"WARNING: CPU: *",
	/* From Linux 6.19, the place comes first. */
	"WARNING: * CPU#*",
	"WARNING: possible *",
	"WARNING: suspicious RCU usage*",
	"WARNING: inconsistent lock state*",
	"WARNING: bad unlock balance*",
	"WARNING: held lock freed*",
	"WARNING: lock held when returning*",
	"WARNING: * still has locks held!",
	"WARNING: *-safe -> *-unsafe lock order detected",
	"WARNING: bad contention detected!",
	"WARNING: Nested lock was not taken",
	"\\[ BUG: Invalid wait context ]",
	"kmemleak: unreferenced object *",
	"BUG: *",
	"BUG * (*): *",
	"kernel BUG at *",
	"Oops*",
	"Internal error: *",
	"Unable to handle kernel *",
	"general protection fault*",
	"invalid opcode: *",
	"divide error: *",
	"Kernel panic - *",
	"UBSAN: *",
	"watchdog: *lockup*",
	"*watchdog: *hard LOCKUP*",
	"INFO: task * blocked for more than *",
	"*INFO: rcu_* stall*",
};

unsigned long kernel_taint(void)
{
	return read_number("/proc/sys/kernel/tainted");
}

bool is_kernel_fault(const char *line)
{
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		if (!fnmatch(faults[i], kernel_message(line), 0))
			return true;
	return false;
}

bool follow_fault(struct fault_follower *follower, const char *line)
{
	if (follower->closed || follower->lines == MAX_REPORT_LINES)
		follower->lines = 0;
	/* One report has several such lines before its trace, and another may follow the trace. */
	if (is_kernel_fault(line) && (!follower->lines || follower->has_trace)) {
		*follower = (struct fault_follower){ .reports = follower->reports + 1 };
	} else if (!follower->lines) {
		return false;
	}
	follower->lines++;
	follower->has_trace |= contains_pattern(line, "Call [Tt]race:");
	follower->closed = contains_pattern(line, "---\\[ end ");
	return true;
}
