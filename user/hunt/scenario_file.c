// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/scenario_file.h"

#include <stdio.h>
#include <string.h>

#include "user/export/tokens.h"
#include "user/hunt/c_source.h"
#include "user/lib/util/alloc.h"

#define STEP "the workload"
#define INCLUDES                                                                  \
	"#include \"firmware.h\"\n#include \"inspect.h\"\n#include \"trial.h\"\n" \
	"#include \"workload.h\"\n"
/* As libtest's scenario.h has it. */
#define MAX_INTENDED 8

struct writer {
	FILE *out;
	const struct workload_info *workload;
	const struct hunt_trial *trial;
	json_object *finding;
};

static void put_string(FILE *out, const char *text)
{
	__autofree char *literal = c_string(text);

	fputs(literal, out);
}

static bool is_kind(const struct writer *writer, const char *kind)
{
	return !strcmp(json_text(writer->finding, "kind"), kind);
}

/* What only the model or a count can see. The rest is in the kernel's log, or is a hang. */
static bool is_observed(const struct writer *writer)
{
	return !*json_text(writer->finding, "pattern") && !is_kind(writer, "hang");
}

static void put_allocation_fault(FILE *out, const struct hunt_fault *fault)
{
	unsigned int nth;
	__autofree char *place = allocation_place(fault, &nth);

	if (!*place || !strcmp(place, COPY_SITE))
		fprintf(out, "fail_%s(t, %u);\n", *place ? "copy" : "allocation", nth);
	else
		fprintf(out, "fail_allocations_in(t, \"%s\", %u);\n", place, nth);
}

static void put_fault(FILE *out, const struct hunt_fault *fault)
{
	int name_length = strcspn(fault->text, "=");

	fputs("\tif (is_trigger)\n\t\t", out);
	if (fault->kind == KIND_VALUE)
		fprintf(out, "%.*s = %s;\n", name_length, fault->text,
			fault->text + name_length + !!fault->text[name_length]);
	else if (fault->kind == KIND_ALLOC)
		put_allocation_fault(out, fault);
	else if (fault->kind == KIND_REMOVE)
		fputs("remove_adapter(t);\n", out);
	else if (dies_while_held(fault))
		fprintf(out, "kill_firmware_at_fault(t, \"%s\");\n", fault->text);
	else
		fprintf(out, "%s(t, \"%s\");\n",
			fault->kind == KIND_KILL ? "kill_at_fault" : "inject_fault", fault->text);
}

/* In the order of runner/steps.c. */
static void put_faults(const struct writer *writer, const char *step)
{
	for (unsigned int i = writer->trial->fault_count; i--;)
		if (!strcmp(writer->trial->faults[i].step, step))
			put_fault(writer->out, &writer->trial->faults[i]);
}

/* With no fault to leave out, the control leaves out the last step. */
static void put_steps(const struct writer *writer)
{
	const struct strings *steps = &writer->workload->steps;
	uint64_t kept = ~writer->trial->omitted & ((1ULL << steps->count) - 1);

	fputs("static bool is_trigger;\n\nstatic void take_steps(struct trial *t)\n{\n",
	      writer->out);
	put_faults(writer, "");
	for (size_t i = 0; i < steps->count; i++) {
		if (!(kept >> i & 1))
			continue;
		put_faults(writer, steps->items[i]);
		if (!writer->trial->fault_count && kept >> i == 1)
			fputs("\tif (is_trigger)\n\t", writer->out);
		fprintf(writer->out, "\ttake_step(t, %s);\n", steps->items[i]);
	}
	fputs("}\n\n", writer->out);
}

static void put_workload(const struct writer *writer)
{
	fprintf(writer->out, "\trun_workload(t, take_steps, %d);\n%s",
		workload_seconds(writer->workload->name),
		writer->workload->cleans_up ? "\tclean_up(t);\n" : "");
}

/* The same calls as in runner/main.c, in the same order. */
static void put_trial(const struct writer *writer)
{
	unsigned int checks = writer->trial->checks;
	bool counts = is_observed(writer) && is_kind(writer, "leak");
	FILE *out = writer->out;

	fprintf(out, "static void run_and_check(struct trial *t)\n{\n%s\tprepare_adapter(t);\n",
		is_observed(writer) ? "\tchar *seen;\n\n" : "");
	fputs("\tbegin_step(t, \"" STEP "\");\n", out);
	put_workload(writer);
	if (checks & CHECK_LIST)
		fputs("\tlist_resources(t);\n", out);
	if (checks & CHECK_FILES)
		fputs("\tread_adapter_files(t);\n", out);
	if ((checks & CHECK_AGAIN) && writer->trial->fault_count)
		fputs("\tis_trigger = false;\n", out);
	if (checks & CHECK_AGAIN)
		put_workload(writer);
	if (checks & CHECK_UNBIND)
		fputs(counts ? "\tseen = unbind_and_count(t);\n" : "\tfree(unbind_and_count(t));\n",
		      out);
	if (is_kind(writer, "protocol"))
		fputs("\tseen = take_stale_commands(t);\n", out);
	if (checks & CHECK_MEMORY)
		fputs("\tscan_kernel_memory(t);\n", out);
	if (checks & CHECK_BIND)
		fputs("\tprepare_adapter(t);\n", out);
	fputs("\tend_step(t, 0);\n", out);
	if (is_observed(writer))
		fprintf(out, "\tif (*seen)\n\t\tobserved(t, \"%s %%s\", seen);\n",
			counts ? "the driver left" : "firmware had no such object:");
	fputs("}\n\nstatic void trigger(struct trial *t)\n{\n\tis_trigger = true;\n"
	      "\trun_and_check(t);\n}\n\n",
	      out);
}

