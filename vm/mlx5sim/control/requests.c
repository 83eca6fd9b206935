// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/mlx5sim/control/requests.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <sys/param.h>

#include "user/lib/util/compiler.h"
#include "vm/mlx5sim/adapter.h"
#include "vm/mlx5sim/control/arm.h"
#include "vm/mlx5sim/features/mkey.h"
#include "vm/mlx5sim/features/odp.h"
#include "vm/mlx5sim/firmware/command_queue.h"
#include "vm/mlx5sim/firmware/events.h"
#include "vm/mlx5sim/firmware/pages.h"
#include "vm/mlx5sim/ifc.h"
#include "vm/mlx5sim/pci/config.h"
#include "vm/mlx5sim/queues/send_queue.h"
#include "vm/mlx5sim/reset.h"

struct request {
	struct adapter *adapter;
	struct function *fn, *end; /* those that it is about */
	char *argument; /* or NULL */
	FILE *reply;
	char error[MAX(FAULT_SPEC_ERROR_MAX, PROPERTIES_ERROR_MAX)];
};

__printf(2, 3) static int reject(struct request *request, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(request->error, sizeof(request->error), format, args);
	va_end(args);
	return -EINVAL;
}

static int do_sync(struct request *request)
{
	fprintf(request->reply, "%s\n", request->argument);
	return 0;
}

static int do_fault(struct request *request)
{
	return faults_arm(&request->adapter->faults, request->argument, request->error,
			  sizeof(request->error));
}

static int do_faults(struct request *request)
{
	const struct faults *faults = &request->adapter->faults;

	for (size_t i = 0; i < faults->count; i++)
		fprintf(request->reply, "%s %" PRIu64 "\n", faults->armed[i].spec.text,
			faults->armed[i].fired);
	return 0;
}

static int do_set(struct request *request)
{
	return properties_set(&request->adapter->properties, &request->adapter->start_properties,
			      request->argument, request->error, sizeof(request->error));
}

static bool parse_number(const char *text, uint32_t min, uint32_t max, uint32_t *value)
{
	char *end;
	unsigned long number = strtoul(text, &end, 0);

	*value = number;
	return *text && !*end && number >= min && number <= max;
}

/* @text may be NULL. */
static int parse_syndrome(struct request *request, const char *text, uint32_t *syndrome)
{
	*syndrome = MLX5_INITIAL_SEG_HEALTH_SYNDROME_FW_INTERNAL_ERR;
	if (text && !parse_number(text, 1, UINT8_MAX, syndrome))
		return reject(request, "bad syndrome '%.40s'; expected 0x1 to 0xff", text);
	return 0;
}

static int do_fatal(struct request *request, const char *text)
{
	uint32_t syndrome;
	int err = parse_syndrome(request, text, &syndrome);

	if (err)
		return err;
	request->adapter->health.syndrome = syndrome;
	return 0;
}

static int do_warning(struct request *request, char *text)
{
	uint32_t syndrome, polls = 0;
	int err = parse_syndrome(request, strsep(&text, " "), &syndrome);

	if (err)
		return err;
	if (text && !parse_number(text, 0, UINT32_MAX, &polls))
		return reject(request, "bad number of polls '%.40s'", text);
	request->adapter->health.warning = syndrome;
	request->adapter->health.polls_to_warning = polls;
	return 0;
}

static int do_health(struct request *request)
{
	char *rest = request->argument;
	const char *state = strsep(&rest, " ");

	if (!strcmp(state, "fatal"))
		return do_fatal(request, rest);
	if (!strcmp(state, "error"))
		return do_warning(request, rest);
	if (rest || (strcmp(state, "stall") != 0 && strcmp(state, "resume") != 0))
		return reject(
			request,
			"expected health stall, health resume, health error [SYNDROME [POLLS]] or health fatal [SYNDROME]");
	request->adapter->health.stalled = !strcmp(state, "stall");
	return 0;
}

