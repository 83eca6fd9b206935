// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/runner/allocation_sites.h"

#include <linux/perf_event.h>
#include <search.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/param.h>
#include <sys/syscall.h>

#include "pages.h"
#include "user/hunt/runner/report.h"
#include "user/lib/sys/module_symbols.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/file.h"
#include "user/lib/util/hash.h"
#include "user/libtest/verbs/allocation_faults.h"

#define TRACING "/sys/kernel/tracing"
/* What a step allocates beyond this, some 40,000 times, is not seen. */
#define RING_SIZE (8U << 20)
/* The kernel's filter starts a few frames deeper than the tracepoint does. */
#define USABLE_DEPTH (FAULT_STACK_DEPTH - 4)

struct sample {
	struct perf_event_header header;
	uint64_t depth, stack[FAULT_STACK_DEPTH];
};

/* One for each processor. They last as long as the workload's process. */
static struct ring {
	int leader;
	struct perf_event_mmap_page *page;
} * rings;
static size_t ring_count;

struct tally {
	uint64_t key;
	unsigned int count;
	/* For a whole stack: the call by which it was reported, or 0. */
	uint64_t site;
};

struct survey {
	const char *step;
	struct module_symbols symbols;
	/* Trees of struct tally. */
	void *calls, *stacks;
};

static int open_event(struct trial *t, const char *name, int cpu, int leader)
{
	__autofree char *id = read_file(TRACING "/events/kmem/%s/id", name);
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT,
					.size = sizeof(attr),
					.config = strtoull(id ?: "", NULL, 10),
					.sample_period = 1,
					.sample_type = PERF_SAMPLE_CALLCHAIN,
					.sample_max_stack = USABLE_DEPTH,
					.exclude_callchain_user = true,
					.disabled = leader < 0 };
	int fd = syscall(SYS_perf_event_open, &attr, -1, cpu, leader, PERF_FLAG_FD_CLOEXEC);

	must(t, fd >= 0, "opening the kernel's kmem tracepoints");
	if (leader >= 0)
		must(t, !ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, leader), "sharing a ring of samples");
	return fd;
}

static void open_rings(struct trial *t)
{
	if (!path_exists(TRACING "/events"))
		mount("none", TRACING, "tracefs", 0, NULL);
	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++) {
		struct ring *ring = append(rings, ring_count);

		ring->leader = open_event(t, "kmalloc", cpu, -1);
		ring->page = mmap(NULL, page_size() + RING_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED,
				  ring->leader, 0);
		must(t, ring->page != MAP_FAILED, "mapping a ring of samples");
		open_event(t, "kmem_cache_alloc", cpu, ring->leader);
		open_event(t, "mm_page_alloc", cpu, ring->leader);
	}
}

void watch_allocations(struct trial *t)
{
	if (!rings)
		open_rings(t);
	for (size_t i = 0; i < ring_count; i++)
		ioctl(rings[i].leader, PERF_EVENT_IOC_ENABLE, 0);
}

static int compare_tallies(const void *a, const void *b)
{
	const struct tally *first = a, *second = b;

	return (first->key > second->key) - (first->key < second->key);
}

static struct tally *count_in(void **tree, uint64_t key)
{
	struct tally **found = tfind(&(struct tally){ .key = key }, tree, compare_tallies);
	struct tally *tally = found ? *found : zalloc(sizeof(*tally));

	tally->key = key;
	tally->count++;
	if (!found)
		tsearch(tally, tree, compare_tallies);
	return tally;
}

static void report_site(const struct survey *survey, uint64_t site, unsigned int nth)
{
	__autofree char *place = name_place(&survey->symbols, site);

	if (place && nth)
		report("site", "%s %s:%u", survey->step, place, nth);
	else if (place)
		report("site", "%s %s", survey->step, place);
}

/*
 * The first allocation under a call is the one that a fault there hits. So an allocation is known
 * by the innermost of its calls that no earlier one had, and with none it is nothing new.
 */
static void take_sample(struct survey *survey, const struct sample *sample)
{
	unsigned int nth = 0;
	struct tally *stack;
	uint64_t hash = 0;

	for (size_t i = 0; i < sample->depth; i++)
		hash = hash_mix(hash, sample->stack[i]);
	stack = count_in(&survey->stacks, hash);
	for (size_t i = 0; i < sample->depth; i++) {
		uint64_t call = sample->stack[i];
		unsigned int count;

		if (call < MODULES_START || call >= MODULES_END)
			continue;
		count = count_in(&survey->calls, call)->count;
		if (count == 1 && !stack->site)
			stack->site = call;
		if (call == stack->site)
			nth = count;
	}
	if (stack->site && stack->count <= 2)
		report_site(survey, stack->site, stack->count == 1 ? 0 : nth);
}

static void drain(struct survey *survey, struct perf_event_mmap_page *page)
{
	const char *data = (char *)page + page->data_offset;
	uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);
	struct sample sample;

	for (uint64_t at = page->data_tail; at < head; at += sample.header.size) {
		size_t offset = at % RING_SIZE, length = MIN(sizeof(sample), RING_SIZE - offset);

		/* A sample may wrap around. */
		memcpy(mempcpy(&sample, data + offset, length), data, sizeof(sample) - length);
		if (sample.header.type == PERF_RECORD_SAMPLE &&
		    sample.header.size <= sizeof(sample))
			take_sample(survey, &sample);
	}
	__atomic_store_n(&page->data_tail, head, __ATOMIC_RELEASE);
}

void report_allocation_sites(struct trial *t, const char *step)
{
	struct survey survey = { .step = step };

	for (size_t i = 0; i < ring_count; i++)
		ioctl(rings[i].leader, PERF_EVENT_IOC_DISABLE, 0);
	must_succeed(t, module_symbols_load(&survey.symbols), "reading the modules' symbols");
	for (size_t i = 0; i < ring_count; i++)
		drain(&survey, rings[i].page);
	tdestroy(survey.calls, free);
	tdestroy(survey.stacks, free);
	module_symbols_free(&survey.symbols);
}
