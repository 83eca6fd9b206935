// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Prints the microseconds that creating and destroying a CQ takes, in the best of many batches. */
#include <infiniband/verbs.h>
#include <stdio.h>

#include "common/deadline.h"
#include "common/message.h"

#define BATCHES 40
#define CYCLES 20

int main(void)
{
	struct ibv_device **devices = ibv_get_device_list(NULL);
	struct ibv_context *context = devices && *devices ? ibv_open_device(*devices) : NULL;
	double best = 0;

	if (!context)
		return fail(EXIT_FAILURE, "cannot open an RDMA device");
	for (int batch = 0; batch < BATCHES; batch++) {
		double start = now(), took;

		for (int i = 0; i < CYCLES; i++) {
			struct ibv_cq *cq = ibv_create_cq(context, 16, NULL, NULL, 0);

			if (!cq || ibv_destroy_cq(cq))
				return fail(EXIT_FAILURE, "cannot create and destroy a CQ");
		}
		took = now() - start;
		if (!batch || took < best)
			best = took;
	}
	printf("%f\n", best / CYCLES * 1e6);
	return EXIT_SUCCESS;
}
