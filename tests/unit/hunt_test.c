// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "user/hunt/c_source.h"
#include "user/hunt/finding.h"
#include "user/hunt/intended.h"
#include "user/hunt/oracle.h"
#include "user/hunt/reduce.h"
#include "user/hunt/schedule.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/deadline.h"
#include "vm/proto/gcda.h"

#define FREE_CQ_WARNING                                                                  \
	"WARNING: CPU: 0 PID: 7 at drivers/infiniband/core/cq.c:335 ib_free_cq+0x1/0x2 " \
	"[ib_core]\nRIP: 0010:ib_free_cq+0x1/0x2 [ib_core]\nCall Trace:\n---[ end trace 0 ]---\n"

static struct trial_result consult_after(enum fault_kind kind, const char *log, const char *report,
					 const char *fault)
{
	__autofree_strings struct strings intended = {};
	struct observation seen = { .report = json_tokener_parse(report) };
	struct oracle oracle = { .intended = &intended };
	struct hunt_trial trial = { .workload = "cq" };
	__autofree char *copy = copy_string(log);
	struct trial_result result = {};

	strings_add_all(&intended, "WARNING in ib_free_cq | fail DESTROY_*",
			"leak of * | @(fail DESTROY_*|alloc destroy)",
			"WARNING: */ib_verbs.h:* | fail DESTROY_*");
	for (char *rest = copy, *line; (line = strsep(&rest, "\n"));)
		strings_addf(&result.kernel_log, "[    1.000000] %s", line);
	add_fault(&trial, kind, "step", "%s", fault);
	note_faults(&oracle, &trial, &result);
	consult_oracles(&oracle, &seen, 0, &result);
	observation_free(&seen);
	strings_free(&oracle.causes);
	return result;
}

static struct trial_result consult(const char *log, const char *report, const char *fault)
{
	return consult_after(KIND_FAIL, log, report, fault);
}

