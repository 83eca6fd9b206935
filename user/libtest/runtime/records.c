// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/libtest/runtime/records.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>

#include "user/lib/proto/record.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/deadline.h"
#include "user/lib/util/number.h"
#include "user/lib/util/printable.h"

#define DELIVERY_SECONDS 2

static int record_fd = -1;

void open_records(void)
{
	unsigned int fd;

	if (!parse_count(getenv(RECORD_FD_ENV) ?: "", INT_MAX, &fd) &&
	    !fcntl(fd, F_SETFD, FD_CLOEXEC))
		record_fd = fd;
	unsetenv(RECORD_FD_ENV);
}

void record(const char *key, const char *fmt, ...)
{
	__autofree char *text = NULL;
	va_list args;

	va_start(args, fmt);
	text = vformat_printable(fmt, args);
	va_end(args);

	printf("# %s: %s\n", key, text);
	fflush(stdout);
	if (record_fd >= 0)
		dprintf(record_fd, "%s %s\n", key, text);
}

/* The kernel may panic at the next system call, and take the pipe with it. */
void record_armed(const char *fault)
{
	__autofree char *text = printable(fault, strlen(fault));
	double deadline = now() + DELIVERY_SECONDS;
	int unread;

	if (record_fd < 0)
		return;
	dprintf(record_fd, "armed %s\n", text);
	while (!ioctl(record_fd, FIONREAD, &unread) && unread && retry_until(deadline))
		continue;
}
