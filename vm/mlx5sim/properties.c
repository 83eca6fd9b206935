// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/mlx5sim/properties.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "user/lib/util/compiler.h"
#include "vm/mlx5sim/fabric/subnet.h"
#include "vm/mlx5sim/pci/layout.h"
#include "vm/mlx5sim/pci/msix.h"

#define MAX_TEXT 1024
#define CAPABILITY_PREFIX "cap."
/* The initialisation segment holds a time-out in 20 bits. */
#define MAX_TIMEOUT_MS 0xfffff

struct property {
	const char *name;
	size_t offset;
	uint32_t min, max, initial;
	uint32_t on_vf; /* the default on a virtual function, if that differs */
	bool start_only;
	const char *const *words; /* the names of the values from 0 to @max; NULL for a number */
	const char *help;
};

#define NAMED(key) .name = #key, .offset = offsetof(struct properties, key)
#define CHOICE(key, names) NAMED(key), .words = (names), .max = ARRAY_SIZE(names) - 1
#define SWITCH(key, on) CHOICE(key, off_on), .initial = (on)
#define LIMIT(key, most) NAMED(key), .max = (most), .initial = (most)
#define PERIOD(key, ms) NAMED(key), .min = 100, .max = MAX_TIMEOUT_MS, .initial = (ms)

static const char *const off_on[] = { "off", "on" };
static const char *const link_layers[] = { [LINK_INFINIBAND] = "ib", [LINK_ROCE] = "roce" };
static const char *const function_kinds[] = { [FUNCTION_PF] = "pf", [FUNCTION_VF] = "vf" };

static const char *const import_methods[] = { "off", "plaintext", "wrapped" };

