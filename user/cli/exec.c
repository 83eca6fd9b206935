// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <string.h>

#include "common/alloc.h"
#include "common/fault_spec.h"
#include "common/message.h"
#include "common/size.h"
#include "user/cli/cli.h"
#include "vm/host/relay.h"
#include "vm/host/stack.h"

enum {
	OPTION_MEMLOCK = 1,
	OPTION_RW,
	OPTION_FAULT,
	OPTION_TRACE
};

struct request {
	struct environment env;
	struct job job;
};

static int add_fault(struct job *job, const char *text)
{
	char error[FAULT_SPEC_ERROR_MAX];
	struct fault_spec spec;

	if (fault_spec_parse(text, &spec, error, sizeof(error)))
		return fail(-EINVAL, "--fault: %s", error);
	if (spec.layer != FAULT_FIRMWARE)
		return fail(-EINVAL, "--fault %s: only firmware commands can be failed", text);
	strings_add(&job->faults, text);
	return 0;
}

static int take_option(void *context, int option, const char *value)
{
	struct request *request = context;
	uint64_t limit = RLIM_INFINITY;

	if (option == OPTION_RW)
		return environment_set(&request->env, "rw", value);
	if (option == OPTION_TRACE)
		return environment_set(&request->env, "trace", value);
	if (option == OPTION_FAULT)
		return add_fault(&request->job, value);
	if (strcasecmp(value, "unlimited") != 0 && parse_size(value, &limit))
		return fail(-EINVAL,
			    "--memlock '%s' is not a size such as 64K or 8M, or 'unlimited'",
			    value);
	request->job.confined = true;
	request->job.memlock = limit;
	return 0;
}

static int execute(struct request *request, char **command)
{
	struct job *job = &request->job;
	const char *shell = getenv("SHELL");
	struct session session;
	int status;

	if (job->faults.count && request->env.target != TARGET_SIM)
		return fail(-EINVAL, "a firmware fault needs --target sim");
	strings_extend(&job->argv, command);
	if (!job->argv.count)
		strings_add(&job->argv, shell && *shell ? shell : "/bin/sh");
	if (session_variables(&request->env, &request->env.stacks, &job->environment) ||
	    stack_wrap_command(&request->env.stacks, &job->argv))
		return -EINVAL;
	if (request->env.target == TARGET_HOST && !request->env.device)
		job_exec(job);

	job->folder = getcwd(NULL, 0);
	if (!job->folder)
		return fail_errno("cannot name the working folder");
	status = session_start(&session, &request->env);
	if (!status && request->env.target == TARGET_HOST) {
		session_stop(&session);
		job_exec(job);
	}
	status = status ?: relay_job(&session, job);
	session_stop(&session);
	return status;
}

static int exec_main(int argc, char **argv)
{
	struct request request = {};
	int status;

	environment_init(&request.env);
	status = read_options(&exec_command, argc, argv,
			      &(struct option_reader){ take_option, &request, &request.env });
	if (status >= 0)
		status = execute(&request, argv + status);
	job_free(&request.job);
	environment_free(&request.env);
	return status < 0 ? EXIT_CANNOT_SUPERVISE : status;
}

const struct command exec_command = {
	.name = "exec",
	.summary = "Run your own command, or a shell, next to an RDMA device",
	.usage = "[ENV] [--fault SPEC]... [--memlock SIZE] [--rw DIR]... [-- COMMAND...]",
	.details =
		"A guest sees this machine's files and your working folder, and runs the command\n"
		"as root. What it writes is thrown away. The exit status is the command's, or\n"
		"125 if mlx5repro itself failed.\n"
		"\nOptions:\n"
		"  --memlock SIZE       run under this limit (64K, 8M, unlimited), without\n"
		"                       CAP_IPC_LOCK\n"
		"  --rw DIR             keep what the guest writes in DIR\n"
		"  --fault SPEC         inject a fault, such as CREATE_QP:status=0x8,nth=3\n"
		"  --trace FILE         on sim, write a line for each firmware command\n",
	.example = "mlx5repro exec --target rxe --memlock 64K -- ibv_devinfo",
	.options =
		(const struct option[]){
			{ "memlock", required_argument, NULL, OPTION_MEMLOCK },
			{ "fault", required_argument, NULL, OPTION_FAULT },
			{ "trace", required_argument, NULL, OPTION_TRACE },
			{ "rw", required_argument, NULL, OPTION_RW },
			{},
		},
	.takes_environment = true,
	.options_first = true,
	.main = exec_main,
};
