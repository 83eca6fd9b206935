// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/run/evaluate.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <string.h>

#include "user/lib/sys/kernel_fault.h"
#include "user/lib/util/alloc.h"
#include "user/run/bystanders.h"

#define WARNING "[    5.1] WARNING: CPU: 0 PID: 9 at lib/list_debug.c:1 some_function+0x1/0x2"

static struct result result;
static struct evaluation evaluation;

static void begin(void)
{
	evaluation.result = &result;
}

static void finish(void)
{
	result_free(&result);
}

TestSuite(evaluation, .init = begin, .fini = finish);

static void record(const char *line)
{
	evaluate_record(&evaluation, line, strlen(line));
}

static void kernel_says(const char *line)
{
	evaluate_kernel_line(&evaluation, line, strlen(line));
}

Test(evaluation, faults_and_ordinary_lines)
{
	cr_assert(is_kernel_fault(WARNING));
	cr_assert(is_kernel_fault("WARNING: mm/gup.c:61 at f+0x1/0x2, CPU#0: a/1"));
	cr_assert(is_kernel_fault("[ 1.0] BUG kmalloc-64 (Not tainted): Poison overwritten"));
	cr_assert(is_kernel_fault("[ 1.0] Oops: general protection fault, probably"));
	cr_assert(is_kernel_fault("[ 1.0] rcu: INFO: rcu_preempt detected stalls on CPUs"));
	cr_assert_not(is_kernel_fault("[ 1.0] a.out[7]: segfault at 0 ip 0 sp 0 error 4"));
	cr_assert_not(is_kernel_fault("[ 1.0] driver: DEBUG: a WARNING: of its own"));
}

Test(evaluation, a_clean_end_leaves_the_verdict)
{
	record("control absent two words");
	record("verdict reproduced");
	evaluate_end(&evaluation, &(struct job_end){});
	cr_assert(result.verdict == REPRODUCED && !evaluation.damaged);
	cr_assert_str_eq(result.controls[0].name, "two words");
}

Test(evaluation, a_panic_leaves_the_faults_of_its_case_labelled)
{
	record("armed the control's");
	record("control absent first");
	record("armed the trigger's");
	record("armed the trigger's");
	evaluate_loss(&evaluation, "the guest went down");
	cr_assert_eq(result.injected.count, 1);
	cr_assert_str_eq(result.injected.items[0], "the trigger's");
}

Test(evaluation, a_case_that_ends_lists_its_faults_itself)
{
	record("armed one that never came");
	record("verdict absent");
	evaluate_end(&evaluation, &(struct job_end){});
	cr_assert_eq(result.injected.count, 0);
}

Test(evaluation, no_verdict_is_broken)
{
	record("verdict wonderful");
	evaluate_end(&evaluation, &(struct job_end){});
	cr_assert_eq(result.verdict, BROKEN);
}

Test(evaluation, a_skip_does_not_hide_a_warning)
{
	kernel_says(WARNING);
	record("verdict skipped");
	evaluate_end(&evaluation, &(struct job_end){});
	cr_assert(result.verdict == BROKEN && evaluation.damaged);
	cr_assert(strstr(result.reason, "some_function"));
}

Test(evaluation, taint_tells_of_a_fault_that_the_log_lost)
{
	record("verdict absent");
	evaluate_end(&evaluation, &(struct job_end){ .taint = 1 << 9 });
	cr_assert_eq(result.verdict, BROKEN);
}

Test(evaluation, a_declared_fault_may_take_the_guest_down)
{
	record("kernel-fault WARNING:*some_function");
	kernel_says(WARNING);
	evaluate_loss(&evaluation, "the guest went down");
	cr_assert(result.verdict == REPRODUCED && evaluation.damaged);
}

Test(evaluation, but_not_another_one)
{
	record("kernel-fault WARNING:*other_function");
	kernel_says(WARNING);
	evaluate_loss(&evaluation, "the guest went down");
	cr_assert_eq(result.verdict, BROKEN);
}

Test(evaluation, nor_one_from_before_the_trigger)
{
	kernel_says(WARNING);
	record("kernel-fault WARNING:*some_function");
	record("verdict reproduced");
	evaluate_end(&evaluation, &(struct job_end){});
	cr_assert_eq(result.verdict, BROKEN);
}

Test(evaluation, a_flood_of_records_is_bounded)
{
	for (int i = 0; i < 100000; i++)
		record(i % 2 ? "evidence more" : "control absent more");
	cr_assert(result.evidence.count < 100 && result.control_count < 100);
}

static void kernel_oopses_in(const char *place)
{
	kernel_says("[ 6.0] BUG: unable to handle page fault for address: 0000000000001234");
	kernel_says("[ 6.0] Oops: 0000 [#1] PREEMPT SMP NOPTI");
	kernel_says(place);
	kernel_says("[ 6.0] Call Trace:");
	kernel_says("[ 6.0] ---[ end trace 0000000000000000 ]---");
}

