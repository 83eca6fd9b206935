/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Helper processes that cannot outlive the harness, even when it is killed. */
#ifndef SYS_PROCESS_H
#define SYS_PROCESS_H

#include <sys/types.h>

#include "user/lib/util/strings.h"

struct process_options {
	/* Its standard streams; 0 means /dev/null for input, and our standard error otherwise. */
	int input, output;
	/* 0 means the same as its output. */
	int errors;
	/* Further descriptors to keep open; the list ends at 0, and -1 is passed over. */
	const int *inherit;
	const char *folder;
	/* Added to ours. */
	const struct strings *environment;
	/* What it gets when we die; 0 if it ends by itself when its input closes. */
	int death_signal;
	/* Out of reach of the terminal's Ctrl-C. */
	bool own_session;
};

/* Returns the process's id, or a negative errno. It exits with 127 if it cannot be run. */
pid_t process_start(const struct strings *argv, const struct process_options *options);

/* Waits for it, and returns its status as a shell would. */
int process_wait(pid_t pid);

/* Runs a program, and returns what it printed on either stream; NULL unless it exits with 0. */
char *process_output(const struct strings *argv);
/* The same for its standard output alone. A message could fall into the middle of a line. */
char *process_data(const struct strings *argv);

/* Waits until it has ended, but for at most @seconds, and does not reap it. */
void process_await_end(pid_t pid, double seconds);
/*
 * "was killed by SIGKILL" and the like, if it has ended or stopped otherwise than
 * with status 0; else NULL. Does not wait for it or reap it.
 */
char *process_mishap(pid_t pid);

/* The parent of any process, or 0 if it has none or has gone. */
pid_t process_parent(pid_t pid);

/* Ends *@pid if there is one, and forgets it. */
void process_kill(pid_t *pid);

/* A waitpid() status as a shell gives it: 128 + the signal, or the exit code. */
int shell_status(int status);

#endif