static const struct property table[] = {
	{ SWITCH(devx, true), .help = "allow DEVX user contexts" },
	{ SWITCH(mkey_cache, true), .start_only = true,
	  .help = "let the driver cache MKEYs, unless max_mkey is lowered" },
	{ SWITCH(relaxed_ordering, false), .start_only = true,
	  .help = "let a memory key allow relaxed ordering of writes" },
	{ SWITCH(blueflame, true), .start_only = true, .help = "advertise BlueFlame registers" },
	{ CHOICE(crypto, import_methods), .initial = CRYPTO_WRAPPED, .start_only = true,
	  .help = "how AES-XTS keys are imported" },
	{ SWITCH(eswitch, false), .start_only = true,
	  .help = "give an Ethernet port an e-switch in legacy mode" },
	{ SWITCH(tracer, false), .start_only = true,
	  .help = "give firmware a tracer, which stays empty" },
	{ SWITCH(initializing, false), .help = "hold firmware that starts in pre-initialisation" },
	{ NAMED(node), .min = 1, .max = SUBNET_NODES, .initial = 1, .start_only = true,
	  .help = "which of the linked adapters this is, and its first port's LID" },
	{ CHOICE(link, link_layers), .start_only = true, .help = "the link layer, ib or roce" },
	{ NAMED(ports), .min = 1, .max = SUBNET_PORTS, .initial = 1, .start_only = true,
	  .help = "ports, each with a PCI function of its own" },
	{ CHOICE(function, function_kinds), .start_only = true,
	  .help = "be a physical function, pf, or a virtual one, vf" },
	{ NAMED(vectors), .min = 1, .max = MSIX_MAX_VECTORS, .initial = 64, .on_vf = 12,
	  .start_only = true, .help = "MSI-X vectors of each function" },
	{ LIMIT(max_qp, MAX_OBJECTS), .help = "live QPs" },
	{ LIMIT(max_dct, MAX_DCT), .help = "live DC targets" },
	{ LIMIT(max_cq, MAX_OBJECTS), .help = "live CQs" },
	{ LIMIT(max_srq, MAX_OBJECTS), .help = "live SRQs" },
	{ LIMIT(max_mkey, MAX_MKEY), .help = "live memory keys" },
	{ LIMIT(max_pd, MAX_OBJECTS), .help = "live protection domains" },
	{ LIMIT(max_uar, BAR_UAR_COUNT), .on_vf = 240, .help = "live doorbell pages" },
	{ LIMIT(max_eq, MAX_EQ), .on_vf = 16, .help = "live event queues of each function" },
	{ LIMIT(max_xrcd, MAX_XRCD), .help = "live XRC domains" },
	{ LIMIT(max_uctx, MAX_UCTX), .help = "live DEVX contexts" },
	{ LIMIT(max_umem, MAX_OBJECTS), .help = "live DEVX memory regions" },
	{ LIMIT(max_dm_size, MAX_DM_SIZE), .help = "bytes of device memory" },
	{ LIMIT(max_td, MAX_ETHERNET_OBJECTS), .help = "live transport domains" },
	{ LIMIT(max_tis, MAX_ETHERNET_OBJECTS), .help = "live TISs" },
	{ LIMIT(max_tir, MAX_ETHERNET_OBJECTS), .help = "live TIRs" },
	{ LIMIT(max_rq, MAX_ETHERNET_OBJECTS), .help = "live RQs" },
	{ LIMIT(max_sq, MAX_ETHERNET_OBJECTS), .help = "live SQs" },
	{ LIMIT(max_rqt, MAX_ETHERNET_OBJECTS), .help = "live RQ tables" },
	{ LIMIT(max_flow_table, MAX_ETHERNET_OBJECTS), .help = "live flow tables" },
	{ LIMIT(max_flow_group, MAX_ETHERNET_OBJECTS), .help = "live flow groups" },
	{ LIMIT(max_flow_entry, MAX_OBJECTS), .help = "live flow rules" },
	{ LIMIT(max_flow_counter, MAX_ETHERNET_OBJECTS), .help = "live flow counters" },
	{ LIMIT(max_modify_header, MAX_ETHERNET_OBJECTS), .help = "live lists of header changes" },
	{ LIMIT(max_reformat, MAX_ETHERNET_OBJECTS), .help = "live tunnel headers" },
	{ LIMIT(max_gid, MAX_GIDS), .min = 2, .help = "entries of the RoCE address table" },
	{ PERIOD(cmd_timeout_ms, 60000), .help = "command time-out offered to the driver" },
	{ PERIOD(health_poll_ms, 2000), .help = "health poll interval offered to the driver" },
};

_Static_assert(ARRAY_SIZE(table) <= 64, "given has a bit for each");

static uint32_t *value_of(struct properties *properties, const struct property *property)
{
	return (uint32_t *)((char *)properties + property->offset);
}

void properties_init(struct properties *properties)
{
	*properties = (struct properties){};
	for (size_t i = 0; i < ARRAY_SIZE(table); i++)
		*value_of(properties, &table[i]) = table[i].initial;
}

static const struct property *find(const char *name, char *error, size_t error_size)
{
	size_t length;

	for (size_t i = 0; i < ARRAY_SIZE(table); i++)
		if (!strcmp(name, table[i].name))
			return &table[i];

	length = snprintf(error, error_size, "unknown property '%.40s'; the properties are", name);
	for (size_t i = 0; i < ARRAY_SIZE(table) && length < error_size; i++)
		length += snprintf(error + length, error_size - length, "%s %s", i ? "," : "",
				   table[i].name);
	if (length < error_size)
		snprintf(error + length, error_size - length, ", " CAPABILITY_PREFIX "NAME");
	return NULL;
}

static int parse_word(const struct property *property, const char *text, uint32_t *value,
		      char *error, size_t error_size)
{
	size_t length;

	for (*value = 0; *value <= property->max; ++*value)
		if (!strcmp(text, property->words[*value]))
			return 0;
	length = snprintf(error, error_size, "bad %s '%.40s'; expected", property->name, text);
	for (uint32_t i = property->max + 1; i-- && length < error_size;)
		length += snprintf(error + length, error_size - length, " %s%s", property->words[i],
				   i ? " or" : "");
	return -EINVAL;
}

