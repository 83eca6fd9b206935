// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/lib/util/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "user/lib/util/alloc.h"
#include "user/lib/util/deadline.h"

static char *read_text(FILE *file)
{
	char *text = NULL;
	size_t size = 0;
	ssize_t length = getdelim(&text, &size, '\0', file);

	if (length < 0) {
		free(text);
		return ferror(file) ? NULL : copy_string("");
	}
	if (text[length - 1] == '\n')
		text[length - 1] = '\0';
	return text;
}

char *read_file(const char *path_fmt, ...)
{
	__autofree char *path = NULL;
	va_list args;
	FILE *file;
	char *text;

	va_start(args, path_fmt);
	path = vformat(path_fmt, args);
	va_end(args);

	file = fopen(path, "re");
	if (!file)
		return NULL;
	text = read_text(file);
	fclose(file);
	return text;
}

unsigned long read_number(const char *path)
{
	__autofree char *text = read_file("%s", path);

	return text ? strtoul(text, NULL, 10) : 0;
}

int write_all(int fd, const void *bytes, size_t length)
{
	for (size_t done = 0; done < length;) {
		ssize_t written = write(fd, (const char *)bytes + done, length - done);

		if (written >= 0)
			done += written;
		else if (errno != EINTR)
			return -errno;
	}
	return 0;
}

int write_file(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), err;

	if (fd < 0)
		return -errno;
	err = write_all(fd, text, strlen(text));
	/* NFS reports a full disk only here. */
	return close(fd) ? -errno : err;
}

/* @old is the file that it will replace, or NULL. */
static int write_draft(int fd, const char *text, const struct stat *old)
{
	/* Not every filesystem has permissions to keep. */
	if (old)
		fchmod(fd, old->st_mode & ACCESSPERMS);
	return write_all(fd, text, strlen(text)) || fsync(fd) ? -errno : 0;
}

int replace_file(const char *path, const char *text)
{
	__autofree char *real = realpath(path, NULL), *draft = NULL;
	const char *target = real ?: path;
	struct stat old;
	bool exists = !stat(path, &old);
	__autoclose int fd = -1;
	int err;

	if (exists && !S_ISREG(old.st_mode))
		return write_file(path, text);
	/* Nodes that share a folder may have the same process id. */
	draft = format("%.*s.draft.%d.%.0f", (int)(basename(target) - target), target, getpid(),
		       now() * 1e9);
	fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (fd < 0)
		return -errno;
	err = write_draft(fd, text, exists ? &old : NULL);
	if (!err && rename(draft, target))
		err = -errno;
	if (err) {
		unlink(draft);
		errno = -err;
	}
	return err;
}

bool path_exists(const char *path_fmt, ...)
{
	__autofree char *path = NULL;
	va_list args;

	va_start(args, path_fmt);
	path = vformat(path_fmt, args);
	va_end(args);
	return !access(path, F_OK);
}

int list_folder(const char *path, struct strings *names)
{
	struct dirent **entries;
	int count = scandir(path, &entries, NULL, versionsort);

	if (count < 0)
		return -errno;
	for (int i = 0; i < count; i++) {
		if (entries[i]->d_name[0] != '.')
			strings_add(names, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return 0;
}

int make_folders(const char *path)
{
	__autofree char *partial = format("%s/", path);
	struct stat status;

	for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		if (access(partial, F_OK) && mkdir(partial, 0777) && errno != EEXIST)
			return -errno;
		*slash = '/';
	}
	/* With its trailing slash, this fails for anything but a folder. */
	return stat(partial, &status) ? -errno : 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	return remove(path);
}

int remove_tree(const char *path)
{
	if (nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) && errno != ENOENT)
		return -errno;
	return 0;
}
