/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* One trial of a hunt: what the harness asks of the runner in the guest. */
#ifndef PROTO_TRIAL_H
#define PROTO_TRIAL_H

#include "user/lib/util/json.h"

#define MAX_TRIAL_FAULTS 2
#define NAME_SIZE 48
#define COPY_SITE "copy"

/* How much longer than a workload's time anything may take before it is hung. */
#define HANG_SECONDS 70

enum fault_kind {
	/* The text is VARIABLE=NUMBER. It is no injected fault: a program could pass it. */
	KIND_VALUE,
	/* The text is PLACE, PLACE:NTH, copy:NTH, or a number for fail_allocation(). */
	KIND_ALLOC,
	/* There is no text. */
	KIND_REMOVE,
	/* For the rest, the text is a SPEC. */
	KIND_FAIL,
	KIND_PERSIST,
	KIND_TIMEOUT,
	KIND_FATAL,
	KIND_EVENT,
	KIND_KILL,
	KIND_COUNT,
};

/* What follows a workload, in this order. */
enum check {
	CHECK_LIST = 1 << 0,
	CHECK_FILES = 1 << 1,
	CHECK_AGAIN = 1 << 2,
	CHECK_UNBIND = 1 << 3,
	CHECK_MEMORY = 1 << 4,
	CHECK_BIND = 1 << 5,
	ALL_CHECKS = (1 << 6) - 1,
};

struct hunt_fault {
	enum fault_kind kind;
	/* It is armed just before this step, and counts from there. */
	char step[NAME_SIZE];
	char text[2 * NAME_SIZE];
};

struct hunt_trial {
	/* Empty for a trial that has only checks. */
	char workload[NAME_SIZE];
	/* A bit for each step that is left out. */
	uint64_t omitted;
	struct hunt_fault faults[MAX_TRIAL_FAULTS];
	unsigned int fault_count, checks;
};

extern const char *const fault_kind_names[KIND_COUNT];

/* KIND_COUNT if there is none of that name. */
enum fault_kind find_fault_kind(const char *name);

/* Appends a fault. There must be room. */
void add_fault(struct hunt_trial *trial, enum fault_kind kind, const char *step, const char *fmt,
	       ...) __printf(4, 5);

/* "mr: fail CREATE_MKEY:status=0x8,nth=1 at reregister". It leaves out the steps and the checks. */
char *trial_name(const struct hunt_trial *trial);
char *describe_fault(const struct hunt_fault *fault);

/* Cuts the text of a KIND_ALLOC into its place, which may be empty, and its number or 0. */
char *allocation_place(const struct hunt_fault *fault, unsigned int *nth);

/* Whether firmware dies while @fault holds a work request, which a SPEC alone cannot say. */
bool dies_while_held(const struct hunt_fault *fault);

/* Whether it has a fault other than a value. */
bool is_injected(const struct hunt_trial *trial);

json_object *hunt_trial_to_json(const struct hunt_trial *trial);
int hunt_trial_from_json(json_object *object, struct hunt_trial *trial);

#endif
