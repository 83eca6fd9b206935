/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What a scenario says about itself. docs/developer/writing-a-scenario.md explains each field. */
#ifndef LIBTEST_SCENARIO_H
#define LIBTEST_SCENARIO_H

#include <stdbool.h>

#include "user/lib/proto/known.h"

#pragma GCC visibility push(default)

#define MAX_CONTROLS 6
#define MAX_VARIANTS 4
#define MAX_FIXES 3
#define MAX_INTENDED 8

struct trial;
typedef void (*trial_fn)(struct trial *t);

enum need {
	NEED_VERBS = 1 << 0,
	/* Work requests complete. */
	NEED_TRAFFIC = 1 << 1,
	NEED_RDMA_CM = 1 << 2,
	NEED_IPC_LOCK = 1 << 3,
	NEED_HUGE_PAGES = 1 << 4,
	NEED_RDMA_CGROUP = 1 << 5,
	/* It may reset the adapter or crash the kernel. Faults and cgroups need --destructive too. */
	NEED_DESTRUCTIVE = 1 << 6,
	/* It sets the limits or the health of the simulated adapter. */
	NEED_SIM = 1 << 7,
	NEED_MLX5 = 1 << 8,
	/* It calls inject_fault() on a firmware command. */
	NEED_FIRMWARE_FAULTS = 1 << 9,
	NEED_KERNEL_LOG = 1 << 10,
	/* It calls inject_fault() on a kernel point, and must destroy all that it makes. */
	NEED_KERNEL_FAULTS = 1 << 11,
	/* A variant uses huge pages, and is skipped without them. */
	WANT_HUGE_PAGES = 1 << 12,
	/* Its set-up pins more than 16 pages, and at most 8 MiB. NEED_RDMA_CM implies it. */
	NEED_MEMLOCK = 1 << 13,
	NEED_RXE = 1 << 16,
	NEED_MEMORY_CGROUP = 1 << 20,
	/* KASAN, lockdep and the kernel's fault injection. */
	NEED_DEBUG_KERNEL = 1 << 21,
	/* It calls start_peer(). */
	NEED_PEER = 1 << 24,
};

/* For an errno that firmware chooses. */
#define ANY_ERROR (-1)

/* Set @call and one of @error, @signal, @hang, @observation and @kernel_fault. */
struct symptom {
	/* The critical step: how its text starts. */
	const char *call;
	int error, signal;
	/* With @error: what other versions return in its place, or ANY_ERROR. */
	int or_error;
	bool hang;
	/* What observed() reports, in words. */
	const char *observation;
	/* A pattern for a line of a WARN or an oops. The damage that follows is excused. */
	const char *kernel_fault;

	/* With @signal: a library on the stack, and whether the address was marked DONTFORK. */
	const char *library;
	bool in_dontfork;
	/* Patterns, as for the shell, that a line of output or of the kernel log must contain. */
	const char *output, *kernel_log;
	/* With @hang: the wait, if 3 s is too short, and whether SIGKILL cannot end it. */
	unsigned int hang_seconds;
	bool unkillable;
};

struct control {
	const char *name;
	trial_fn run;
};

/* clang-format off */
#define CONTROL(function) { #function, function }
/* clang-format on */

struct scenario {
	const char *summary;
	unsigned int needs;
	struct symptom symptom;
	trial_fn trigger;
	struct control controls[MAX_CONTROLS];
	/* The controls and the trigger run once for each; see variant(). */
	const char *variants[MAX_VARIANTS];
	/* The first that applies sets the expectation. */
	struct known known[MAX_KNOWN];
	const char *fixes[MAX_FIXES];
	/* The stack to run on when the user names none. */
	const char *stack;
	/* For each trial, if the default is too short. */
	unsigned int seconds;
	/* Where exec_again() arrives. */
	trial_fn after_exec;
	/* What its executable does on the second node. PEER_ROLES() of peer.h sets both. */
	int (*peer_main)(const char *role);
	struct control peer_roles[MAX_CONTROLS];
	/* Undoes what would outlive a trial's processes. Runs after each, however it ended. */
	void (*clean_up)(const char *device);
	/* Properties that the simulated adapter must start with, as --sim takes them. */
	const char *sim;
	/* Patterns for the first lines of WARNs that the driver gives on purpose here. */
	const char *intended_warnings[MAX_INTENDED];
	/* Its trials may leave objects behind that only a new guest is rid of. */
	bool strands_objects;
	/* No known version has the defect; the scenario is there to catch a new one. */
	bool guard;
	/* The least processors that it needs. A guest is given as many. */
	unsigned int cpus;
	/* Arguments that a guest's kernel must start with, as --append takes them. */
	const char *append;
};

extern const struct scenario scenario;

#pragma GCC visibility pop

#endif
