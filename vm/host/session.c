// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/host/session.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

#include "common/alloc.h"
#include "common/deadline.h"
#include "common/message.h"
#include "common/printable.h"
#include "vm/host/layout.h"
#include "vm/host/process.h"
#include "vm/host/qemu.h"
#include "vm/host/stack.h"

#define BOOT_SECONDS 60
/* The agent sends something every second, but for a few while it cleans up after a job. */
#define SILENCE_SECONDS 30
#define SHORTEST_SILENCE_SECONDS 10
#define TICK_MS 250
#define CONSOLE_LINES_SHOWN 80

static bool read_console(struct session *session)
{
	char chunk[4096];
	ssize_t length = read(session->console_fd, chunk, sizeof(chunk));

	if (length > 0)
		tail_add(session->console, chunk, length);
	if (!length) {
		close(session->console_fd);
		session->console_fd = -1;
	}
	return length > 0;
}

/* Time is counted in ticks that we saw pass, so that Ctrl-Z does not look like a lock-up. */
static int receive_within(struct session *session, struct frame *frame, int other, double seconds)
{
	double waited = 0, tick = now();

	while (!channel_next(&session->channel, frame)) {
		struct pollfd watched[] = {
			{ session->channel.fd, POLLIN, 0 },
			{ session->console_fd, POLLIN, 0 },
			{ other, POLLIN, 0 },
		};
		double elapsed;

		if (poll(watched, ARRAY_SIZE(watched), TICK_MS) < 0 || watched[2].revents)
			return 0;
		if (watched[1].revents)
			read_console(session);
		if (watched[0].revents && channel_fill(&session->channel)) {
			while (read_console(session))
				continue;
			return SESSION_ENDED;
		}
		elapsed = now() - tick;
		tick += elapsed;
		waited += elapsed < 1 ? elapsed : 0;
		if (waited > seconds && !session->env->gdb)
			return SESSION_SILENT;
	}
	return 1;
}

int session_receive(struct session *session, struct frame *frame, int other)
{
	double seconds = SILENCE_SECONDS * session->env->timeout_scale;

	return receive_within(session, frame, other,
			      seconds > SHORTEST_SILENCE_SECONDS ? seconds :
								   SHORTEST_SILENCE_SECONDS);
}

int session_run(struct session *session, const struct job *job,
		void (*on_frame)(void *context, const struct frame *frame), void *context)
{
	__autoput json_object *request = job_to_json(job);
	struct frame frame;
	int got;

	channel_send_json(&session->channel, FRAME_JOB, request);
	while ((got = session_receive(session, &frame, -1)) >= 0) {
		if (got)
			on_frame(context, &frame);
		if (got && frame.type == FRAME_DONE)
			return 0;
	}
	return got;
}

const char *session_loss(const struct session *session, int error)
{
	if (session->env->target == TARGET_HOST)
		return error == SESSION_SILENT ? "the agent stopped answering" : "the agent died";
	return error == SESSION_SILENT ? "the guest stopped answering" : "the guest went down";
}

static void keep_line(void *lines, const char *line, size_t length)
{
	__autofree char *text = printable(line, length);

	strings_add(lines, text);
}

void session_show_console(const struct session *session)
{
	__autofree_strings struct strings lines = {};
	size_t first;

	tail_lines(session->console, keep_line, &lines);
	first = lines.count > CONSOLE_LINES_SHOWN ? lines.count - CONSOLE_LINES_SHOWN : 0;
	inform(lines.count ? "the end of its console:" : "its console is empty");
	for (size_t i = first; i < lines.count; i++)
		fprintf(stderr, "  | %s\n", lines.items[i]);
}

static pid_t start_host_agent(int socket, int console)
{
	__autofree char *agent = libexec_path("agent");
	__autofree_strings struct strings argv = {};

	/* No death signal: when the channel closes, it must live to end its job. */
	strings_add(&argv, agent);
	return process_start(&argv, &(struct process_options){ .input = socket,
							       .output = console,
							       .own_session = true });
}

static pid_t start_guest(struct session *session, int socket, int console)
{
	const struct environment *env = session->env;
	int err = env->target == TARGET_SIM ? sim_start(&session->sim, env, console) : 0;
	pid_t pid = err ?: qemu_start(env, &session->sim, socket, console);

	sim_release_sockets(&session->sim);
	return pid;
}

