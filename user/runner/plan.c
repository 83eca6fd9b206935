// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/runner/plan.h"

void plan_init(struct plan *plan)
{
	*plan = (struct plan){ .repeat = 1 };
	environment_init(&plan->env);
}

void plan_free(struct plan *plan)
{
	environment_free(&plan->env);
	strings_free(&plan->scenarios);
}

json_object *plan_to_json(const struct plan *plan)
{
	json_object *object = json_object_new_object();

	json_set_strings(object, "settings", &plan->env.settings);
	json_set_strings(object, "scenarios", &plan->scenarios);
	json_set_text(object, "expect", verdict_name(plan->expect));
	json_set_integer(object, "repeat", plan->repeat);
	json_set_flag(object, "destructive", plan->destructive);
	return object;
}

int plan_from_json(json_object *object, struct plan *plan)
{
	__autofree_strings struct strings settings = {};

	json_strings(object, "scenarios", &plan->scenarios);
	plan->expect = parse_verdict(json_text(object, "expect"));
	plan->repeat = json_integer(object, "repeat") ?: 1;
	plan->destructive = json_flag(object, "destructive");

	json_strings(object, "settings", &settings);
	return environment_restore(&plan->env, &settings);
}

bool plan_equal(const struct plan *a, const struct plan *b)
{
	return environment_equal(&a->env, &b->env) && strings_equal(&a->scenarios, &b->scenarios) &&
	       a->expect == b->expect && a->repeat == b->repeat && a->destructive == b->destructive;
}