static int do_event(struct request *request)
{
	char *number = request->argument;
	const char *name = strsep(&number, " "), *object, *why;
	const struct event *event = event_by_name(name, request->error, sizeof(request->error));
	uint32_t id = 0;

	if (!event)
		return -EINVAL;
	object = event_object_name(event);
	if (!object && number)
		return reject(request, "%s is the port's, and takes no number", name);
	if (object && (!number || !parse_number(number, 0, UINT32_MAX, &id)))
		return reject(request, "%s takes the number of a %s", name, object);
	why = event_raise(request->fn, event, id);
	return why ? reject(request, "cannot raise %s: %s", name, why) : 0;
}

/* An adapter that loses its link is reset, and so touches no memory that the driver then frees. */
static int do_pci(struct request *request)
{
	bool down = !strcmp(request->argument, "down");

	if (!down && strcmp(request->argument, "up") != 0)
		return reject(request, "expected pci down or pci up");
	if (down)
		adapter_disable(request->adapter);
	for_each_function(fn, request->adapter) {
		if (down)
			pci_config_clear_master(fn);
		fn->pci_is_down = down;
	}
	return 0;
}

static int do_complete(struct request *request)
{
	unsigned int commands = 0, queues = 0;

	for (struct function *fn = request->fn; fn < request->end; fn++) {
		commands += command_queue_complete(fn);
		queues += send_queues_release(fn, false);
	}
	fprintf(request->reply, "commands %u\nqueues %u\n", commands, queues);
	return 0;
}

static uint32_t count_objects(const struct request *request, const struct object_type *type)
{
	uint32_t count = 0;

	for (const struct function *fn = request->fn; fn < request->end; fn++)
		count += object_count(&fn->objects, type);
	return count;
}

static int do_objects(struct request *request)
{
	uint32_t pages = 0;

	for (enum feature_id id = 0; id < FEATURE_COUNT; id++) {
		if (features[id]->is_present && !features[id]->is_present(request->fn))
			continue;
		for (struct object_type *const *type = features[id]->objects; type && *type; type++)
			fprintf(request->reply, "%s %u\n", (*type)->name,
				count_objects(request, *type));
	}
	for (const struct function *fn = request->fn; fn < request->end; fn++)
		pages += fn->pages.count;
	fprintf(request->reply, "pages %u\n", pages);
	return 0;
}

static int do_state(struct request *request)
{
	fprintf(request->reply, "dead %d\n", request->adapter->health.syndrome != 0);
	return 0;
}

static int do_spare(struct request *request)
{
	uint32_t keys = 0, pages = 0, eqs = 0;

	for (struct function *fn = request->fn; fn < request->end; fn++) {
		keys += mkey_count_free(fn);
		pages += pages_spare(fn);
		eqs += odp_count_event_queues(fn);
	}
	fprintf(request->reply, "mkey %u\npages %u\neq %u\n", keys, pages, eqs);
	return 0;
}

static void add_counter(struct traffic_counter *sum, const struct traffic_counter *counter)
{
	sum->packets += counter->packets;
	sum->bytes += counter->bytes;
}

static void print_counter(FILE *reply, const char *name, const struct traffic_counter *counter)
{
	fprintf(reply, "%s_packets %" PRIu64 "\n%s_bytes %" PRIu64 "\n", name, counter->packets,
		name, counter->bytes);
}

static int do_counters(struct request *request)
{
	const struct fabric *fabric = request->adapter->fabric;
	struct traffic_counter sent = {}, received = {};
	uint64_t blueflame_requests = 0;

	for (const struct function *fn = request->fn; fn < request->end; fn++) {
		add_counter(&sent, &fn->port->wire.sent);
		add_counter(&received, &fn->port->wire.received);
		blueflame_requests += fn->blueflame_requests;
	}
	print_counter(request->reply, "sent", &sent);
	print_counter(request->reply, "received", &received);
	print_counter(request->reply, "link_sent", &fabric->link_sent);
	print_counter(request->reply, "link_received", &fabric->link_received);
	fprintf(request->reply, "blueflame_requests %" PRIu64 "\n", blueflame_requests);
	return 0;
}

