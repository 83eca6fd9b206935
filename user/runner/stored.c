// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/runner/stored.h"

#include <errno.h>
#include <inttypes.h>

#include "common/alloc.h"
#include "common/file.h"
#include "common/message.h"
#include "user/report/json.h"

int load_results(const char *folder, struct report *report)
{
	__autofree char *text = read_file("%s/results.json", folder);
	__autoput json_object *root = text ? json_tokener_parse(text) : NULL;
	json_object *environment = json_object_object_get(root, "environment"), *result;
	int64_t version = json_integer(root, "format");

	if (!text)
		return fail_errno(
			"cannot read %s/results.json; if that run was cut off, --resume finishes it",
			folder);
	if (version > RESULTS_FORMAT)
		return fail(-EPROTO,
			    "%s/results.json has format %" PRId64
			    "; use the newer mlx5repro that wrote it",
			    folder, version);
	if (version < 1 || !json_object_is_type(environment, json_type_object))
		return fail(-EBADMSG, "%s/results.json is damaged; run the scenarios again",
			    folder);

	report->environment = json_object_get(environment);
	for (size_t i = 0; (result = json_element(root, "results", i)); i++)
		result_from_json(result, append(report->results, report->count));
	return 0;
}
