// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/mlx5sim/firmware/faults.h"

#include <errno.h>
#include <stdio.h>

int faults_arm(struct faults *faults, const char *text, char *error, size_t error_size)
{
	struct fault fault = {};
	int err = fault_spec_parse(text, &fault.spec, error, error_size);

	if (err)
		return err;
	if (fault.spec.layer != FAULT_FIRMWARE) {
		snprintf(
			error, error_size,
			"%s is a kernel point; the model takes firmware commands, such as CREATE_QP",
			fault.spec.point);
		return -EINVAL;
	}
	if (faults->count == FAULTS_MAX) {
		snprintf(error, error_size, "%d faults are armed already; reset disarms them",
			 FAULTS_MAX);
		return -ENOSPC;
	}
	faults->armed[faults->count++] = fault;
	return 0;
}

void faults_disarm(struct faults *faults)
{
	faults->count = 0;
}

const struct fault_spec *faults_count(struct faults *faults, uint16_t opcode, uint16_t op_mod)
{
	const struct fault_spec *hit = NULL;

	for (size_t i = 0; i < faults->count; i++) {
		struct fault *fault = &faults->armed[i];
		const struct fault_spec *spec = &fault->spec;

		if (spec->opcode != opcode ||
		    (spec->op_mod != FAULT_ANY_OP_MOD && spec->op_mod != op_mod))
			continue;
		if (fault_spec_hits(spec, ++fault->calls) && !hit) {
			fault->fired++;
			hit = spec;
		}
	}
	return hit;
}