static int do_commands(struct request *request)
{
	audit_print_commands(&request->adapter->audit, request->reply);
	return 0;
}

static int do_stale(struct request *request)
{
	audit_take_stale(&request->adapter->audit, request->reply);
	return 0;
}

/* Dead firmware stays dead: the driver is the one to reset it, and may be doing so. */
static int do_reset(struct request *request)
{
	struct adapter *adapter = request->adapter;

	faults_disarm(&adapter->faults);
	adapter->properties = adapter->start_properties;
	adapter->health.stalled = false;
	adapter->health.warning = 0;
	for_each_function(fn, adapter) {
		fn->pci_is_down = false;
		events_restore_port(fn);
		command_queue_release(fn);
		send_queues_release(fn, true);
		pages_offer_again(fn);
	}
	return 0;
}

static const struct {
	const char *name;
	const char *argument; /* NULL if it takes none */
	int (*execute)(struct request *request);
	bool takes_port;
} requests[] = {
	{ "sync", "TOKEN", do_sync, false },
	{ "fault", "SPEC", do_fault, false },
	{ "faults", NULL, do_faults, false },
	{ "set", "KEY=VALUE,...", do_set, false },
	{ "health", "stall, resume, error or fatal", do_health, false },
	{ "event", "NAME [NUMBER]", do_event, true },
	{ "pci", "down or up", do_pci, false },
	{ "complete", NULL, do_complete, true },
	{ "objects", NULL, do_objects, true },
	{ "spare", NULL, do_spare, true },
	{ "counters", NULL, do_counters, true },
	{ "commands", NULL, do_commands, false },
	{ "stale", NULL, do_stale, false },
	{ "state", NULL, do_state, false },
	{ "reset", NULL, do_reset, false },
};

/* Takes the number off @line, and narrows the request that follows it to that port's function. */
static int choose_port(struct request *request, char **line)
{
	uint32_t count = request->adapter->function_count, port;
	const char *number = strsep(line, " ");

	if (!*line)
		return reject(request, "port takes NUMBER REQUEST");
	if (!parse_number(number, 1, count, &port))
		return reject(request, "bad port '%.40s'; the adapter started with ports=%u",
			      number, count);
	request->fn += port - 1;
	request->end = request->fn + 1;
	return 0;
}

static int dispatch(struct request *request, char *line)
{
	const char *name;
	bool has_port;

	/* Parts of a request are echoed, to a log or a terminal in the end. */
	for (const char *c = line; *c; c++)
		if (!isprint((unsigned char)*c))
			return reject(request, "a request is printable ASCII");
	name = strsep(&line, " ");
	has_port = !strcmp(name, "port");
	if (has_port && choose_port(request, &line))
		return -EINVAL;
	if (has_port)
		name = strsep(&line, " ") ?: "";
	request->argument = line && *line ? line : NULL;

	for (size_t i = 0; i < ARRAY_SIZE(requests); i++) {
		if (strcmp(name, requests[i].name) != 0)
			continue;
		if (!request->argument != !requests[i].argument)
			return reject(request, "%s takes %s", name,
				      requests[i].argument ?: "no argument");
		if (has_port && !requests[i].takes_port)
			return reject(request, "%s is for the whole adapter, and takes no port",
				      name);
		return requests[i].execute(request);
	}
	return reject(
		request,
		"unknown request '%.40s'; the requests are sync, fault, faults, set, health, event, pci, complete, objects, spare, counters, commands, stale, state, reset, port",
		name);
}

void control_execute(struct adapter *adapter, char *line, FILE *reply)
{
	struct request request = {
		.adapter = adapter,
		.fn = adapter->functions,
		.end = adapter->functions + adapter->function_count,
		.reply = reply,
	};

	if (dispatch(&request, line))
		fprintf(reply, "error %s\n", request.error);
	else
		fputs("ok\n", reply);
}
