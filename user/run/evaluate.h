/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Turns what was seen of one scenario into its result. The scenario's own
 * verdict stands unless the harness saw something that it could not.
 */
#ifndef RUN_EVALUATE_H
#define RUN_EVALUATE_H

#include "user/lib/sys/kernel_fault.h"
#include "user/results/result.h"
#include "vm/proto/job.h"

struct evaluation {
	struct result *result;
	/* The first fault in the kernel log, and the pattern of one that is the symptom. */
	char *kernel_fault, *awaited_fault;
	struct fault_follower reports;
	/* The number of that fault's report, and whether the pattern was in it. */
	unsigned int first_report;
	bool saw_awaited;
	/* Patterns of the WARNs that are given on purpose, and the first such WARN. */
	struct strings intended;
	char *intended_warning;
	/* The faults of the case that is running, which may not live to list them. */
	struct strings armed;
	bool excuses_leaks, excuses_stuck;
	/* A setting could not be put back. */
	bool unrestored;
	/* The machine is not ours to replace, and others can taint its kernel too. */
	bool on_host;
	/* The first fault in the second node's kernel log. */
	char *peer_fault;
	/* Whether later scenarios need a fresh kernel. */
	bool damaged;
};

/* These suit struct lines, with a struct evaluation as the context. */
void evaluate_record(void *evaluation, const char *line, size_t length);
void evaluate_kernel_line(void *evaluation, const char *line, size_t length);
void evaluate_peer_line(void *evaluation, const char *line, size_t length);

/* One of these comes last. After a mishap, which is a failure of ours, no verdict stands. */
void evaluate_end(struct evaluation *evaluation, const struct job_end *end);
void evaluate_loss(struct evaluation *evaluation, const char *loss);
void evaluate_mishap(struct evaluation *evaluation, const char *mishap);

#endif
