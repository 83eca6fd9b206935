// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "firmware.h"

#include <stdio.h>
#include <string.h>

#include "user/lib/fault/sim_control.h"
#include "user/lib/rdma/card.h"
#include "user/lib/rdma/device.h"
#include "user/lib/rdma/undo.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/deadline.h"
#include "user/lib/util/file.h"
#include "user/lib/util/message.h"
#include "user/libtest/runtime/module_faults.h"
#include "user/libtest/runtime/records.h"
#include "user/libtest/runtime/state.h"
#include "user/libtest/verbs/card.h"

#define DEBUGFS "/sys/kernel/debug/mlx5"
#define RETURN_SECONDS 60
/* The driver of a VF first waits that long for its PF to reset the card. */
#define PF_SECONDS 60
#define PAGE_SECONDS 10

static bool is_second_function(const char *device)
{
	__autofree char *function = adapter_folder(device);

	return function && function[strlen(function) - 1] == '1';
}

void tell_adapter(struct trial *t, const char *request)
{
	__autofree_strings struct strings reply = {};
	bool needs_port = after_prefix(request, "event ") && is_second_function(t->device);
	int err = sim_request(&reply, "%s%s", needs_port ? "port 2 " : "", request);

	if (err)
		broken(t, "the simulated adapter did not take '%s': %s", request,
		       reply.count ? reply.items[reply.count - 1] : error_name(-err));
}

void arm_fault(struct trial *t, const char *spec)
{
	__autofree char *request = format("fault %s", spec);

	if (has_module_session())
		arm_in_module(t, spec);
	else
		tell_adapter(t, request);
}

void inject_fault(struct trial *t, const char *spec)
{
	if (t->fault_count == MAX_FAULTS)
		broken(t, "more than %d faults", MAX_FAULTS);
	record_armed(spec);
	arm_fault(t, spec);
	snprintf(t->faults[t->fault_count++], sizeof(t->faults[0]), "%s", spec);
}

void inject_driver_fault(struct trial *t, const char *spec)
{
	if (has_module_session())
		cover_whole_device(t);
	inject_fault(t, spec);
}

void await_page_command(struct trial *t, const char *spec)
{
	double deadline = trial_deadline(t, PAGE_SECONDS);

	while (fault_hits(spec) <= 0 && retry_until(deadline))
		continue;
	if (fault_hits(spec) <= 0 && !has_sim())
		skip(t, "needs firmware that moves pages for these QPs, and this one did not");
}

/* A race may take the same request thousands of times, or one for each of many objects. */
void label_injection(struct trial *t, const char *request)
{
	for (unsigned int i = 0; i < t->request_count; i++)
		if (!strcmp(t->requests[i], request))
			return;
	if (t->request_count == MAX_REQUESTS)
		broken(t, "more than %d different requests", MAX_REQUESTS);
	record_armed(request);
	snprintf(t->requests[t->request_count], sizeof(t->requests[0]), "%s", request);
	t->request_count++;
}

void inject_request(struct trial *t, const char *fmt, ...)
{
	__autofree char *request = NULL, *label = NULL;
	const char *spec, *event;
	va_list args;

	va_start(args, fmt);
	request = vformat(fmt, args);
	va_end(args);
	spec = after_prefix(request, "fault ");
	if (spec)
		return inject_fault(t, spec);
	/* An object's number differs from run to run. */
	event = after_prefix(request, "event ");
	label = event ? format("event %.*s", (int)strcspn(event, " "), event) :
			copy_string(request);
	label_injection(t, label);
	tell_adapter(t, request);
}

long count_adapter_objects(struct trial *t, const char *kind)
{
	long count = sim_count("objects", kind);

	must_succeed(t, count < 0 ? count : 0, "counting the adapter's objects");
	return count;
}

void inject_health_failure(struct trial *t)
{
	label_injection(t, "health fatal");
	if (has_module_session())
		fail_health_in_module(t);
	else
		tell_adapter(t, "health fatal");
}

bool module_injects(void)
{
	return has_module_session();
}

long fault_hits(const char *spec)
{
	return has_module_session() ? hits_in_module(spec) : sim_count("faults", spec);
}

void limit_adapter(struct trial *t, const char *kind, unsigned int spare)
{
	long used = count_adapter_objects(t, kind);
	__autofree char *request = format("set max_%s=%ld", kind, used + spare);

	tell_adapter(t, request);
	note(t, "the simulated adapter has max_%s=%ld", kind, used + spare);
}

void turn_devx_off(struct trial *t)
{
	if (has_module_session())
		inject_fault(t, "CREATE_UCTX:times=-1");
	else
		tell_adapter(t, "set devx=off");
}

char *read_adapter_debugfs(struct trial *t, const char *name)
{
	__autofree char *function = adapter_folder(t->device);

	return function ? read_file(DEBUGFS "/%s/%s", basename(function), name) : NULL;
}

void write_adapter_debugfs(struct trial *t, const char *name, const char *text)
{
	__autofree char *function = adapter_folder(t->device);
	__autofree char *path = format(DEBUGFS "/%s/%s", function ? basename(function) : "", name);
	__autofree char *before = read_file("%s", path);

	must(t, before, path);
	must_succeed(t, undo_by_writing(path, before), "noting a setting of the driver");
	must_succeed(t, write_file(path, text), path);
}

static int rebind(const char *device, bool whole_card, double deadline)
{
	__autofree char *function = adapter_folder(device);
	int err;

	if (!function)
		return -errno;
	err = whole_card ? restart_other_functions(device, deadline) : 0;
	err = err ?: rebind_function(function);
	while (!err && !port_is_back(device))
		err = retry_until(deadline) ? 0 : -ETIMEDOUT;
	if (!err)
		sim_await_key_cache(deadline);
	return err;
}

void rebind_adapter(struct trial *t)
{
	must_succeed(t, rebind(t->device, false, trial_deadline(t, RETURN_SECONDS)),
		     "rebinding mlx5_core");
}

static bool adapter_works(struct trial *t)
{
	struct ibv_device *device = find_device(t);
	struct ibv_context *context = device ? ibv_open_device(device) : NULL;
	bool works = context && ibv_alloc_pd(context);

	if (context)
		ibv_close_device(context);
	return works;
}

void await_adapter(struct trial *t)
{
	double deadline = trial_deadline(t, PF_SECONDS + RETURN_SECONDS);

	while (!port_is_back(t->device) || !adapter_works(t))
		if (!retry_until(deadline))
			broken(t, "%s did not come back", t->device);
	sim_await_key_cache(deadline);
}

void restore_adapter(const char *device)
{
	sim_request(NULL, "reset");
}

void restart_adapter(const char *device)
{
	int err;

	restore_adapter(device);
	/* After a reset, the other port's driver would take the next for one too many, and unload. */
	err = rebind(device, true, now() + RETURN_SECONDS);
	if (err)
		inform("cannot rebind %s: %s", device, strerror(-err));
}

void recover_pages(const char *device)
{
	if (module_fails_firmware())
		restart_adapter(device);
	else
		restore_adapter(device);
}
