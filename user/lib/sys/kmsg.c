// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/lib/sys/kmsg.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "user/lib/util/strings.h"

#define NEWLINE "\\x0a"

int kmsg_open(void)
{
	int fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0)
		return -errno;
	lseek(fd, 0, SEEK_END);
	return fd;
}

bool kmsg_read(int fd, char line[KMSG_LINE_SIZE])
{
	unsigned long long microseconds = 0;
	char record[KMSG_LINE_SIZE];
	const char *text, *end;
	ssize_t length = read(fd, record, sizeof(record) - 1);

	if (length < 0 && errno == EPIPE) {
		snprintf(line, KMSG_LINE_SIZE,
			 "(mlx5repro: the log overflowed here, and lines were lost)");
		return true;
	}
	if (length <= 0)
		return false;

	/* "LEVEL,SEQUENCE,TIME,FLAGS;TEXT\n", and then lines of properties. */
	record[length] = '\0';
	sscanf(record, "%*u,%*u,%llu", &microseconds);
	text = strchr(record, ';');
	text = text ? text + 1 : record;
	/* Lockdep sets its paragraphs apart with newlines, which come escaped. */
	while (after_prefix(text, NEWLINE))
		text += strlen(NEWLINE);
	end = strchrnul(text, '\n');
	while (end - text >= (long)strlen(NEWLINE) && after_prefix(end - strlen(NEWLINE), NEWLINE))
		end -= strlen(NEWLINE);
	snprintf(line, KMSG_LINE_SIZE, "[%5llu.%06llu] %.*s", microseconds / 1000000,
		 microseconds % 1000000, (int)(end - text), text);
	return true;
}

const char *kernel_message(const char *line)
{
	const char *stamp_end = *line == '[' ? strstr(line, "] ") : NULL;

	return stamp_end ? stamp_end + 2 : line;
}