static void kernel_warns(void)
{
	kernel_says(WARNING);
	kernel_says("[ 5.1] Call Trace:");
}

Test(evaluation, an_intended_warning_is_evidence_and_costs_the_guest)
{
	record("intended some_function");
	record("excuse leaks");
	kernel_warns();
	record("verdict absent");
	evaluate_end(&evaluation, &(struct job_end){ .taint = TAINT_WARN,
						     .leaks = { (char *[]){ "1 cq", NULL }, 1 } });
	cr_assert(result.verdict == ABSENT && evaluation.damaged);
	cr_assert_str_eq(result.evidence.items[0], "left behind: 1 cq");
	cr_assert(strstr(result.evidence.items[1], "on purpose: WARNING"));
}

Test(evaluation, the_symptom_may_be_any_line_of_the_first_unintended_report)
{
	record("intended some_function");
	record("kernel-fault RIP: 0010:culprit");
	kernel_warns();
	kernel_oopses_in("[ 6.0] RIP: 0010:culprit+0x1/0x2");
	evaluate_loss(&evaluation, "the guest went down");
	cr_assert_eq(result.verdict, REPRODUCED);
}

Test(evaluation, another_oops_before_it_is_not_the_symptom)
{
	record("kernel-fault RIP: 0010:culprit");
	kernel_oopses_in("[ 6.0] RIP: 0010:bystander+0x1/0x2");
	kernel_oopses_in("[ 6.0] RIP: 0010:culprit+0x1/0x2");
	record("verdict reproduced");
	evaluate_end(&evaluation, &(struct job_end){});
	cr_assert_eq(result.verdict, BROKEN);
}

Test(evaluation, only_the_symptom_may_be_unkillable)
{
	record("excuse stuck");
	record("verdict absent");
	evaluate_end(&evaluation, &(struct job_end){ .stuck = 1 });
	cr_assert_eq(result.verdict, BROKEN);
}

/* No process has that id, so only the name tells. Returns whether the report is the scenario's. */
static bool counts(const char *first, const char *task, const char *frame, bool disturbs)
{
	__autofree char *cpu =
		format("[ 7.0] CPU: 0 UID: 0 PID: 5000000 Comm: %s Not tainted 6.12.1", task);
	const char *lines[] = { first,
				"[ 7.0] Modules linked in: mlx5_ib ib_core",
				cpu,
				"[ 7.0] Call Trace:",
				"[ 7.0]  ? ib_stale+0x1/0x2 [ib_core]",
				frame };
	struct bystander_filter filter = { .scenario = "memlock.create_cq",
					   .disturbs = disturbs,
					   .on_line = evaluate_peer_line,
					   .context = &evaluation };
	bool is_ours;

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++)
		bystander_filter_line(&filter, lines[i], strlen(lines[i]));
	bystander_filter_flush(&filter);
	is_ours = evaluation.peer_fault;
	cr_expect_eq(filter.foreign.count, !is_ours);
	strings_free(&filter.foreign);
	free(evaluation.peer_fault);
	evaluation.peer_fault = NULL;
	return is_ours;
}

Test(evaluation, whose_report_it_is_on_a_shared_machine)
{
	const char *rdma = "[ 7.0]  uar_mmap+0x1/0x2 [mlx5_ib]",
		   *other = "[ 7.0]  zlib_inflate+0x1/0x2";
	const char *thread = "[ 7.0]  kthread+0x1/0x2";

	cr_expect(counts(WARNING, "memlock.create_", other, false));
	cr_expect_not(counts(WARNING, "memlock", other, true));
	cr_expect_not(counts(WARNING, "my job", rdma, false));
	cr_expect(counts(WARNING, "my job", rdma, true));
	cr_expect_not(counts(WARNING, "kworker/0:1", thread, false));
	cr_expect(
		counts(WARNING, "kworker/0:1", "[ 7.0]  mlx5_work+0x1/0x2 kthread+0x1/0x2", false));
	cr_expect_not(counts("INFO: task a:b:5000000 blocked for more than 120 seconds.", "", other,
			     false));
	cr_expect(counts("INFO: task memlock.create_:5000000 blocked for more than 1 seconds.", "x",
			 other, false));
}

Test(evaluation, on_the_host_a_taint_alone_may_be_anyones)
{
	evaluation.on_host = true;
	record("verdict absent");
	evaluate_end(&evaluation, &(struct job_end){ .taint = TAINT_WARN });
	cr_assert(result.verdict == ABSENT && strstr(result.evidence.items[0], "new taint"));
}

Test(evaluation, a_guest_that_cannot_be_restored_is_replaced)
{
	record("unrestored cannot restore the interface ib0");
	record("verdict reproduced");
	evaluate_end(&evaluation, &(struct job_end){});
	cr_assert(result.verdict == REPRODUCED && evaluation.damaged);
}
