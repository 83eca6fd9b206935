/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * What a workload says about itself; see docs/developer/writing-a-workload.md. A finding's scenario
 * is the workload's file without its descriptor, so nothing else in it may use this header.
 */
#ifndef WORKLOADS_DESCRIPTOR_H
#define WORKLOADS_DESCRIPTOR_H

#include <infiniband/verbs.h>
#include <stddef.h>

#include "workload.h"

#define MAX_WORKLOAD_STEPS 32
#define MAX_VALUES 8

struct step {
	const char *name;
	step_fn take;
};

/* A variable that a hunt sets to zero, to its limit and past it. */
struct value {
	const char *name;
	uint64_t *variable;
	enum {
		VALUE_COUNT,
		VALUE_SIZE,
		VALUE_ADDRESS,
	} kind;
	/* For a count: where struct ibv_device_attr has its limit, an int; or 0. */
	size_t limit;
};

struct workload {
	const char *summary;
	struct step steps[MAX_WORKLOAD_STEPS];
	struct value values[MAX_VALUES];
	/* Removes what would outlive its process, however far that came. It is called clean_up(). */
	trial_fn clean_up;
	/* Properties that the adapter must start with, as --sim takes them. */
	const char *sim;
	/* It takes the driver down, which is slow. */
	bool reloads;
	/* It waits for a timer or for many programs, and so lasts seconds. */
	bool is_slow;
	/* Its own steps inject something, so whatever it finds is labelled as injected. */
	bool injects;
	/* Its sends are those of the kernel's own RC QPs, so the driver gets their every error. */
	bool has_kernel_connection;
};

struct registered_workload {
	const char *file;
	const struct workload *workload;
};

/* clang-format off */
#define STEP(function) { #function, function }
#define COUNT(name) { #name, &(name), VALUE_COUNT, 0 }
#define COUNT_UP_TO(name, limit) { #name, &(name), VALUE_COUNT, offsetof(struct ibv_device_attr, limit) }
#define SIZE(name) { #name, &(name), VALUE_SIZE, 0 }
#define ADDRESS(name) { #name, &(name), VALUE_ADDRESS, 0 }
/* clang-format on */

/* It comes last in its file. The linker gathers the workloads. */
#define WORKLOAD(...)                                            \
	static const struct workload workload = { __VA_ARGS__ }; \
	static const struct registered_workload entry            \
		__attribute__((used, section("workloads"))) = { __FILE__, &workload }

/* The user's own command, for the workload that runs it. */
extern const char *const *own_command;

#endif
