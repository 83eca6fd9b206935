// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "inspect.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "unload.h"
#include "user/lib/fault/sim_control.h"
#include "user/lib/sys/kmemleak.h"
#include "user/lib/sys/memlock.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/deadline.h"
#include "user/lib/util/file.h"
#include "user/libtest/verbs/leaked_tasks.h"
#include "workload.h"

#define UNPIN_SECONDS 2
#define TASK_SECONDS 3

void list_resources(struct trial *t)
{
	static const char requests[] = "dev show\nlink show\nresource show\n"
				       "resource show ctx\nresource show pd\nresource show mr\n"
				       "resource show cq\nresource show qp\nresource show srq\n"
				       "resource show cm_id\nstatistic show\nstatistic qp show\n"
				       "statistic show mr\n";
	__autoclose int batch = memfd_create("requests", 0);
	__autofree char *path = format("/proc/self/fd/%d", batch);

	must_succeed(t, write_all(batch, requests, strlen(requests)), "writing rdma's requests");
	if (run_tool(t, "rdma", "-dd", "--force", "--batch", path) == PROGRAM_NOT_FOUND)
		skip(t, "needs rdma (iproute2)");
}

/* Of a table of thousands of files that are all alike, the first few will do. */
static bool is_worth_reading(const FTSENT *file)
{
	static const char *const dull[] = { "*/@(gids|pkeys|ndevs|types)/[1-9]+([0-9])",
					    "*/commands/!(CREATE_QP)", "*/power" };

	for (size_t i = 0; i < ARRAY_SIZE(dull); i++)
		if (!fnmatch(dull[i], file->fts_path, FNM_EXTMATCH) &&
		    !strstr(file->fts_path, "/CREATE_QP/"))
			return false;
	return true;
}

void read_adapter_files(struct trial *t)
{
	__autofree char *address = sim_pci_address();
	__autofree char *device = format("/sys/bus/pci/devices/%s/infiniband", address);
	char debugfs[] = "/sys/kernel/debug/mlx5", text[4096];
	FTS *walk = fts_open((char *[]){ device, debugfs, NULL },
			     FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
	FTSENT *file;

	must(t, walk, "fts_open");
	while ((file = fts_read(walk))) {
		__autoclose int fd = -1;

		if (!is_worth_reading(file))
			fts_set(walk, file, FTS_SKIP);
		else if (file->fts_info != FTS_D && file->fts_info != FTS_DP)
			fd = open(file->fts_path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
		/* Many refuse. What matters is that the kernel survives. */
		if (fd >= 0 && read(fd, text, sizeof(text)) < 0)
			continue;
	}
	fts_close(walk);
}

void scan_kernel_memory(struct trial *t)
{
	kmemleak_scan();
}

char *unbind_and_count(struct trial *t)
{
	__autofree_strings struct strings objects = {}, left = {};
	int err = unbind_mlx5_core();
	double deadline;
	long pinned, tasks;

	must_succeed(t, err == -ENODEV ? 0 : err, "unbinding mlx5_core");
	/* Dead firmware takes no command, and the next reset frees what it has. */
	if (sim_count("state", "dead") != 1)
		must_succeed(t, sim_request(&objects, "port 1 objects"),
			     "counting the adapter's objects");
	for_each_string(line, &objects) {
		char *count = line;
		const char *kind = strsep(&count, " ");

		if (count && strcmp(count, "0") != 0)
			strings_addf(&left, "%s %s", count, kind);
	}
	deadline = trial_deadline(t, UNPIN_SECONDS);
	while ((pinned = count_pinned_pages()) > 0 && retry_until(deadline))
		continue;
	if (pinned > 0)
		strings_addf(&left, "%ld pins", pinned);
	tasks = take_leaked_tasks(t, TASK_SECONDS);
	if (tasks)
		strings_addf(&left, "%ld tasks", tasks);
	return strings_join(&left, ", ");
}

char *take_stale_commands(struct trial *t)
{
	__autofree_strings struct strings lines = {};

	must_succeed(t, sim_request(&lines, "stale"), "asking the adapter for stale commands");
	return strings_join(&lines, ", ");
}
