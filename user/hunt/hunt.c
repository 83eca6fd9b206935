// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/hunt.h"

#include <string.h>

#include "user/hunt/confirm.h"
#include "user/hunt/intended.h"
#include "user/hunt/search.h"
#include "user/hunt/summary.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/deadline.h"
#include "user/lib/util/file.h"
#include "user/lib/util/message.h"
#include "user/lib/util/shell_quote.h"
#include "vm/host/kernel.h"
#include "vm/host/stack.h"

#define WRONG_REQUEST (-EDOM)
/* Without KASAN, these let SLUB notice a double free, an overrun and a write after a free. */
#define SLAB_CHECKS " slub_debug=FZP,kmalloc-*"
/* The usual profile makes thousands of keys at each bind, and five levels make implicit regions huge. */
#define QUICK_DRIVER "mlx5_core.prof_sel=0 no5lvl"
/* After an oops, only waiting for the locks of the dead task would be left. */
#define QUICK_END " oops=panic"

static long take_coverage(void *context, const struct frame *frame)
{
	struct hunt *hunt = context;
	long reached;

	pthread_mutex_lock(&hunt->lock);
	reached = coverage_add(&hunt->store.coverage, frame);
	pthread_mutex_unlock(&hunt->lock);
	return reached;
}

static int prepare_settings(struct hunt *hunt)
{
	struct guest_settings *settings = &hunt->settings;
	const struct environment *env = &hunt->plan->env;
	__autofree char *config = NULL;
	struct kernel kernel = {};
	int err = kernel_get(env->kernel ?: DEFAULT_KERNEL, &kernel);

	if (!err)
		config = read_file("%s/config", kernel.folder);
	kernel_free(&kernel);
	if (err || coverage_init(&hunt->store.coverage, env->kernel))
		return -EIO;
	*settings = (struct guest_settings){
		.plan = hunt->plan,
		.workloads = &hunt->workloads,
		.append = format(" " QUICK_DRIVER QUICK_END "%s%s",
				 strstr(config ?: "", "\nCONFIG_KASAN=y") ? "" : SLAB_CHECKS,
				 env->append ?: ""),
		.take_coverage = hunt->store.coverage.notes ? take_coverage : NULL,
		.context = hunt,
	};
	strings_extend(&settings->intended, hunt->plan->intended.items);
	if (read_intended(NULL, &settings->intended))
		return -EIO;
	return session_variables(env, &env->stacks, &settings->variables);
}

/* The stored plan takes the place of the request's, but for what may change. */
static int resume(struct hunt *hunt, const struct hunt_request *request)
{
	struct hunt_plan *plan = hunt->plan, stored;
	int err;

	hunt_plan_init(&stored);
	err = hunt_store_resume(&hunt->store, &stored);
	if (!err && (request->given & GAVE_SEARCH) && !hunt_plan_equal(&stored, plan))
		err = fail(
			WRONG_REQUEST,
			"the hunt in %s had other workloads or options; give --resume and --out alone to go on with it",
			hunt->store.out.path);
	if (err) {
		hunt_plan_free(&stored);
		return err;
	}
	if (request->given & GAVE_MINUTES)
		stored.minutes = plan->minutes;
	if (request->given & GAVE_TRIALS)
		stored.max_trials = plan->max_trials;
	if (request->given & GAVE_REPLAYS)
		stored.replays = plan->replays;
	if (plan->env.timeout_scale != 1)
		stored.env.timeout_scale = plan->env.timeout_scale;
	strings_extend(&stored.intended, plan->intended.items);
	strings_extend(&stored.versions, plan->versions.items);
	strings_extend(&stored.only, plan->only.items);
	hunt_plan_free(plan);
	*plan = stored;
	return 0;
}

static int open_folder(struct hunt *hunt, const struct hunt_request *request)
{
	__autofree char *folder = request->resume ? name_out_folder(request->out) : NULL;
	bool resumes = folder && has_hunt_journal(folder);
	int err;

	/* With a whole command line, as from a job that is queued again, starting loses nothing. */
	if (folder && !resumes && !(request->given & (GAVE_SEARCH | GAVE_MINUTES)))
		return fail(WRONG_REQUEST, "%s holds no hunt to resume; start one without --resume",
			    folder);
	if (!resumes && choose_workloads(&hunt->workloads, hunt->plan))
		return WRONG_REQUEST;
	err = hunt_store_open(&hunt->store, request->out);
	if (err || !resumes)
		return err;
	err = resume(hunt, request);
	return err ? err : choose_workloads(&hunt->workloads, hunt->plan);
}

