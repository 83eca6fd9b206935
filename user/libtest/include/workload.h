/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Running a workload's steps under faults, on the simulated adapter (NEED_SIM and
 * NEED_DESTRUCTIVE). A hunt runs its trials with these, and so do the scenarios that it writes.
 */
#ifndef LIBTEST_WORKLOAD_H
#define LIBTEST_WORKLOAD_H

#include <netinet/in.h>

#include "scenario.h"
#include "step.h"

#pragma GCC visibility push(default)

/* Returns 0, or nonzero if it failed and may be tried again. */
typedef int (*step_fn)(struct trial *t);

/* Gives the adapter a fresh driver if it needs one, and has that make what it makes on first use. */
void prepare_adapter(struct trial *t);

/*
 * Runs @body in a process of its own, for at most @seconds. A failure or a crash
 * ends only that process, and is noted. Then every fault ends, and firmware that
 * was killed gets time to recover. Returns whether @body ran to its end.
 */
bool run_workload(struct trial *t, trial_fn body, double seconds);

/* Takes a step, and takes it again if it fails, as a program would. A second failure is final. */
void take_step(struct trial *t, step_fn step);

#define PROGRAM_NOT_FOUND 127

/* Runs a program in a step, which passes fail_allocation() on. Returns its status as a shell does. */
int run_program(struct trial *t, const char *const *argv);
#define run_tool(t, ...) run_program(t, (const char *const[]){ __VA_ARGS__, NULL })

/* The port's network interface, which then is up and has the IPv4 @address, unless that is NULL. */
const char *bring_up_interface(struct trial *t, struct sockaddr_in *address);

/*
 * Fails the @nth allocation, or copy to or from this thread, that a kernel module makes
 * for it in the next step. Skips on a kernel that has no fault injection.
 */
void fail_allocation(struct trial *t, unsigned int nth);
/* The same, but only copies count. */
void fail_copy(struct trial *t, unsigned int nth);
/*
 * The same for allocations under a module's function, or under one call of it, as in
 * "function+0x4a/0x120". With an @nth of 0, all of them fail, whichever task makes them.
 */
void fail_allocations_in(struct trial *t, const char *place, unsigned int nth);
bool can_fail_allocations(void);
/* Disarms it, as take_step() does. Returns how many allocations it was still to wait for. */
unsigned int end_allocation_fault(struct trial *t);

/* Arms @spec, which holds a command, and kills this process while that is held. */
void kill_at_fault(struct trial *t, const char *spec);

/* The same, but it is the firmware that dies. */
void kill_firmware_at_fault(struct trial *t, const char *spec);

/* Unbinds the driver under this process, and has the result say so. */
void remove_adapter(struct trial *t);

#pragma GCC visibility pop

#endif