static int parse_value(const struct property *property, const char *text, uint32_t *value,
		       char *error, size_t error_size)
{
	unsigned long number;
	char *end;

	if (property->words)
		return parse_word(property, text, value, error, error_size);
	number = strtoul(text, &end, 10);
	if (!isdigit((unsigned char)*text) || *end || number < property->min ||
	    number > property->max) {
		snprintf(error, error_size, "bad %s '%.40s'; expected a number from %u to %u",
			 property->name, text, property->min, property->max);
		return -EINVAL;
	}
	*value = number;
	return 0;
}

static int set_capability(struct properties *properties, const char *name, const char *text,
			  char *error, size_t error_size)
{
	int id = feature_by_name(name + strlen(CAPABILITY_PREFIX), error, error_size);
	uint32_t on;

	if (id < 0 || parse_value(&(struct property){ .name = name, .words = off_on, .max = 1 },
				  text, &on, error, error_size))
		return -EINVAL;
	properties->features_off.has[id] = !on;
	return 0;
}

static int set_one(struct properties *properties, const struct properties *start, char *text,
		   char *error, size_t error_size)
{
	const char *name = strsep(&text, "=");
	const struct property *property;
	uint32_t value;

	if (!strncmp(name, CAPABILITY_PREFIX, strlen(CAPABILITY_PREFIX)))
		return set_capability(properties, name, text ?: "", error, error_size);
	property = find(name, error, error_size);
	if (!property || parse_value(property, text ?: "", &value, error, error_size))
		return -EINVAL;
	if (start && value != *value_of(properties, property) && property->start_only) {
		snprintf(error, error_size, "%s is a capability: set it when the model starts",
			 property->name);
		return -EINVAL;
	}
	*value_of(properties, property) = value;
	properties->given |= UINT64_C(1) << (property - table);
	if (value_of(properties, property) == &properties->mkey_cache)
		properties->mkey_cache_given = true;
	return 0;
}

static void choose_function_defaults(struct properties *properties)
{
	for (size_t i = 0; i < ARRAY_SIZE(table); i++)
		if (table[i].on_vf && !(properties->given >> i & 1))
			*value_of(properties, &table[i]) = properties->function == FUNCTION_VF ?
								   table[i].on_vf :
								   table[i].initial;
}

int properties_set(struct properties *properties, const struct properties *start, const char *text,
		   char *error, size_t error_size)
{
	struct properties changed = *properties;
	char copy[MAX_TEXT], *rest = copy;

	if (snprintf(copy, sizeof(copy), "%s", text) >= MAX_TEXT) {
		snprintf(error, error_size, "a list of properties is at most %d characters long",
			 MAX_TEXT - 1);
		return -EINVAL;
	}
	while (rest)
		if (set_one(&changed, start, strsep(&rest, ","), error, error_size))
			return -EINVAL;
	if (start && changed.devx && !start->devx) {
		snprintf(error, error_size,
			 "DEVX was not advertised: start the model with devx=on");
		return -EINVAL;
	}
	/* The cache would take thousands of the keys that the user meant programs to have. */
	if (!start && !changed.mkey_cache_given)
		changed.mkey_cache = changed.max_mkey == MAX_MKEY;
	if (!start)
		choose_function_defaults(&changed);
	*properties = changed;
	return 0;
}

void properties_describe(FILE *stream)
{
	for (size_t i = 0; i < ARRAY_SIZE(table); i++) {
		const struct property *property = &table[i];

		fprintf(stream, "  %-17s %s ", property->name, property->help);
		if (property->words)
			fprintf(stream, "(%s)\n", property->words[property->initial]);
		else if (property->on_vf)
			fprintf(stream, "(%u; on a VF, %u)\n", property->initial, property->on_vf);
		else
			fprintf(stream, "(%u)\n", property->initial);
	}
	fprintf(stream, "  %-17s %s\n", CAPABILITY_PREFIX "NAME",
		"advertise this capability of mlx5_ifc.h, such as cap.xrc (on)");
}
