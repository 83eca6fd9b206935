/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* kernel_log.h for an export. */

#define RECOVERY_ENDED "health recovery [sf][ua]" /* succeeded, or failed */

#include <fcntl.h>
#define watch_kernel_log(t) ({ int log_ = open("/dev/kmsg", O_RDONLY | O_NONBLOCK); \
	must(t, log_ >= 0 && !lseek(log_, 0, SEEK_END), "/dev/kmsg"); log_; })

#include <fnmatch.h>
#define kernel_line_matches(t, line, pattern) (!fnmatch(format("*%s*", pattern), line, 0))

static const char *await_kernel_line(struct trial *t, int log, const char *pattern, double seconds)
{
	static char line[8192];

	for (int tries = 0; tries <= seconds * 100; tries++, usleep(10000))
		while (read(log, memset(line, 0, sizeof(line)), sizeof(line) - 1) > 0)
			if (kernel_line_matches(t, line, pattern))
				return fputs(strchr(line, ';') + 1, stderr), line;
	return NULL;
}

#define await_log_quota(t) sleep(6 /* longer than the kernel's rate limit lasts */)
