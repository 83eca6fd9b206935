// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/run/evaluate.h"

#include <string.h>
#include <sys/wait.h>

#include "user/lib/sys/kmsg.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/printable.h"
#include "user/lib/util/signal_name.h"

/* Of each kind of record, so that a scenario that floods them costs no memory. */
#define MAX_RECORDS 64

static void add_line(struct strings *lines, const char *line)
{
	if (lines->count < MAX_RECORDS)
		strings_add(lines, line);
}

void evaluate_record(void *context, const char *line, size_t length)
{
	struct evaluation *evaluation = context;
	struct result *result = evaluation->result;
	__autofree char *record = printable(line, length);
	char *text = record;
	const char *key = strsep(&text, " ");

	if (!text)
		return;
	if (!strcmp(key, "verdict") || !strcmp(key, "control"))
		strings_free(&evaluation->armed);
	if (!strcmp(key, "verdict")) {
		result->verdict = parse_verdict(text);
	} else if (!strcmp(key, "expected")) {
		result->expected = parse_verdict(text);
	} else if (!strcmp(key, "reason")) {
		reformat(&result->reason, "%s", text);
	} else if (!strcmp(key, "known")) {
		reformat(&result->known, "%s", text);
	} else if (!strcmp(key, "kernel-fault") && !evaluation->kernel_fault) {
		reformat(&evaluation->awaited_fault, "%s", text);
	} else if (!strcmp(key, "intended")) {
		add_line(&evaluation->intended, text);
	} else if (!strcmp(key, "excuse")) {
		evaluation->excuses_leaks |= !strcmp(text, "leaks");
		evaluation->excuses_stuck |= !strcmp(text, "stuck");
	} else if (!strcmp(key, "unrestored")) {
		evaluation->unrestored = true;
	} else if (!strcmp(key, "evidence")) {
		add_line(&result->evidence, text);
	} else if (!strcmp(key, "mapped")) {
		add_line(&result->mapped_paths, text);
	} else if (!strcmp(key, "armed")) {
		add_line(&evaluation->armed, text);
	} else if (!strcmp(key, "injected") && !strings_contain(&result->injected, text)) {
		add_line(&result->injected, text);
	} else if (!strcmp(key, "control") && result->control_count < MAX_RECORDS) {
		struct control_result *control = append(result->controls, result->control_count);

		control->verdict = parse_verdict(strsep(&text, " "));
		control->name = copy_string(text ?: "");
	} else if (!strcmp(key, "library") && result->library_count < MAX_RECORDS) {
		struct library *library = append(result->libraries, result->library_count);

		library->name = copy_string(strsep(&text, " "));
		library->version = copy_string(text ?: "");
	} else if (!strcmp(key, "pinned") && result->pinned_count < MAX_RECORDS) {
		struct pinned_queue *point = append(result->pinned, result->pinned_count);

		point->queue = copy_string(strsep(&text, " "));
		point->entries = strtoll(text ?: "", &text, 10);
		point->bytes = strtoll(text, NULL, 10);
	}
}

static void take_report(struct evaluation *evaluation, const char *line)
{
	char **slot = &evaluation->kernel_fault;

	for_each_string(pattern, &evaluation->intended)
		if (after_prefix(line, "WARNING: ") && contains_pattern(line, pattern))
			slot = &evaluation->intended_warning;
	if (*slot)
		return;
	*slot = printable(line, strlen(line));
	if (slot == &evaluation->kernel_fault)
		evaluation->first_report = evaluation->reports.reports;
}

void evaluate_kernel_line(void *context, const char *line, size_t length)
{
	struct evaluation *evaluation = context;

	if (!follow_fault(&evaluation->reports, line))
		return;
	if (evaluation->reports.lines == 1)
		take_report(evaluation, kernel_message(line));
	if (evaluation->reports.reports == evaluation->first_report && evaluation->awaited_fault)
		evaluation->saw_awaited |= contains_pattern(line, evaluation->awaited_fault);
}

void evaluate_peer_line(void *context, const char *line, size_t length)
{
	struct evaluation *evaluation = context;
	const char *message = kernel_message(line);

	if (!evaluation->peer_fault && is_kernel_fault(line))
		evaluation->peer_fault = printable(message, strlen(message));
}

/* A later call gives a weightier reason; the one that it replaces becomes evidence. */
static __printf(2, 3) void overrule(struct evaluation *evaluation, const char *fmt, ...)
{
	struct result *result = evaluation->result;
	va_list args;

	if (result->verdict == BROKEN && result->reason)
		strings_add(&result->evidence, result->reason);
	free(result->reason);
	va_start(args, fmt);
	result->reason = vformat(fmt, args);
	va_end(args);
	result->verdict = BROKEN;
}

