// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Usage: planted none|crash|hang|leak [thread|child]
 *
 * Something to sweep. It makes three CQs, and handles every failure but that of
 * the second, where it has the defect that is named.
 */
#include <infiniband/verbs.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define QUEUES 3

static const char *defect;

/* Volatile, or the compiler would move the load into the caller. */
static __attribute__((noinline)) int read_depth(const volatile struct ibv_cq *cq)
{
	return cq->cqe; /* NOLINT: the planted crash */
}

static __attribute__((noinline)) void wait_for_queue(void)
{
	for (;;)
		pause();
}

static int use_queues(struct ibv_context *context)
{
	struct ibv_cq *queues[QUEUES];
	int made = 0, status;

	while (made < QUEUES && (queues[made] = ibv_create_cq(context, 16, NULL, NULL, 0)))
		made++;
	status = made < QUEUES;
	if (status)
		perror("ibv_create_cq");

	if (made == 1 && !strcmp(defect, "crash"))
		printf("%d entries\n", read_depth(queues[made]));
	if (made == 1 && !strcmp(defect, "hang"))
		wait_for_queue();
	if (made == 1 && !strcmp(defect, "leak"))
		return status;
	while (made--)
		ibv_destroy_cq(queues[made]);
	return status;
}

static void *use_device(void *status)
{
	struct ibv_device **devices = ibv_get_device_list(NULL);
	struct ibv_context *context = devices && *devices ? ibv_open_device(*devices) : NULL;

	*(int *)status = context ? use_queues(context) : EXIT_FAILURE;
	if (context)
		ibv_close_device(context);
	if (devices)
		ibv_free_device_list(devices);
	return NULL;
}

int main(int argc, char **argv)
{
	const char *where = argc > 2 ? argv[2] : "";
	int status = EXIT_FAILURE;
	pthread_t thread;

	defect = argc > 1 ? argv[1] : "none";
	if (!strcmp(where, "child") && fork())
		return wait(&status) < 0 || status;
	if (strcmp(where, "thread") != 0)
		use_device(&status);
	else if (!pthread_create(&thread, NULL, use_device, &status))
		pthread_join(thread, NULL);
	return status;
}