static int launch(struct session *session)
{
	int sockets[2], console[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets))
		return fail_errno("cannot make the agent's channel");
	channel_open(&session->channel, sockets[0]);
	if (pipe2(console, O_CLOEXEC | O_NONBLOCK)) {
		close(sockets[1]);
		return fail_errno("cannot make the console");
	}
	session->console_fd = console[0];

	if (session->env->target == TARGET_HOST)
		session->pid = start_host_agent(sockets[1], console[1]);
	else
		session->pid = start_guest(session, sockets[1], console[1]);
	close(sockets[1]);
	close(console[1]);
	return session->pid < 0 ? session->pid : 0;
}

static int await_agent(struct session *session)
{
	const struct environment *env = session->env;
	double seconds = BOOT_SECONDS * env->timeout_scale;
	__autoput json_object *request = json_object_new_object();
	const char *who = env->target == TARGET_HOST ? "agent" : "guest";
	struct frame frame;
	int got;

	/* A port drops what is sent before the agent opens it, so the agent speaks first. */
	json_set_text(request, "target", target_name(env->target));
	json_set_text(request, "device", env->device ?: guest_device(env->target));
	while ((got = receive_within(session, &frame, -1, seconds)) >= 0) {
		if (got && frame.type == FRAME_HEARTBEAT)
			channel_send_json(&session->channel, FRAME_PREPARE, request);
		if (got && frame.type == FRAME_DONE) {
			session->machine = frame_json(&frame);
			return 0;
		}
	}

	if (got == SESSION_SILENT)
		inform("the %s did not come up within %g s; on a slow machine, raise --timeout-scale",
		       who, seconds);
	else
		inform("the %s ended before it was ready", who);
	session_show_console(session);
	return got;
}

static int check_device(const struct session *session)
{
	__autofree_strings struct strings devices = {};
	__autofree char *names = NULL;

	json_strings(session->machine, "devices", &devices);
	if (!session->env->device || strings_contain(&devices, session->env->device))
		return 0;
	names = strings_join(&devices, ", ");
	return fail(NO_SUCH_DEVICE, "unknown device '%s'; this machine has %s",
		    session->env->device,
		    devices.count ? names : "no RDMA device, so try --target rxe");
}

int session_start(struct session *session, const struct environment *env)
{
	int err;

	*session = (struct session){ .env = env,
				     .sim = SIM_STOPPED,
				     .console_fd = -1,
				     .console = zalloc(sizeof(struct tail)) };
	err = launch(session) ?: await_agent(session) ?: check_device(session);
	if (err)
		session_stop(session);
	return err;
}

void session_stop(struct session *session)
{
	if (!session->console)
		return;
	channel_close(&session->channel);
	process_kill(&session->pid);
	sim_stop(&session->sim);
	/* A QEMU that is killed cannot remove it. */
	if (session->env->gdb)
		unlink(GDB_SOCKET);
	close_variable(&session->console_fd);
	json_object_put(session->machine);
	free(session->console);
	*session = (struct session){};
}

json_object *session_describe(const struct session *session)
{
	json_object *description = NULL;
	const struct environment *env = session->env;

	json_object_deep_copy(session->machine, &description, NULL);
	json_object_object_del(description, "devices");
	json_set_text(description, "target", target_name(env->target));
	if (env->target != TARGET_HOST)
		json_set_text(description, "accel", chosen_accel(env));
	if (env->sim.count)
		json_set_strings(description, "sim", &env->sim);
	if (env->stacks.count)
		json_set_strings(description, "stacks", &env->stacks);
	return description;
}

int session_variables(const struct environment *env, const struct strings *stacks,
		      struct strings *variables)
{
	int err;

	strings_extend(variables, environ);
	err = stack_variables(stacks, variables);
	if (!err && env->target != TARGET_HOST) {
		const char *path = "/usr/bin:/bin";

		/* The guest's user is root, whoever ours is. */
		for_each_string(variable, variables)
			path = after_prefix(variable, "PATH=") ?: path;
		strings_addf(variables, "PATH=%s:/usr/sbin:/sbin", path);
	}
	return err;
}
