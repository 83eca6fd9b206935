// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "descriptor.h"
#include "inspect.h"
#include "trial.h"

static struct ibv_pd *pd;
static struct loopback loop;
static pid_t job;

static int open_context(struct trial *t)
{
	pd = open_pd(t);
	return 0;
}

static int make_cq(struct trial *t)
{
	return !try_create_cq(pd->context, SMALL_QUEUE);
}

static int make_srq(struct trial *t)
{
	return !try_create_srq(pd, SMALL_QUEUE);
}

static int connect_qps(struct trial *t)
{
	connect_loopback(t, &loop, pd, NULL);
	return 0;
}

static int fork_and_reap(struct trial *t)
{
	kill_child(t, start_holder(t, NULL, NULL));
	return 0;
}

static void make_objects(struct trial *t, void *unused)
{
	struct ibv_pd *own_pd = open_pd(t);
	struct loopback own_loop;

	must(t, try_create_srq(own_pd, SMALL_QUEUE), "ibv_create_srq");
	connect_loopback(t, &own_loop, own_pd, NULL);
}

static int start_job(struct trial *t)
{
	job = start_holder(t, make_objects, NULL);
	return 0;
}

/* Only an exit destroys everything, since a QP's doorbell page outlives ibv_close_device(). */
static int kill_job(struct trial *t)
{
	must(t, job, "starting the job");
	kill_child(t, job);
	return 0;
}

static int look_at_objects(struct trial *t)
{
	list_resources(t);
	return 0;
}

static int leave_work(struct trial *t)
{
	post_write(t, &loop, loop.source, 8, 1);
	return 0;
}

static int close_with_objects(struct trial *t)
{
	ibv_close_device(pd->context);
	return 0;
}

WORKLOAD(.summary = "A fork, a job that is killed and a context that closes, with objects alive",
	 .steps = { STEP(open_context), STEP(make_cq), STEP(make_srq), STEP(connect_qps),
		    STEP(fork_and_reap), STEP(start_job), STEP(kill_job), STEP(look_at_objects),
		    STEP(leave_work), STEP(close_with_objects) });