Test(hunt, a_title_has_the_kind_of_fault_and_the_culprit)
{
	static const char *const cases[][3] = {
		{ "BUG: unable to handle page fault for address: ffff0\nOops: 0000 [#1]\n"
		  "RIP: 0010:fill_res_cq_entry+0x1f/0x80 [ib_core]\nCall Trace:\n",
		  "oops", "BUG: unable to handle page fault in fill_res_cq_entry" },
		{ "WARNING: lib/refcount.c:28 at refcount_warn_saturate+0x1/0x2, CPU#0: a/1\n"
		  "Call Trace:\n ? guessed+0x1/0x2\n cmd_ent_put.part.0+0x3/0x4 [mlx5_core]\n",
		  "warning", "WARNING in cmd_ent_put" },
		{ "BUG: KASAN: slab-use-after-free in __list_del_entry_valid+0x1/0x2\n"
		  "Read of size 8 at addr ffff8 by task a/1\nCall Trace:\n dump_stack_lvl+0x1/0x2\n"
		  " kasan_report+0x1/0x2\n rdmacg_unregister_device+0x1/0x2\n",
		  "sanitizer", "KASAN: slab-use-after-free Read in rdmacg_unregister_device" },
		{ "UBSAN: shift-out-of-bounds in include/linux/log2.h:57:13\nCall Trace:\n"
		  " __ubsan_handle_shift_out_of_bounds+0x1/0x2\n mlx5_ib_create_srq.cold+0x1/0x2\n",
		  "sanitizer", "UBSAN: shift-out-of-bounds in mlx5_ib_create_srq" },
		{ "WARNING: possible circular locking dependency detected\n"
		  "ffff (&mm->mmap_lock){++++}-{3:3}, at: uverbs_user_mmap_disassociate+0x1/0x2\n",
		  "lockdep", "possible deadlock in uverbs_user_mmap_disassociate" },
		{ "BUG kmalloc-64 (Tainted: G  W): Poison overwritten\nCall Trace:\n other+0x1/0x2\n",
		  "sanitizer", "BUG kmalloc-64: Poison overwritten" },
		{ "kmemleak: unreferenced object 0xffff8 (size 64):\n"
		  "kmemleak:     __kmalloc_noprof+0x1/0x2\nkmemleak:     setup_port+0x1/0x2 [ib_core]\n",
		  "leak", "memory leak in setup_port" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct trial_result result = consult(cases[i][0], "{}", "CREATE_CQ");

		cr_assert(result.found.kind, "%s", cases[i][2]);
		cr_expect_str_eq(result.found.kind, cases[i][1]);
		cr_expect_str_eq(result.found.title, cases[i][2]);
		cr_expect(contains_pattern(cases[i][0], result.found.pattern), "%s",
			  result.found.pattern);
		trial_result_free(&result);
	}
}

static void expect_found(const char *log, const char *report, const char *fault, const char *title,
			 size_t intended)
{
	struct trial_result result = consult(log, report, fault);

	cr_expect_str_eq(result.found.title ?: "", title);
	cr_expect_eq(result.intended_count, intended, "%s", title);
	trial_result_free(&result);
}

Test(hunt, two_kinds_of_report_in_one_function_are_one_bug)
{
	const struct sighting warning = { .kind = "warning", .place = "free_pool" };
	const struct sighting checked = { .kind = "sanitizer", .place = "free_pool" };
	const struct sighting elsewhere = { .kind = "warning", .place = "free_key" };
	const struct sighting oops = { .kind = "oops", .place = "" };
	const struct sighting hang = { .kind = "hang", .place = "" };

	cr_expect(is_same_bug(&warning, &checked));
	cr_expect(is_same_bug(&oops, &oops));
	cr_expect_not(is_same_bug(&warning, &elsewhere));
	cr_expect_not(is_same_bug(&oops, &hang));
	cr_expect_not(is_same_bug(&warning, &(struct sighting){}));
}

Test(hunt, a_warning_is_intended_only_after_its_fault_and_hides_nothing)
{
	expect_found(FREE_CQ_WARNING, "{}", "DESTROY_CQ:nth=1", "", 1);
	expect_found("WARNING: CPU: 0 PID: 7 at include/rdma/ib_verbs.h:9 caller+0x1/0x2\n", "{}",
		     "DESTROY_CQ", "", 1);
	expect_found(FREE_CQ_WARNING, "{}", "CREATE_CQ:nth=1", "WARNING in ib_free_cq", 0);
	expect_found("WARNING: CPU: 0 PID: 7 at a.c:9 uverbs_destroy_ufile_hw+0x1/0x2\n", "{}",
		     "DEALLOC_XRCD", "WARNING in uverbs_destroy_ufile_hw after DEALLOC_XRCD fails",
		     0);
	expect_found(FREE_CQ_WARNING "kernel BUG at a.c:1!\nRIP: 0010:later+0x1/0x2\n", "{}",
		     "DESTROY_CQ", "kernel BUG in later", 1);
}

Test(hunt, a_line_with_two_faults_needs_both)
{
	__autofree_strings struct strings lines = {}, causes = {};

	strings_add(&lines, "WARNING in f | fail A | alloc *");
	strings_add(&causes, "alloc g");
	cr_assert_not(is_intended(&lines, "WARNING in f", &causes));
	strings_add(&causes, "fail A");
	cr_assert(is_intended(&lines, "WARNING in f", &causes));
	cr_assert_not(is_intended(&lines, "WARNING in g", &causes));
}

Test(hunt, each_allocation_that_failed_can_excuse_a_leak)
{
	static const char log[] = "FAULT_INJECTION: forcing a failure.\n query+0x1/0x2 [mlx5_ib]\n"
				  "FAULT_INJECTION: forcing a failure.\n %s+0x1/0x2 [mlx5_ib]\n";
	static const char *const cases[][2] = {
		{ "destroy", "" },
		{ "create", "leak of uctx after an allocation fails in query" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		__autofree char *text = format(log, cases[i][0]);
		struct trial_result result =
			consult_after(KIND_ALLOC, text, "{'left':['1 uctx']}", "cmd_exec+0x1/0x2");

		cr_expect_str_eq(result.found.title ?: "", cases[i][1]);
		trial_result_free(&result);
	}
}

Test(hunt, the_model_sees_leaks_and_stale_commands)
{
	expect_found("", "{'left':['1 pd, 2 qp, 38 pages']}", "RST2INIT_QP:nth=1",
		     "leak of qp after RST2INIT_QP fails", 0);
	expect_found("", "{'left':['1 cq']}", "DESTROY_CQ", "", 0);
	expect_found("", "{'left':['1 cq, 1 tasks']}", "CREATE_QP",
		     "leak of cq after CREATE_QP fails", 0);
	expect_found("", "{'left':['1 tasks']}", "CREATE_QP", "leak of tasks after CREATE_QP fails",
		     0);
	expect_found("", "{'stale':['DESTROY_CQ cq destroyed 0x5']}", "CREATE_QP",
		     "cq destroyed twice in DESTROY_CQ", 0);
	expect_found("", "{'stale':['QUERY_QP qp destroyed 0x5']}", "CREATE_QP",
		     "destroyed qp named in QUERY_QP", 0);
	expect_found("", "{'hung':['[<0>] wait_for_completion+0x1/0x2','[<0>] drain+0x1/0x2']}",
		     "CREATE_QP", "INFO: task hung in drain", 0);
}

static void expect_guest(const char *log, const char *report, bool soiled, bool spent)
{
	struct trial_result result = consult(log, report, "DESTROY_CQ");

	cr_expect_eq(result.soiled_guest, soiled, "%s%s", log, report);
	cr_expect_eq(result.spent_guest, spent, "%s%s", log, report);
	trial_result_free(&result);
}

Test(hunt, a_guest_outlives_a_warning_but_no_report_of_a_checker)
{
	expect_guest("", "{'left':['1 cq']}", false, false);
	expect_guest("", "{'left':['1 pins']}", false, true);
	expect_guest("", "{'stale':['DESTROY_CQ cq destroyed 0x5']}", true, false);
	expect_guest(FREE_CQ_WARNING, "{}", true, false);
	expect_guest(FREE_CQ_WARNING "WARNING: possible recursive locking detected\n", "{}", true,
		     true);
}

Test(hunt, what_leaks_with_no_fault_is_one_finding_with_any)
{
	__autoput json_object *hunt = json_tokener_parse(
		"{'findings':[{'kind':'leak','place':'cq','title':'leak of cq after a','faults':[]},"
		"{'kind':'leak','place':'tasks','title':'leak of tasks after b','faults':['b']},"
		"{'kind':'leak','place':'qp','title':'leak of qp after b','faults':['b']}]}");

	cr_expect(find_finding(hunt, "leak of cq after c", "leak", "cq", false));
	cr_expect(find_finding(hunt, "leak of tasks after c", "leak", "tasks", false));
	cr_expect(find_finding(hunt, "leak of qp after b", "leak", "qp", false));
	cr_expect_not(find_finding(hunt, "leak of qp after c", "leak", "qp", false));
}

static char *step_names[] = { "a", "b", "c", "d", "e", "f", "g", NULL };
static struct workload_info workload = { .name = "w", .sim = "", .steps = { step_names, 7 } };

/* It takes the steps b and e, the second fault, and an unbind. */
static int shows_planted_bug(void *unused, const struct hunt_trial *trial)
{
	return !(trial->omitted & 0x12) && (trial->checks & CHECK_UNBIND) && trial->fault_count &&
	       trial->faults[trial->fault_count - 1].kind == KIND_REMOVE;
}

Test(hunt, reduction_keeps_just_what_is_needed)
{
	struct hunt_trial trial = { .workload = "w", .checks = ALL_CHECKS };

	add_fault(&trial, KIND_FAIL, "c", "CREATE_QP");
	add_fault(&trial, KIND_REMOVE, "e", "%s", "");
	cr_assert_eq(reduce_trial(&(struct reducer){ shows_planted_bug, NULL, now() + 60 },
				  &workload, true, &trial),
		     0);
	cr_expect_eq(trial.omitted, 0x7f & ~0x12);
	cr_expect_eq(trial.checks, CHECK_UNBIND);
	cr_expect_eq(trial.fault_count, 1);
}

static void list_trials(unsigned int seed, unsigned int shard, unsigned int shards,
			struct strings *names)
{
	__autoput json_object *survey = json_tokener_parse(
		"{'count':['a CREATE_CQ 2','b CREATE_QP 9','b alloc 5','c DESTROY_QP 1'],"
		"'site':['b f+0x1/0x2','b f+0x1/0x2:2','c copy:3'],'value':['depth=0']}");
	struct hunt_plan plan = {
		.kinds = ALL_KINDS, .seed = seed, .shard = shard, .shards = shards
	};
	struct workloads workloads = { &workload, 1 };
	struct schedule schedule;
	struct hunt_trial trial;

	schedule_init(&schedule, &plan, &workloads);
	schedule_add_survey(&schedule, &workload, survey);
	schedule_sort(&schedule);
	while (schedule_next(&schedule, NULL, &trial) >= 0) {
		__autofree char *name = trial_name(&trial);

		strings_add(names, name);
	}
	schedule_free(&schedule);
}

Test(hunt, each_command_fails_first_and_the_seed_decides_the_rest)
{
	__autofree_strings struct strings first = {}, again = {}, other = {};
	__autofree char *start = NULL;

	list_trials(1, 0, 1, &first);
	list_trials(1, 0, 1, &again);
	list_trials(2, 0, 1, &other);
	cr_expect(strings_equal(&first, &again));
	cr_expect_not(strings_equal(&first, &other));
	start = format("%s %s %s", first.items[0], first.items[1], first.items[2]);
	cr_expect(strstr(start, "fail CREATE_CQ:status=0x8,nth=1") &&
			  strstr(start, "fail CREATE_QP:status=0x8,nth=1") &&
			  strstr(start, "fail DESTROY_QP:status=0x1,nth=1"),
		  "%s", start);
}

Test(hunt, shards_make_every_trial_once)
{
	__autofree_strings struct strings whole = {}, parts = {};

	list_trials(5, 0, 1, &whole);
	for (unsigned int shard = 0; shard < 3; shard++) {
		size_t before = parts.count;

		list_trials(5, shard, 3, &parts);
		cr_expect_gt(parts.count - before, whole.count / 6);
	}
	strings_sort(&whole);
	strings_sort(&parts);
	cr_expect(strings_equal(&whole, &parts));
}

static void start_schedule(struct schedule *schedule, const char *report)
{
	static const struct hunt_plan plan = { .kinds = ALL_KINDS, .seed = 1, .shards = 1 };
	static const struct workloads workloads = { &workload, 1 };
	__autoput json_object *survey = json_tokener_parse(report);

	schedule_init(schedule, &plan, &workloads);
	schedule_add_survey(schedule, &workload, survey);
	schedule_sort(schedule);
}

Test(hunt, a_resumed_schedule_does_not_fail_each_command_anew)
{
	static const struct hunt_plan plan = { .kinds = ALL_KINDS, .seed = 1, .shards = 1 };
	__autoput json_object *survey = json_tokener_parse("{'count':['a CREATE_CQ 3']}");
	struct schedule schedule;
	struct hunt_trial trial;

	schedule_init(&schedule, &plan, &(struct workloads){ &workload, 1 });
	schedule_skip(&schedule, "w: fail CREATE_CQ:status=0x8,nth=1 at a");
	schedule_add_survey(&schedule, &workload, survey);
	schedule_sort(&schedule);
	cr_expect_neq(schedule_next(&schedule, NULL, &trial), QUEUE_FIRST);
	schedule_free(&schedule);
}

Test(hunt, each_call_that_allocates_fails_once_before_any_fails_again)
{
	__autofree_strings struct strings places = {};
	struct schedule schedule;
	struct hunt_trial trial;

	start_schedule(&schedule,
		       "{'site':['a f+0x1/0x9','a f+0x1/0x9:2','b f+0x1/0x9','c f+0x1/0x9',"
		       "'c f+0x5/0x9']}");
	while (schedule_next(&schedule, NULL, &trial) >= 0)
		if (trial.faults[0].kind == KIND_ALLOC)
			strings_add(&places, trial.faults[0].text);
	cr_assert_eq(places.count, 5);
	cr_expect_str_neq(places.items[0], places.items[1]);
	cr_expect(!strchr(places.items[0], ':') && !strchr(places.items[1], ':'));
	schedule_free(&schedule);
}

Test(hunt, a_pair_fails_what_only_the_error_path_sends)
{
	__autoput json_object *report =
		json_tokener_parse("{'count':['a CREATE_CQ 1','a CREATE_QP 1','a DESTROY_CQ 1']}");
	__autoput json_object *pairs = json_object_new_array();
	struct hunt_trial trial = { .workload = "w" };
	__autofree char *name = NULL;
	struct schedule schedule;

	start_schedule(&schedule, "{'count':['a CREATE_CQ 1','a CREATE_QP 1']}");
	add_fault(&trial, KIND_FAIL, "a", "CREATE_QP");
	pair_with_error_path(&schedule, &trial, report, pairs);
	cr_assert_eq(json_object_array_length(pairs), 1);
	cr_assert_eq(hunt_trial_from_json(json_object_array_get_idx(pairs, 0), &trial), 0);
	name = trial_name(&trial);
	cr_expect_str_eq(name, "w: fail CREATE_QP at a; fail DESTROY_CQ:status=0x1,nth=1 at a");
	schedule_free(&schedule);
}

Test(hunt, trials_that_keep_costing_a_guest_come_last)
{
	struct hunt_trial trial, costly = { .workload = "w" };
	struct schedule schedule;
	size_t postponed = 0;

	start_schedule(&schedule, "{'count':['a CREATE_CQ 3','b CREATE_QP 3']}");
	add_fault(&costly, KIND_PERSIST, "a", "CREATE_CQ:nth=1");
	schedule_discourage(&schedule, &costly);
	schedule_discourage(&schedule, &costly);
	while (schedule_next(&schedule, NULL, &trial) >= 0) {
		bool is_alike = trial.faults[0].kind == KIND_PERSIST &&
				after_prefix(trial.faults[0].text, "CREATE_CQ");

		cr_expect(is_alike || !postponed);
		postponed += is_alike;
	}
	cr_expect_eq(postponed, 3);
	schedule_free(&schedule);
}

/* How many of its trials a guest is given, while a command of another guest has yet to fail. */
static size_t trials_before_the_other_guest(bool is_slow)
{
	__autoput json_object *own =
		json_tokener_parse("{'count':['a CREATE_CQ 6','b CREATE_CQ 6']}");
	__autoput json_object *other = json_tokener_parse("{'count':['a CREATE_QP 1']}");
	struct workload_info both[] = { { .name = "own", .sim = "tracer=on", .is_slow = is_slow },
					{ .name = "other", .sim = "" } };
	struct hunt_plan plan = { .kinds = 1 << KIND_FAIL, .shards = 1 };
	struct workloads workloads = { both, ARRAY_SIZE(both) };
	struct schedule schedule;
	struct hunt_trial trial;
	size_t count = 0;

	schedule_init(&schedule, &plan, &workloads);
	schedule_add_survey(&schedule, &both[0], own);
	schedule_add_survey(&schedule, &both[1], other);
	schedule_sort(&schedule);
	while (schedule_next(&schedule, both[0].sim, &trial) >= 0 && !strcmp(trial.workload, "own"))
		count++;
	schedule_free(&schedule);
	return count;
}

Test(hunt, a_slow_workload_does_not_keep_its_guest_for_long)
{
	cr_expect_eq(trials_before_the_other_guest(false), 12);
	cr_expect_eq(trials_before_the_other_guest(true), 3);
}

Test(hunt, a_scenario_gets_only_the_code_that_its_steps_use)
{
	__autofree char *kept = definitions_for(
		"#include \"descriptor.h\"\n#define N 4\nstatic int size = N;\nstatic int port;\n\n"
		"/* Why. */\nstatic int a(struct trial *t)\n{\n\treturn t->port + size;\n}\n\n"
		"static int b(struct trial *t)\n{\n\treturn port;\n}\n\nWORKLOAD(STEP(a), STEP(b));\n",
		"static void steps(struct trial *t)\n{\n\ttake_step(t, a);\n}\n");

	cr_expect_str_eq(kept, "#define N 4\n\nstatic int size = N;\n\n/* Why. */\n"
			       "static int a(struct trial *t)\n{\n\treturn t->port + size;\n}\n\n");
}

Test(hunt, a_macro_brings_a_function_that_follows_it)
{
	__autofree char *kept = definitions_for(
		"#define TWICE(x) twice(x)\n\nstatic int twice(int x)\n{\n\treturn 2 * x;\n}\n",
		"static int steps(void)\n{\n\treturn TWICE(1);\n}\n");

	cr_expect(strstr(kept, "static int twice("), "%s", kept);
}

Test(hunt, counters_add_up_in_both_of_gccs_formats)
{
	uint32_t old[] = { 0x67636461, 1, 2, 0x01000000, 3, 7, 8, 9, 0x01a10000, 4, 5, 0, 0, 0 };
	uint32_t sum[] = {
		0x67636461, 1, 2, 0, 0x01000000, 12, 7, 8, 9, 0x01a10000, 16, 5, 0, 0, 0
	};
	uint32_t more[] = {
		0x67636461, 1, 2, 0, 0x01000000, 12, 7, 8, 9, 0x01a10000, 16, 1, 0, 3, 0
	};

	cr_expect_eq(gcda_add(NULL, old, sizeof(old)), 1);
	cr_expect_eq(gcda_add(sum, more, sizeof(more)), 1);
	cr_expect(sum[11] == 6 && sum[13] == 3 && sum[6] == 7);
	cr_expect_eq(gcda_add(sum, more, sizeof(more)), 0);
	cr_expect_lt(gcda_add(NULL, more, sizeof(more) - 4), 0);
	more[2]++;
	cr_expect_lt(gcda_add(sum, more, sizeof(more)), 0);
}
