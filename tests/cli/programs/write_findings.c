// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Usage: write_findings DIR
 * Writes DIR/WORKLOAD.c for each workload: the scenario of a finding that keeps
 * every step and every check. The kinds of fault and of finding take turns.
 */
#include "user/hunt/scenario_file.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/file.h"
#include "vm/host/layout.h"

static const struct hunt_fault faults[] = {
	{ .kind = KIND_FAIL, .text = "CREATE_QP:status=0x8,nth=1" },
	{ .kind = KIND_ALLOC, .text = "3" },
	{ .kind = KIND_ALLOC, .text = "create_qp+0x4a/0x120:2" },
	{ .kind = KIND_ALLOC, .text = "copy:3" },
	{ .kind = KIND_KILL, .text = "CREATE_QP:hang=1,nth=1" },
	{ .kind = KIND_REMOVE },
	{ .kind = KIND_FATAL, .text = "UMR_WQE:hang=1,nth=1" },
};

static const char *const findings[] = {
	"{'kind':'leak','title':'leak of qp after CREATE_QP fails'}",
	"{'kind':'oops','title':'kernel BUG in f','pattern':'RIP: 0010:f[.+]','warnings':['g']}",
	"{'kind':'hang','title':'INFO: task hung in f'}",
	"{'kind':'protocol','title':'cq destroyed twice in DESTROY_CQ'}",
};

static int write_finding(const char *folder, const struct workload_info *workload, size_t turn)
{
	__autoput json_object *finding = json_tokener_parse(findings[turn % ARRAY_SIZE(findings)]);
	const struct hunt_fault *fault = &faults[turn % ARRAY_SIZE(faults)];
	__autofree char *sources = libexec_path("hunt/workloads"), *text = NULL;
	__autofree char *source = read_file("%s/%s.c", sources, workload->name);
	__autofree char *path = format("%s/%s.c", folder, workload->name);
	__autofree_strings struct strings command = {};
	struct hunt_trial trial = { .checks = ALL_CHECKS };

	json_set_text(finding, "append", "no5lvl");
	strings_add_all(&command, "sh", "-c", "echo \"a\\b\"\n");
	add_fault(&trial, fault->kind, workload->steps.items[0], "%s", fault->text);
	text = scenario_text(source, workload, &trial, finding, &command);
	return replace_file(path, text);
}

int main(int argc, char **argv)
{
	struct workloads workloads;
	int err = workloads_load(&workloads);

	for (size_t i = 0; i < workloads.count && !err; i++)
		err = write_finding(argv[1], &workloads.all[i], i);
	workloads_free(&workloads);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
