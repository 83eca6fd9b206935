/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What a hunt's jobs share. Each is a thread with a guest of its own. */
#ifndef HUNT_STATE_H
#define HUNT_STATE_H

#include <pthread.h>

#include "user/hunt/guest.h"
#include "user/hunt/schedule.h"
#include "user/hunt/store.h"
#include "user/results/terminal.h"

struct hunt {
	/* These do not change while the jobs run. */
	struct hunt_plan *plan;
	struct workloads workloads;
	struct guest_settings settings;

	/* A job holds it at all times, but while it waits for a guest or a replay. */
	pthread_mutex_t lock;
	pthread_cond_t surveyed;
	struct hunt_store store;
	struct schedule schedule;
	struct terminal terminal;
	/* When it would have started, had it never been interrupted. */
	double start, next_sample;
	size_t next_survey, next_finding;
	unsigned int surveying, trials_started;
	bool is_sorted, has_run_workload;
	/* The first error that ends it. */
	int err;
};

struct hunt_job {
	struct hunt *hunt;
	pthread_t thread;
	struct guest guest;
	/* The trials whose faults have fired since coverage was last read. */
	struct hunt_trial *uncounted;
	size_t uncounted_count;
};

#define WRONG_COMMAND (-ENOEXEC)

/* Evaluates @call without the lock. */
#define unlocked(hunt, call)                         \
	({                                           \
		__typeof__(call) result_;            \
		pthread_mutex_unlock(&(hunt)->lock); \
		result_ = (call);                    \
		pthread_mutex_lock(&(hunt)->lock);   \
		result_;                             \
	})

#endif