/* The first guest shows that one can be had, before an earlier hunt is moved aside. */
static int begin(struct hunt *hunt, struct guest *guest)
{
	const struct workload_info *first = hunt->workloads.all;
	__autoput json_object *environment = NULL;
	int err;

	while (!first->chosen)
		first++;
	terminal_progress(&hunt->terminal, "starting a guest");
	err = guest_start(guest, first);
	terminal_progress(&hunt->terminal, "");
	if (err)
		return err;
	environment = session_describe(&guest->session);
	return hunt_store_begin(&hunt->store, hunt->plan, environment);
}

static void *work(void *context)
{
	struct hunt_job *job = context;

	pthread_mutex_lock(&job->hunt->lock);
	search(job);
	confirm_findings(job);
	pthread_mutex_unlock(&job->hunt->lock);
	guest_free(&job->guest);
	return NULL;
}

static void print_heading(const struct hunt *hunt, unsigned int jobs)
{
	json_object *environment = json_object_object_get(hunt->store.hunt, "environment");

	printf("Hunting on Linux %s and the simulated adapter for %g minutes, with %u job%s, in %s\n",
	       json_text(environment, "kernel_release"), hunt->plan->minutes, jobs,
	       jobs == 1 ? "" : "s", hunt->store.out.path);
	fflush(stdout);
}

/* The first job is this thread, because a guest dies with the thread that started it. */
static int run_jobs(struct hunt *hunt, unsigned int count)
{
	__autofree struct hunt_job *jobs = zalloc(count * sizeof(*jobs));
	unsigned int started = 1;
	int err = 0;

	for (unsigned int i = 0; i < count; i++) {
		__autofree char *logs =
			format("%s/" HUNT_FOLDER "/job-%u", hunt->store.out.path, i + 1);

		jobs[i].hunt = hunt;
		guest_init(&jobs[i].guest, &hunt->settings, logs);
	}
	if (hunt->store.hunt) {
		hunt_store_load_coverage(&hunt->store);
		resume_search(hunt);
	} else {
		err = begin(hunt, &jobs->guest);
	}
	if (!err) {
		print_heading(hunt, count);
		hunt->start = now() - json_real(hunt->store.hunt, "seconds");
		while (started < count &&
		       !pthread_create(&jobs[started].thread, NULL, work, &jobs[started]))
			started++;
		work(jobs);
	}
	for (unsigned int i = 1; i < started; i++)
		pthread_join(jobs[i].thread, NULL);
	for (unsigned int i = err ? 0 : started; i < count; i++)
		guest_free(&jobs[i].guest);
	terminal_progress(&hunt->terminal, "");
	return err ? err : hunt->err;
}

static int carry_out(struct hunt *hunt, const struct hunt_request *request)
{
	__autofree char *folder = NULL;
	int err = workloads_load(&hunt->workloads);

	if (!err)
		err = open_folder(hunt, request);
	if (!err)
		err = prepare_settings(hunt);
	if (!err)
		err = run_jobs(hunt, request->jobs);
	if (!hunt->store.journal.path || err == WRONG_REQUEST || err == WRONG_COMMAND)
		return err;
	if (!err) {
		json_set_flag(hunt->store.hunt, "finished", true);
		err = hunt_store_sample(&hunt->store);
	}
	folder = shell_quote(hunt->store.out.path);
	if (err)
		return fail(
			-EIO,
			"the hunt is unfinished; once that is mended, go on with --resume --out %s",
			folder);
	print_hunt(stdout, hunt->store.hunt, hunt->store.out.path);
	return 0;
}

static enum hunt_outcome outcome_of(const struct hunt *hunt, int err)
{
	if (err)
		return err == WRONG_REQUEST || err == WRONG_COMMAND ? HUNT_WRONG_USAGE :
								      HUNT_NO_ENVIRONMENT;
	if (count_findings(hunt->store.hunt))
		return HUNT_FOUND;
	return hunt->has_run_workload ? HUNT_FOUND_NOTHING : HUNT_NO_TRIALS;
}

enum hunt_outcome run_hunt(const struct hunt_request *request)
{
	struct hunt hunt = { .plan = request->plan,
			     .lock = PTHREAD_MUTEX_INITIALIZER,
			     .surveyed = PTHREAD_COND_INITIALIZER };
	enum hunt_outcome outcome;

	terminal_open(&hunt.terminal, stdout, 0);
	schedule_init(&hunt.schedule, hunt.plan, &hunt.workloads);
	outcome = outcome_of(&hunt, carry_out(&hunt, request));
	schedule_free(&hunt.schedule);
	hunt_store_close(&hunt.store);
	strings_free(&hunt.settings.intended);
	strings_free(&hunt.settings.variables);
	free(hunt.settings.append);
	workloads_free(&hunt.workloads);
	return outcome;
}
