/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
#ifndef HOST_RELAY_H
#define HOST_RELAY_H

#include "vm/host/session.h"
#include "vm/job.h"

/*
 * Runs @job in @session as if it ran here: on our standard streams, and on a
 * terminal if we have one. Returns its status as a shell would, or a negative errno.
 */
int relay_job(struct session *session, struct job *job);

#endif
