// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/schedule.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "user/lib/util/alloc.h"
#include "user/sweep/schedule.h"
#include "vm/host/fingerprint.h"

#define UMR "UMR_WQE"
#define SEND "SEND_WQE"
/* Of a command that a step sends many times, the first few and the last are failed. */
#define MAX_NTH 6
#define MAX_WASTE 2
/* How far a queue may get ahead of its share, so that its guest need not be replaced. */
#define MAX_LEAD 6
/* In cheap trials, of a tenth of a second. The clock would make the order depend on the load. */
#define CHECK_COST 12
#define SLOW_COST 30
#define BOOT_COST 50
#define TIMEOUT_COST 80
#define OVERRUN_COST 400

/* Each queue's share of the time: without a reload, and with one. */
static const double shares[KIND_COUNT][2] = {
	[KIND_VALUE] = { 4, 1 },   [KIND_ALLOC] = { 10, 6 },	[KIND_REMOVE] = { 2, 0.2 },
	[KIND_FAIL] = { 9, 4 },	   [KIND_PERSIST] = { 2, 0.5 }, [KIND_TIMEOUT] = { 1, 0.3 },
	[KIND_FATAL] = { 1.5, 1 }, [KIND_EVENT] = { 1.5, 0.3 }, [KIND_KILL] = { 0.7, 0.2 },
};
#define PAIR_SHARE 3

void schedule_init(struct schedule *schedule, const struct hunt_plan *plan,
		   const struct workloads *workloads)
{
	*schedule = (struct schedule){ .plan = plan,
				       .workloads = workloads,
				       .known = json_object_new_object(),
				       .waste = json_object_new_object(),
				       .pair_turns = json_object_new_object(),
				       .counts = json_object_new_object() };
}

void schedule_free(struct schedule *schedule)
{
	for (int i = 0; i < QUEUE_COUNT; i++)
		free(schedule->queues[i].candidates);
	json_object_put(schedule->known);
	json_object_put(schedule->waste);
	json_object_put(schedule->pair_turns);
	json_object_put(schedule->counts);
}

void schedule_skip(struct schedule *schedule, const char *name)
{
	json_object_object_add(schedule->known, name, NULL);
}

/* FNV's low bits follow the text's last byte, so the high ones are folded in. */
static uint64_t draw(const struct hunt_plan *plan, const char *name)
{
	__autofree char *text = format("%u %s %u", plan->seed, name, plan->seed);
	uint64_t lot = FINGERPRINT_START;

	fingerprint_text(&lot, text);
	return lot ^ lot >> 32;
}

