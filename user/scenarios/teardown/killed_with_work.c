// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A job that is killed has work outstanding and releases nothing. The kernel
 * must take its QPs down before the process can be reaped, and a driver that
 * waits for the work instead leaves the process unkillable.
 */
#include "trial.h"

struct worker {
	bool posts_work;
	int ready[2];
};

static void work_until_killed(struct trial *t, void *context)
{
	struct ibv_qp_attr failed = { .qp_state = IBV_QPS_ERR };
	const struct worker *worker = context;
	struct loopback loop;

	connect_loopback(t, &loop, open_pd(t), NULL);
	/* With a peer that never answers, the writes stay outstanding. */
	must_succeed(t, ibv_modify_qp(loop.receiver, &failed, IBV_QP_STATE), "ibv_modify_qp");
	for (int i = 0; worker->posts_work && i < SMALL_QUEUE; i++)
		post_write(t, &loop, loop.source, page_size(), 0);
	close(worker->ready[1]);
	pause();
}

static void kill_worker(struct trial *t, bool posts_work)
{
	struct worker worker = { .posts_work = posts_work };
	pid_t pid;
	char byte;

	must(t, !pipe(worker.ready), "pipe");
	pid = start_child(t, work_until_killed, &worker);
	close(worker.ready[1]);
	must(t, !read(worker.ready[0], &byte, 1), "waiting for the worker");
	end_if_child_did(t);

	begin_step(t, "reaping a killed process with %d writes outstanding",
		   posts_work ? SMALL_QUEUE : 0);
	kill_child(t, pid);
	end_step(t, 0);
}

static void busy(struct trial *t)
{
	kill_worker(t, true);
}

static void idle(struct trial *t)
{
	kill_worker(t, false);
}

const struct scenario scenario = {
	.summary = "A process that is killed with work outstanding does not exit",
	.needs = NEED_VERBS | NEED_TRAFFIC,
	.symptom = { .call = "reaping", .hang = true },
	.trigger = busy,
	.controls = { CONTROL(idle) },
	.known = { { "", ABSENT, "the kernel flushes the work" } },
};
