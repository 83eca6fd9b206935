// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/lib/sys/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "user/lib/util/alloc.h"
#include "user/lib/util/deadline.h"
#include "user/lib/util/file.h"
#include "user/lib/util/message.h"
#include "user/lib/util/signal_name.h"

static __noreturn void become(const struct strings *argv, const struct process_options *options,
			      pid_t parent)
{
	prctl(PR_SET_PDEATHSIG, options->death_signal);
	if (getppid() != parent)
		_exit(127);
	if (options->own_session)
		setsid();
	signal(SIGPIPE, SIG_DFL);

	dup2(options->input ?: open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(options->output ?: STDERR_FILENO, STDOUT_FILENO);
	dup2(options->errors ?: STDOUT_FILENO, STDERR_FILENO);
	for (const int *fd = options->inherit; fd && *fd; fd++)
		fcntl(*fd, F_SETFD, 0);
	if (options->environment)
		for_each_string(variable, options->environment)
			putenv(variable);

	if (!options->folder || !chdir(options->folder))
		execvp(argv->items[0], argv->items);
	inform_errno("cannot run %s (docs/user/installing.md lists what is needed)",
		     argv->items[0]);
	_exit(127);
}

pid_t process_start(const struct strings *argv, const struct process_options *options)
{
	pid_t parent = getpid(), pid = fork();

	if (!pid)
		become(argv, options, parent);
	return pid < 0 ? fail_errno("cannot start %s", argv->items[0]) : pid;
}

int shell_status(int status)
{
	return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int process_wait(pid_t pid)
{
	int status;

	return TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0 ? 127 : shell_status(status);
}

static char *capture(const struct strings *argv, int errors)
{
	__autoclose int output = memfd_create("output", MFD_CLOEXEC);
	pid_t pid;

	if (output < 0)
		return NULL;
	pid = process_start(argv, &(struct process_options){ .output = output, .errors = errors });
	return pid > 0 && !process_wait(pid) ? read_file("/proc/self/fd/%d", output) : NULL;
}

char *process_output(const struct strings *argv)
{
	return capture(argv, 0);
}

char *process_data(const struct strings *argv)
{
	__autoclose int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);

	return nowhere < 0 ? NULL : capture(argv, nowhere);
}

void process_await_end(pid_t pid, double seconds)
{
	double deadline = now() + seconds;
	siginfo_t info = {};

	while (!waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) && !info.si_pid &&
	       retry_until(deadline))
		continue;
}

char *process_mishap(pid_t pid)
{
	siginfo_t info = {};

	if (pid <= 0 || waitid(P_PID, pid, &info, WEXITED | WSTOPPED | WNOHANG | WNOWAIT) ||
	    !info.si_pid)
		return NULL;
	if (info.si_code == CLD_EXITED)
		return info.si_status ? format("exited with status %d", info.si_status) : NULL;
	return format("was %s by %s", info.si_code == CLD_STOPPED ? "stopped" : "killed",
		      signal_name(info.si_status).text);
}

void process_kill(pid_t *pid)
{
	if (*pid > 0) {
		kill(*pid, SIGKILL);
		process_wait(*pid);
	}
	*pid = 0;
}

pid_t process_parent(pid_t pid)
{
	__autofree char *status = read_file("/proc/%d/status", pid);
	const char *line = status ? strstr(status, "\nPPid:") : NULL;

	return line ? strtol(line + strlen("\nPPid:"), NULL, 10) : 0;
}