static void put_symptom(const struct writer *writer, int hang_seconds)
{
	FILE *out = writer->out;

	fputs("\t.symptom = { .call = \"" STEP "\",\n\t\t     ", out);
	if (*json_text(writer->finding, "pattern")) {
		fputs(".kernel_fault = ", out);
		put_string(out, json_text(writer->finding, "pattern"));
	} else if (is_kind(writer, "hang")) {
		fprintf(out, ".hang = true,\n\t\t     .hang_seconds = %d", hang_seconds);
	} else {
		fprintf(out, ".observation = \"%s\"",
			is_kind(writer, "leak") ? "an unbind leaves objects or pages behind" :
						  "a command names an object that is not there");
	}
	fputs(",\n\t\t     .unkillable = true },\n", out);
}

static void put_descriptor(const struct writer *writer)
{
	const char *control = writer->trial->fault_count ? "without_faults" : "without_last_step";
	int hang_seconds = workload_seconds(writer->workload->name) + HANG_SECONDS;
	__autofree char *properties = workload_properties(writer->workload);
	FILE *out = writer->out;
	json_object *warning;

	fprintf(out, "static void %s(struct trial *t)\n{\n\trun_and_check(t);\n}\n\n", control);
	fputs("const struct scenario scenario = {\n\t.summary = ", out);
	put_string(out, json_text(writer->finding, "title"));
	fputs(",\n\t.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DESTRUCTIVE,\n", out);
	put_symptom(writer, hang_seconds);
	fprintf(out, "\t.trigger = trigger,\n\t.controls = { CONTROL(%s) },\n", control);
	fprintf(out, "\t.sim = \"%s\",\n\t.append = ", properties);
	put_string(out, json_text(writer->finding, "append"));
	fprintf(out, ",\n\t.seconds = %d,\n", hang_seconds + 30);
	for (size_t i = 0;
	     i < MAX_INTENDED && (warning = json_element(writer->finding, "warnings", i)); i++) {
		fprintf(out, "\t.intended_warnings[%zu] = ", i);
		put_string(out, json_object_get_string(warning));
		fputs(",\n", out);
	}
	fputs("\t.strands_objects = true,\n};\n", out);
}

static char *generated_part(struct writer *writer)
{
	char *text = NULL;
	size_t size;

	writer->out = open_memstream(&text, &size);
	put_steps(writer);
	put_trial(writer);
	put_descriptor(writer);
	fclose(writer->out);
	return text;
}

static void put_head(FILE *out, const struct writer *writer)
{
	fprintf(out, "// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause\n/*\n");
	fprintf(out, " * mlx5repro hunt found this on the simulated adapter, in the workload %s.\n",
		writer->workload->name);
	fprintf(out, " * %s\n",
		writer->workload->injects  ? "The workload's own steps inject a fault." :
		is_injected(writer->trial) ? "It needs an injected fault." :
					     "No fault is injected.");
	for (unsigned int i = 0; i < writer->trial->fault_count; i++) {
		__autofree char *fault = describe_fault(&writer->trial->faults[i]);

		fprintf(out, " *   %s\n", fault);
	}
	fputs(" */\n", out);
}

static void put_command(FILE *out, const struct strings *command)
{
	fputs("static const char *const own_command[] = { ", out);
	for_each_string(word, command) {
		put_string(out, word);
		fputs(", ", out);
	}
	fputs("NULL };\n\n", out);
}

char *scenario_text(const char *source, const struct workload_info *workload,
		    const struct hunt_trial *trial, json_object *finding,
		    const struct strings *command)
{
	struct writer writer = { .workload = workload, .trial = trial, .finding = finding };
	__autofree char *generated = generated_part(&writer);
	__autofree char *includes = source_includes(source, INCLUDES);
	__autofree char *definitions = definitions_for(source, generated);
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	put_head(out, &writer);
	fprintf(out, "%s\n", includes);
	if (!strcmp(workload->name, COMMAND_WORKLOAD))
		put_command(out, command);
	fprintf(out, "%s%s", definitions, generated);
	fclose(out);
	return text;
}