static void evaluate_exit(struct evaluation *evaluation, const struct job_end *end)
{
	if (end->timed_out)
		overrule(evaluation, "the executable ran past its time limit");
	else if (WIFSIGNALED(end->status))
		overrule(evaluation, "the executable died of %s",
			 signal_name(WTERMSIG(end->status)).text);
	else if (evaluation->result->verdict == UNKNOWN)
		overrule(evaluation,
			 "the executable exited with status %d and no verdict; see its output.log",
			 WEXITSTATUS(end->status));
}

/* Then the damage that followed is no news, even if the scenario did not live to tell. */
static bool fault_is_symptom(struct evaluation *evaluation)
{
	struct result *result = evaluation->result;

	if (!evaluation->saw_awaited)
		return false;
	if (result->verdict == UNKNOWN) {
		result->verdict = REPRODUCED;
		strings_add(&result->evidence, evaluation->kernel_fault);
	}
	return result->verdict == REPRODUCED;
}

static void evaluate_damage(struct evaluation *evaluation, const struct job_end *end,
			    const char *leaks)
{
	struct result *result = evaluation->result;
	unsigned long taint =
		end->taint & TAINT_FAULTS & ~(evaluation->intended_warning ? TAINT_WARN : 0);

	if (end->leaks.count && evaluation->excuses_leaks)
		strings_addf(&result->evidence, "left behind: %s", leaks);
	else if (end->leaks.count)
		overrule(evaluation, "leaked %s", leaks);
	if (end->stuck && !(evaluation->excuses_stuck && result->verdict == REPRODUCED))
		overrule(evaluation, "left %u process%s in uninterruptible sleep", end->stuck,
			 end->stuck == 1 ? "" : "es");
	if (evaluation->peer_fault)
		overrule(evaluation, "the peer's kernel logged: %s", evaluation->peer_fault);
	if (evaluation->kernel_fault)
		overrule(evaluation, "the kernel logged: %s", evaluation->kernel_fault);
	else if (taint && evaluation->on_host)
		strings_addf(
			&result->evidence,
			"the kernel has a new taint (0x%lx), but no report of a fault names this scenario",
			taint);
	else if (taint)
		overrule(evaluation, "the kernel reported a fault (new taint 0x%lx); see dmesg",
			 taint);
}

static void close_case(struct evaluation *evaluation, bool damaged)
{
	for_each_string(fault, &evaluation->armed)
		if (!strings_contain(&evaluation->result->injected, fault))
			add_line(&evaluation->result->injected, fault);
	strings_free(&evaluation->armed);
	if (evaluation->intended_warning)
		strings_addf(&evaluation->result->evidence, "the driver warned on purpose: %s",
			     evaluation->intended_warning);
	evaluation->damaged = damaged || evaluation->intended_warning || evaluation->peer_fault ||
			      evaluation->unrestored;
	free(evaluation->peer_fault);
	free(evaluation->kernel_fault);
	free(evaluation->awaited_fault);
	free(evaluation->intended_warning);
	strings_free(&evaluation->intended);
}

void evaluate_end(struct evaluation *evaluation, const struct job_end *end)
{
	__autofree char *leaks = strings_join(&end->leaks, ", ");

	if (end->refusal && *end->refusal) {
		overrule(evaluation, "%s", end->refusal);
	} else if (!fault_is_symptom(evaluation)) {
		evaluate_exit(evaluation, end);
		evaluate_damage(evaluation, end, leaks);
	} else if (end->leaks.count) {
		strings_addf(&evaluation->result->evidence, "left behind: %s", leaks);
	}
	for_each_string(check, &end->unchecked)
		strings_addf(&evaluation->result->evidence, "not checked: %s", check);
	close_case(evaluation, end->leaks.count || end->stuck || end->device_lost ||
				       evaluation->kernel_fault || (end->taint & TAINT_FAULTS));
}

void evaluate_loss(struct evaluation *evaluation, const char *loss)
{
	if (fault_is_symptom(evaluation))
		strings_addf(&evaluation->result->evidence, "then %s", loss);
	else
		overrule(evaluation, "%s%s%s", loss, evaluation->kernel_fault ? ": " : "",
			 evaluation->kernel_fault ?: "");
	close_case(evaluation, true);
}

void evaluate_mishap(struct evaluation *evaluation, const char *mishap)
{
	overrule(evaluation, "%s", mishap);
	close_case(evaluation, true);
}
