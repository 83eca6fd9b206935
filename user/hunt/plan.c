// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/plan.h"

#include <errno.h>
#include <string.h>

#include "user/lib/util/alloc.h"

#define DEFAULT_MINUTES 10
#define DEFAULT_REPLAYS 3

void hunt_plan_init(struct hunt_plan *plan)
{
	*plan = (struct hunt_plan){ .kinds = ALL_KINDS,
				    .seed = 1,
				    .shards = 1,
				    .minutes = DEFAULT_MINUTES,
				    .replays = DEFAULT_REPLAYS };
	environment_init(&plan->env);
	plan->env.target = TARGET_SIM;
}

void hunt_plan_free(struct hunt_plan *plan)
{
	environment_free(&plan->env);
	strings_free(&plan->workloads);
	strings_free(&plan->command);
	strings_free(&plan->intended);
	strings_free(&plan->versions);
	strings_free(&plan->only);
	free(plan->folder);
}

json_object *hunt_plan_to_json(const struct hunt_plan *plan)
{
	json_object *object = json_object_new_object();

	json_set_strings(object, "settings", &plan->env.settings);
	json_set_strings(object, "workloads", &plan->workloads);
	json_set_strings(object, "command", &plan->command);
	json_set_text(object, "folder", plan->folder);
	json_set_integer(object, "kinds", plan->kinds);
	json_set_integer(object, "seed", plan->seed);
	json_set_integer(object, "shard", plan->shard);
	json_set_integer(object, "shards", plan->shards);
	json_set_seconds(object, "minutes", plan->minutes);
	json_set_integer(object, "max_trials", plan->max_trials);
	json_set_integer(object, "replays", plan->replays);
	json_set_strings(object, "intended", &plan->intended);
	return object;
}

int hunt_plan_from_json(json_object *object, struct hunt_plan *plan)
{
	__autofree_strings struct strings settings = {};

	json_strings(object, "workloads", &plan->workloads);
	json_strings(object, "command", &plan->command);
	plan->folder = copy_string(json_text(object, "folder"));
	plan->kinds = json_integer(object, "kinds");
	plan->seed = json_integer(object, "seed");
	plan->shard = json_integer(object, "shard");
	plan->shards = json_integer(object, "shards") ?: 1;
	plan->minutes = json_real(object, "minutes");
	plan->max_trials = json_integer(object, "max_trials");
	plan->replays = json_integer(object, "replays");
	json_strings(object, "intended", &plan->intended);
	json_strings(object, "settings", &settings);
	return environment_restore(&plan->env, &settings);
}

bool hunt_plan_equal(const struct hunt_plan *a, const struct hunt_plan *b)
{
	return environment_equal(&a->env, &b->env) && strings_equal(&a->workloads, &b->workloads) &&
	       strings_equal(&a->command, &b->command) && a->kinds == b->kinds &&
	       a->seed == b->seed && a->shard == b->shard && a->shards == b->shards;
}