static const char *object_event(const char *command)
{
	static const char *const events[][2] = {
		{ "*_QP", "qp_fatal" },
		{ "*_CQ", "cq_err" },
		{ "*_RQ", "wq_fatal" },
		{ "*_@(RMP|SRQ)", "srq_err" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(events) && !is_release(command); i++)
		if (!fnmatch(events[i][0], command, FNM_EXTMATCH))
			return events[i][1];
	return NULL;
}

static char *point_of(const struct hunt_fault *fault)
{
	return format("%.*s", (int)strcspn(fault->text, ":"), fault->text);
}

static bool is_object_event(const struct hunt_fault *fault)
{
	__autofree char *command = point_of(fault);

	return object_event(command) && strstr(fault->text, object_event(command));
}

/* Trials of a class probably end alike. Many workloads have steps of the same name and purpose. */
static char *class_of(const struct hunt_fault *fault, const char *workload, bool by_step)
{
	int length = strcspn(fault->text, fault->kind == KIND_ALLOC ? "" : ":=");
	const char *kind = fault_kind_names[fault->kind];

	if (fault->kind == KIND_VALUE)
		return format("%s %.*s %s", kind, length, fault->text, workload);
	if (after_prefix(fault->text, SEND ":syndrome"))
		length = strcspn(fault->text, ",");
	/* It matters little which command the port's event follows. */
	if (strstr(fault->text, "event=") && !is_object_event(fault))
		return format("%s %s", kind, by_step ? fault->step : "");
	return format("%s %.*s %s", kind, length, fault->text,
		      by_step || !length || after_prefix(fault->text, COPY_SITE ":") ? fault->step :
										       "");
}

/* Counts @class in @seen, and returns how often it was there before. */
static unsigned int take_turn(json_object *seen, const char *class)
{
	unsigned int before = json_integer(seen, class);

	json_set_integer(seen, class, before + 1);
	return before;
}

/* Pairs come one by one. Each goes behind those that are as new as itself. */
static void place_last_pair(struct schedule *schedule, struct queue *queue)
{
	struct candidate pair = queue->candidates[queue->count - 1];
	__autofree char *first = class_of(&pair.trial.faults[0], pair.trial.workload, false);
	__autofree char *second = class_of(&pair.trial.faults[1], pair.trial.workload, false);
	__autofree char *class = format("%s %s", first, second);
	size_t place = queue->count - 1;

	pair.round = take_turn(schedule->pair_turns, class);
	for (; place > queue->next && queue->candidates[place - 1].round > pair.round; place--)
		queue->candidates[place] = queue->candidates[place - 1];
	queue->candidates[place] = pair;
}

static bool is_wanted(const struct hunt_plan *plan, const char *name)
{
	for_each_string(pattern, &plan->only)
		if (contains_pattern(name, pattern))
			return true;
	return !plan->only.count;
}

/* A shard is chosen by name, so that shards agree even where their surveys differ. */
static void enqueue(struct schedule *schedule, const struct hunt_trial *trial)
{
	const struct workload_info *workload = workload_named(schedule->workloads, trial->workload);
	const struct hunt_plan *plan = schedule->plan;
	__autofree char *name = trial_name(trial);
	bool is_pair = trial->fault_count > 1;
	uint64_t lot = draw(plan, name);
	struct queue *queue;

	if (!workload || !trial->fault_count ||
	    !(plan->kinds >> trial->faults[trial->fault_count - 1].kind & 1) ||
	    (!is_pair && lot % plan->shards != plan->shard) || !is_wanted(plan, name))
		return;
	queue = &schedule->queues[is_pair ? QUEUE_PAIRS :
					    2 * trial->faults[0].kind + workload->reloads];
	/* One that has been made keeps its turn, so that a resumed hunt goes on in the same order. */
	*append(queue->candidates, queue->count) = (struct candidate){
		.trial = *trial,
		.workload = workload,
		.lot = lot,
		.is_taken = json_object_object_get_ex(schedule->known, name, NULL),
	};
	schedule_skip(schedule, name);
	if (is_pair)
		place_last_pair(schedule, queue);
}

static __printf(5, 6) void offer(struct schedule *schedule, const struct workload_info *workload,
				 enum fault_kind kind, const char *step, const char *fmt, ...)
{
	struct hunt_trial trial = {};
	__autofree char *text = NULL;
	va_list args;

	va_start(args, fmt);
	text = vformat(fmt, args);
	va_end(args);
	snprintf(trial.workload, sizeof(trial.workload), "%s", workload->name);
	add_fault(&trial, kind, step, "%s", text);
	enqueue(schedule, &trial);
}

static char *refusal(const char *point, long nth)
{
	if (!strcmp(point, UMR))
		return format(UMR ":syndrome=0x6,nth=%ld", nth);
	return format("%s:status=0x%x,nth=%ld", point, usual_refusal(point), nth);
}

/* The driver makes a different errno of each status, and some of those have paths of their own. */
static char *other_refusal(const char *point, long nth, uint64_t lot)
{
	static const uint8_t statuses[] = { 0x1, 0x2, 0x3, 0x4,	 0x5,  0x6,  0x7,  0x8,
					    0x9, 0xa, 0xf, 0x10, 0x30, 0x40, 0x50, 0x51 };

	if (!strcmp(point, UMR) || is_release(point))
		return refusal(point, nth);
	return format("%s:status=%#x,nth=%ld", point, statuses[lot % ARRAY_SIZE(statuses)], nth);
}

/* Only sends are counted, so there may be no receive to fail. */
static void offer_failed_transfers(struct schedule *schedule, const struct workload_info *workload,
				   const char *step, long nth, bool is_last)
{
	static const uint8_t local[] = { 0x1, 0x2, 0x4 };
	static const uint8_t all[] = {
		0x1, 0x2, 0x4, 0x6, 0x10, 0x11, 0x12, 0x13, 0x14, 0x15, 0x16
	};

	/* The first sends of a connection are datagrams, which get no answer. */
	if (workload->has_kernel_connection && is_last)
		for (size_t i = 0; i < ARRAY_SIZE(all); i++)
			offer(schedule, workload, KIND_FAIL, step, SEND ":syndrome=%#x,nth=%ld",
			      all[i], nth);
	else
		offer(schedule, workload, KIND_FAIL, step, SEND ":syndrome=%#x,nth=%ld",
		      local[nth % ARRAY_SIZE(local)], nth);
	offer(schedule, workload, KIND_FAIL, step, "RECV_WQE:syndrome=0x4,nth=%ld", nth);
	offer(schedule, workload, KIND_FATAL, step, SEND ":hang=1,nth=%ld", nth);
}

static void offer_faults(struct schedule *schedule, const struct workload_info *workload,
			 const char *step, const char *point, long nth)
{
	static const char *const port_events[] = { "port_down", "pkey_change",
						   "client_reregister" };
	__autofree char *failure = refusal(point, nth), *name = format("%s %s", step, failure);
	uint64_t lot = draw(schedule->plan, name);
	__autofree char *lasting = other_refusal(point, nth, lot);

	offer(schedule, workload, KIND_FAIL, step, "%s", failure);
	offer(schedule, workload, KIND_PERSIST, step, "%s,times=-1", lasting);
	offer(schedule, workload, KIND_KILL, step, "%s:hang=1,nth=%ld", point, nth);
	if (!strcmp(point, UMR)) {
		offer(schedule, workload, KIND_FATAL, step, UMR ":hang=1,nth=%ld", nth);
		return;
	}
	/* When the faults end, a hung command fails, and a delayed one is carried out. */
	offer(schedule, workload, KIND_TIMEOUT, step, "%s:hang=1,nth=%ld", point, nth);
	offer(schedule, workload, KIND_TIMEOUT, step, "%s:delay_ms=9000,nth=%ld", point, nth);
	offer(schedule, workload, KIND_FATAL, step, "%s:fatal=1,nth=%ld", point, nth);
	offer(schedule, workload, KIND_FATAL, step, "%s:fatal=1,late=1,nth=%ld", point, nth);
	offer(schedule, workload, KIND_EVENT, step, "%s:event=%s,nth=%ld", point,
	      port_events[lot % ARRAY_SIZE(port_events)], nth);
	if (object_event(point))
		offer(schedule, workload, KIND_EVENT, step, "%s:event=%s,nth=%ld", point,
		      object_event(point), nth);
}

/* Returns {STEP: {POINT: count}}. */
static json_object *read_counts(json_object *report)
{
	json_object *steps = json_object_new_object(), *line;

	for (size_t i = 0; (line = json_element(report, "count", i)); i++) {
		char step[NAME_SIZE], point[NAME_SIZE];
		const char *text = json_object_get_string(line);
		int end = 0;

		/* A stored survey may count allocations too, which are no fault point. */
		if (sscanf(text, "%47s %47s%n", step, point, &end) == 2 &&
		    strcmp(point, "alloc") != 0)
			json_set_integer(json_ensure_object(steps, step), point,
					 strtol(text + end, NULL, 10));
	}
	return steps;
}

static void offer_step(struct schedule *schedule, const struct workload_info *workload,
		       const char *step, json_object *points)
{
	json_object_object_foreach(points, point, number) {
		long count = json_object_get_int64(number);

		for (long nth = 1; nth <= count; nth++) {
			if (nth > MAX_NTH && nth != count)
				continue;
			if (!strcmp(point, SEND))
				offer_failed_transfers(schedule, workload, step, nth, nth == count);
			else
				offer_faults(schedule, workload, step, point, nth);
		}
	}
}

static void offer_site(struct schedule *schedule, const struct workload_info *workload,
		       const char *line)
{
	__autofree char *step = format("%.*s", (int)strcspn(line, " "), line);

	if (line[strlen(step)])
		offer(schedule, workload, KIND_ALLOC, step, "%s", line + strlen(step) + 1);
}

void schedule_add_survey(struct schedule *schedule, const struct workload_info *workload,
			 json_object *report)
{
	json_object *steps = read_counts(report), *value;

	json_object_object_add(schedule->counts, workload->name, steps);
	json_object_object_foreach(steps, step, points)
		offer_step(schedule, workload, step, points);
	for (size_t i = 0; (value = json_element(report, "site", i)); i++)
		offer_site(schedule, workload, json_object_get_string(value));
	for (size_t i = 1; i < workload->steps.count && !workload->reloads; i++)
		offer(schedule, workload, KIND_REMOVE, workload->steps.items[i], "%s", "");
	for (size_t i = 0; (value = json_element(report, "value", i)); i++)
		offer(schedule, workload, KIND_VALUE, "", "%s", json_object_get_string(value));
}

static int compare_candidates(const void *a, const void *b)
{
	const struct candidate *first = a, *second = b;

	if (first->round != second->round)
		return first->round < second->round ? -1 : 1;
	return (first->lot > second->lot) - (first->lot < second->lot);
}

/*
 * A refusal that lasts is new mostly to code that has to get rid of something, and a loop's second
 * allocation to code that has to undo the first.
 */
static bool is_promising(const struct hunt_fault *fault)
{
	__autofree char *command = point_of(fault);

	if (fault->kind == KIND_ALLOC)
		return !contains_pattern(fault->text, "+*:");
	return fault->kind != KIND_PERSIST || is_release(command);
}

/* First comes one trial for each command, then one for each step that sends it, and so on. */
static void sort_queue(struct queue *queue)
{
	__autoput json_object *commands = json_object_new_object(),
			      *steps = json_object_new_object();

	if (!queue->count)
		return;
	/* A command's first call goes before its later ones. */
	for (size_t i = 0; i < queue->count; i++)
		queue->candidates[i].round =
			contains_pattern(queue->candidates[i].trial.faults[0].text, "nth=[2-9]");
	qsort(queue->candidates, queue->count, sizeof(*queue->candidates), compare_candidates);
	for (size_t i = 0; i < queue->count; i++) {
		struct candidate *candidate = &queue->candidates[i];
		const struct hunt_fault *fault = &candidate->trial.faults[0];
		__autofree char *command = class_of(fault, candidate->trial.workload, false);
		__autofree char *step = class_of(fault, candidate->trial.workload, true);

		candidate->round = take_turn(steps, step) + 1;
		if (!take_turn(commands, command) && is_promising(fault))
			candidate->round = 0;
	}
	qsort(queue->candidates, queue->count, sizeof(*queue->candidates), compare_candidates);
}

static bool hits_last_step(const struct candidate *candidate)
{
	const struct workload_info *workload = candidate->workload;

	return step_index(workload, candidate->trial.faults[0].step) + 1 == workload->steps.count;
}

static void promote(struct schedule *schedule, json_object *seen, bool reloads, bool only_last)
{
	struct queue *first = &schedule->queues[QUEUE_FIRST];
	struct queue *queue = &schedule->queues[2 * KIND_FAIL + reloads];

	for (size_t i = 0; i < queue->count; i++) {
		struct candidate *each = &queue->candidates[i];
		__autofree char *class = class_of(each->trial.faults, "", false);

		if ((only_last && !hits_last_step(each)) || take_turn(seen, class) ||
		    each->is_taken)
			continue;
		*append(first->candidates, first->count) = *each;
		each->is_taken = true;
	}
}

/*
 * Before all else, each command fails once: without a reload, if it is sent without one. Else a
 * last step is best, since a later bind would hide what the failure leaves in firmware.
 */
static void promote_each_command(struct schedule *schedule)
{
	__autoput json_object *seen = json_object_new_object();

	promote(schedule, seen, false, false);
	promote(schedule, seen, true, true);
	promote(schedule, seen, true, false);
}

void schedule_sort(struct schedule *schedule)
{
	for (int i = 0; i < QUEUE_PAIRS; i++)
		sort_queue(&schedule->queues[i]);
	promote_each_command(schedule);
}

static void add_pair(json_object *pairs, const struct hunt_trial *trial, enum fault_kind kind,
		     const char *step, const char *text)
{
	struct hunt_trial pair = *trial;

	add_fault(&pair, kind, step, "%s", text);
	json_object_array_add(pairs, hunt_trial_to_json(&pair));
}

/* Fails each command of @points once more than @usual has it. */
static void pair_with_commands(json_object *pairs, const struct hunt_trial *trial, const char *step,
			       json_object *points, json_object *usual)
{
	if (!points)
		return;
	json_object_object_foreach(points, point, count) {
		long nth = json_integer(usual, point) + 1;
		__autofree char *failure = refusal(point, nth);

		if (nth <= json_object_get_int64(count) && strcmp(point, SEND) != 0)
			add_pair(pairs, trial, KIND_FAIL, step, failure);
	}
}

/* The commands of @step in the survey, or NULL. */
static json_object *usual_commands(const struct schedule *schedule, const struct hunt_trial *trial,
				   const char *step)
{
	return json_object_object_get(json_object_object_get(schedule->counts, trial->workload),
				      step);
}

static bool takes_second_fault(const struct schedule *schedule, const struct hunt_trial *trial)
{
	return (schedule->plan->kinds >> KIND_PAIR & 1) && trial->fault_count == 1 &&
	       *trial->faults[0].step;
}

void pair_with_error_path(const struct schedule *schedule, const struct hunt_trial *trial,
			  json_object *report, json_object *pairs)
{
	__autoput json_object *counts = read_counts(report);
	const char *step = trial->faults[0].step;

	if (takes_second_fault(schedule, trial))
		pair_with_commands(pairs, trial, step, json_object_object_get(counts, step),
				   usual_commands(schedule, trial, step));
}

void pair_with_next_step(const struct schedule *schedule, const struct hunt_trial *trial,
			 json_object *pairs)
{
	const struct workload_info *workload = workload_named(schedule->workloads, trial->workload);
	size_t next = step_index(workload, trial->faults[0].step) + 1;

	if (takes_second_fault(schedule, trial) && next < workload->steps.count)
		pair_with_commands(pairs, trial, workload->steps.items[next],
				   usual_commands(schedule, trial, workload->steps.items[next]),
				   NULL);
}

void schedule_add_pairs(struct schedule *schedule, json_object *pairs)
{
	for (size_t i = 0; i < json_object_array_length(pairs); i++) {
		struct hunt_trial pair;

		if (!hunt_trial_from_json(json_object_array_get_idx(pairs, i), &pair))
			enqueue(schedule, &pair);
	}
}

static char *waste_class(const struct schedule *schedule, const struct hunt_trial *trial)
{
	__autofree char *class = NULL;

	if (!trial->fault_count)
		return copy_string(trial->workload);
	class = class_of(&trial->faults[trial->fault_count - 1], trial->workload, false);
	return format("%s %d", class,
		      workload_named(schedule->workloads, trial->workload)->reloads);
}

static bool must_wait(const struct schedule *schedule, const struct hunt_trial *trial)
{
	__autofree char *class = waste_class(schedule, trial);

	return json_integer(schedule->waste, class) >= MAX_WASTE ||
	       json_integer(schedule->waste, trial->workload);
}

void schedule_discourage(struct schedule *schedule, const struct hunt_trial *trial)
{
	__autofree char *class = waste_class(schedule, trial);

	take_turn(schedule->waste, class);
}

/* With @sim, only one that has it will do, and none of a later round than the first. */
static struct candidate *first_in(const struct schedule *schedule, struct queue *queue,
				  const char *sim, bool is_picky)
{
	const struct candidate *first = NULL;

	while (queue->next < queue->count && queue->candidates[queue->next].is_taken)
		queue->next++;
	for (size_t i = queue->next; i < queue->count; i++) {
		struct candidate *candidate = &queue->candidates[i];
		bool suits = !sim || !strcmp(sim, candidate->workload->sim);

		if (first && candidate->round > first->round)
			break;
		if (candidate->is_taken || (first && !suits) ||
		    (is_picky && must_wait(schedule, &candidate->trial)))
			continue;
		if (suits)
			return candidate;
		first = candidate;
	}
	return NULL;
}

static double time_had(const struct schedule *schedule, int queue)
{
	const struct queue *own = &schedule->queues[queue];
	double next = 1;

	if (queue == QUEUE_FIRST)
		return -1;
	if (queue == QUEUE_PAIRS)
		return (own->cost + next) / PAIR_SHARE;
	/* With its next trial counted, a slow kind does not start at once. */
	if (queue % 2 || queue / 2 == KIND_REMOVE || queue / 2 == KIND_FATAL)
		next += CHECK_COST;
	if (queue / 2 == KIND_TIMEOUT)
		next += TIMEOUT_COST;
	return (own->cost + next) / shares[queue / 2][queue % 2];
}

struct choice {
	struct candidate *candidate;
	int queue;
};

static struct choice choose(struct schedule *schedule, const char *sim, bool is_picky)
{
	struct choice best = { NULL, -1 };

	for (int i = 0; i < QUEUE_COUNT; i++) {
		struct candidate *candidate;

		if (best.candidate && time_had(schedule, i) >= time_had(schedule, best.queue))
			continue;
		candidate = first_in(schedule, &schedule->queues[i], sim, is_picky);
		if (candidate)
			best = (struct choice){ candidate, i };
	}
	return best;
}

int schedule_next(struct schedule *schedule, const char *sim, struct hunt_trial *trial)
{
	struct choice best = choose(schedule, NULL, true), at_hand = choose(schedule, sim, true);

	if (at_hand.candidate &&
	    time_had(schedule, at_hand.queue) <= time_had(schedule, best.queue) + MAX_LEAD)
		best = at_hand;
	if (!best.candidate)
		best = choose(schedule, NULL, false);
	if (!best.candidate)
		return -1;
	best.candidate->is_taken = true;
	*trial = best.candidate->trial;
	schedule->queues[best.queue].cost +=
		(trial->faults[0].kind == KIND_TIMEOUT ? TIMEOUT_COST : 1) +
		best.candidate->workload->is_slow * SLOW_COST;
	return best.queue;
}

void schedule_charge(struct schedule *schedule, int queue, const struct trial_result *result)
{
	schedule->queues[queue].cost += result->was_checked * CHECK_COST +
					result->spent_guest * BOOT_COST +
					!!reported(result->report, "overran") * OVERRUN_COST;
}
