// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/mlx5sim/features/mkey.h"

#include <stdlib.h>
#include <sys/param.h>

#include "vm/mlx5sim/adapter.h"
#include "vm/mlx5sim/features/device_memory.h"
#include "vm/mlx5sim/features/devx.h"
#include "vm/mlx5sim/features/pd.h"
#include "vm/mlx5sim/firmware/capabilities.h"
#include "vm/mlx5sim/queues/stream_format.h"

#define MAX_OCTWORDS (1U << 22)
/* An implicit region has one for each GiB of an address space of 56 bits. */
#define MAX_ON_DEMAND_OCTWORDS (1U << 26)
/* A UMR writes whole groups of four, even into a smaller table. */
#define OCTWORD_GROUP 4

void mkey_update_range(struct mkey *mkey)
{
	struct buffer *buffer = &mkey->object.buffer;

	buffer->page_shift = ifc_get(mkc, mkey->context, log_page_size);
	buffer->offset =
		ifc_get64(mkc, mkey->context, start_addr) % (UINT64_C(1) << buffer->page_shift);
	buffer->size = ifc_get64(mkc, mkey->context, len);
	if (ifc_get(mkc, mkey->context, length64))
		buffer->size = UINT64_MAX;
}

/* A UMEM is pinned, and what lies outside the table is for the copy to refuse. */
bool mkey_has_pages(const struct mkey *mkey, uint64_t offset, size_t size, enum page_right right)
{
	const struct buffer *buffer = &mkey->object.buffer;
	uint64_t start = buffer->offset + offset, last = (start + size - 1) >> buffer->page_shift;

	if (buffer->borrowed || !size || last >= buffer->page_count)
		return true;
	for (uint64_t page = start >> buffer->page_shift; page <= last; page++)
		if (!(buffer->pages[page] & right))
			return false;
	return true;
}

/* Only what differs is written, so that the host gives no memory to a table's empty stretches. */
int mkey_load(struct mkey *mkey, uint64_t first, const uint8_t *list, uint32_t count)
{
	struct buffer *buffer = &mkey->object.buffer;
	uint32_t room = buffer->page_count / PAGES_PER_OCTWORD;
	bool is_sparse = mkey_is_sparse(mkey);

	if (buffer->borrowed || first > room || count > room - first)
		return -ERANGE;
	for (uint32_t i = 0; i < count; i++, list += OCTWORD_SIZE) {
		uint64_t *entry = buffer->pages + (first + i) * PAGES_PER_OCTWORD;
		uint64_t words[] = { load_be64(list), load_be64(list + sizeof(uint64_t)) };

		if (is_sparse && (uint32_t)words[0] == NULL_KEY)
			memset(words, 0, sizeof(words));
		if (memcmp(entry, words, sizeof(words)) != 0)
			memcpy(entry, words, sizeof(words));
	}
	return 0;
}

static uint32_t max_octwords(const struct function *fn, const struct mkey *mkey)
{
	bool is_list = mkey_mode(mkey) == MLX5_MKC_ACCESS_MODE_KLMS;

	if (feature_is_on(fn, FEATURE_odp) && !mkey->object.uid && !is_list &&
	    ifc_get(mkc, mkey->context, free))
		return MAX_ON_DEMAND_OCTWORDS;
	return mkey_is_indirect(mkey) ? 1U << CAP_LOG_MAX_KEY_LIST : MAX_OCTWORDS;
}

static int load_translations(const struct function *fn, struct command *cmd, struct mkey *mkey)
{
	uint32_t given = ifc_get(create_mkey_in, cmd->in, translations_octword_actual_size);
	uint32_t octwords = ifc_get(mkc, mkey->context, translations_octword_size);
	struct buffer *buffer = &mkey->object.buffer;
	uint64_t covered;

	if (octwords > max_octwords(fn, mkey) || given > octwords)
		return refuse(cmd, REFUSE_PARAMETER);
	if (given > (cmd->in_size - IFC_SIZE(create_mkey_in)) / OCTWORD_SIZE)
		return refuse(cmd, REFUSE_INPUT_LENGTH);
	mkey_update_range(mkey);
	covered = (uint64_t)given * PAGES_PER_OCTWORD << buffer->page_shift;
	if (!ifc_get(mkc, mkey->context, free) && !mkey_is_indirect(mkey) &&
	    (buffer->size > covered || buffer->offset > covered - buffer->size))
		return refuse(cmd, REFUSE_PARAMETER);
	if (buffer_allocate(buffer, roundup(octwords, OCTWORD_GROUP) * PAGES_PER_OCTWORD))
		return refuse(cmd, REFUSE_NO_MEMORY);
	mkey_load(mkey, 0, ifc_at(create_mkey_in, cmd->in, klm_pas_mtt), given);
	/* Only with pg_access does the command's list say which pages are there. */
	if (!mkey_is_indirect(mkey) && !ifc_get(create_mkey_in, cmd->in, pg_access))
		for (uint32_t i = 0; i < given * PAGES_PER_OCTWORD; i++)
			buffer->pages[i] |= PAGE_READABLE | PAGE_WRITABLE;
	return 0;
}

/* Only the kernel knows whose allocation lies at an address. */
static int attach_device_memory(struct function *fn, struct command *cmd, struct mkey *mkey)
{
	const uint8_t *mkc = mkey->context;

	if (cmd->uid || ifc_get(mkc, mkc, umr_en) || ifc_get(mkc, mkc, length64))
		return refuse(cmd, REFUSE_PARAMETER);
	mkey->memic = memic_hold(fn, cmd, &mkey->object, ifc_get64(mkc, mkc, start_addr),
				 ifc_get64(mkc, mkc, len));
	return mkey->memic ? 0 : -EREMOTEIO;
}

static int make_room_for_format(const struct function *fn, struct command *cmd, struct mkey *mkey)
{
	if (!ifc_get(mkc, mkey->context, bsf_en))
		return 0;
	if (!feature_is_on(fn, FEATURE_sho) && !feature_is_on(fn, FEATURE_crypto))
		return refuse(cmd, REFUSE_CAPABILITY_OFF);
	if (!mkey_is_indirect(mkey))
		return refuse(cmd, REFUSE_NOT_MODELLED);
	mkey->format = calloc(1, sizeof(*mkey->format));
	return mkey->format ? 0 : refuse(cmd, REFUSE_NO_MEMORY);
}

static void release(struct object *object)
{
	free(((struct mkey *)object)->format);
}

static int setup(struct function *fn, struct command *cmd, struct object *object)
{
	struct mkey *mkey = (struct mkey *)object;
	uint8_t *mkc = mkey->context;
	bool is_memic;

	memcpy(mkc, ifc_at(create_mkey_in, cmd->in, memory_key_mkey_entry), sizeof(mkey->context));
	is_memic = mkey_mode(mkey) == MLX5_MKC_ACCESS_MODE_MEMIC;
	if (mkey_mode(mkey) > MLX5_MKC_ACCESS_MODE_KSM && !is_memic)
		return refuse(cmd, REFUSE_NOT_MODELLED);
	if (ifc_get(create_mkey_in, cmd->in, pg_access) && !feature_is_on(fn, FEATURE_odp))
		return refuse(cmd, REFUSE_CAPABILITY_OFF);
	mkey->pd = object_hold(fn, cmd, object, &pd_objects, ifc_get(mkc, mkc, pd));
	if (!mkey->pd || make_room_for_format(fn, cmd, mkey))
		return -EREMOTEIO;

	if (is_memic)
		return attach_device_memory(fn, cmd, mkey);
	/* Physical addresses are the kernel's alone. */
	if (mkey_mode(mkey) == MLX5_MKC_ACCESS_MODE_PA)
		return cmd->uid ? refuse(cmd, REFUSE_PARAMETER) : 0;
	if (ifc_get(create_mkey_in, cmd->in, mkey_umem_valid) && !mkey_is_indirect(mkey))
		return umem_lend(fn, cmd, object, ifc_get(sim_create_mkey_umem, cmd->in, umem_id),
				 ifc_get64(sim_create_mkey_umem, cmd->in, offset),
				 ifc_get64(mkc, mkc, len));
	/* The driver's cache would take 96 MiB for its empty tables, and seconds of every boot. */
	object->list_is_uncharged = ifc_get(mkc, mkc, free);
	return load_translations(fn, cmd, mkey);
}

static int cmd_create_mkey(struct function *fn, struct command *cmd)
{
	return object_create(fn, cmd, &mkey_objects, sizeof(struct mkey), setup);
}

static int cmd_destroy_mkey(struct function *fn, struct command *cmd)
{
	return object_destroy(fn, cmd, &mkey_objects,
			      ifc_get(destroy_mkey_in, cmd->in, mkey_index));
}

/* The driver follows it to the regions behind a page fault. */
static void query_list(const struct buffer *buffer, struct command *cmd)
{
	size_t start = IFC_OFFSET(query_mkey_out, bsf0_klm0_pas_mtt0_1);
	size_t count = MIN(buffer->page_count, (cmd->out_size - start) / sizeof(uint64_t));

	for (size_t i = 0; i < count; i++)
		store_be64(cmd->out + start + i * sizeof(uint64_t), buffer->pages[i]);
}

static int cmd_query_mkey(struct function *fn, struct command *cmd)
{
	const struct mkey *mkey =
		object_get(fn, cmd, &mkey_objects, ifc_get(query_mkey_in, cmd->in, mkey_index));

	if (!mkey)
		return -EREMOTEIO;
	memcpy(ifc_at(query_mkey_out, cmd->out, memory_key_mkey_entry), mkey->context,
	       sizeof(mkey->context));
	if (mkey_is_indirect(mkey))
		query_list(&mkey->object.buffer, cmd);
	return 0;
}

struct mkey *mkey_find(struct function *fn, uint32_t key)
{
	return object_find(&fn->objects, &mkey_objects, key >> 8);
}

uint32_t mkey_count_free(const struct function *fn)
{
	uint32_t position = 0, count = 0;
	const struct mkey *mkey;

	while ((mkey = object_next(&fn->objects, &mkey_objects, &position)))
		count += !mkey->object.uid && ifc_get(mkc, mkey->context, free);
	return count;
}

struct object_type mkey_objects = {
	.name = "mkey",
	.first_id = 0x10,
	.id_count = MAX_MKEY,
	.cost = 256,
	.output = IFC_FIELD(create_mkey_out, mkey_index),
	.at_limit = REFUSE_MKEY_LIMIT,
	OBJECT_LIMIT(max_mkey),
	.release = release,
};

static void describe_mkey(const struct function *fn, uint8_t *caps)
{
	ifc_set(cmd_hca_cap, caps, log_max_mkey,
		capability_log(fn->adapter->start_properties.max_mkey));
	ifc_set(cmd_hca_cap, caps, log_max_mrw_sz, 64);
	/* The driver also takes it for fast registration. */
	ifc_set(cmd_hca_cap, caps, log_max_klm_list_size, CAP_LOG_MAX_KEY_LIST);
	ifc_set(cmd_hca_cap, caps, max_indirection, CAP_MAX_INDIRECTION);
	/* A driver that cannot load a key by UMR does not fill its cache with thousands. */
	ifc_set(cmd_hca_cap, caps, umr_modify_entity_size_disabled,
		!fn->adapter->start_properties.mkey_cache);
	/* It only permits another order, so writing in order carries it out. */
	ifc_set(cmd_hca_cap, caps, relaxed_ordering_write,
		fn->adapter->start_properties.relaxed_ordering);
}

static const struct command_type mkey_commands[] = {
	COMMAND(CREATE_MKEY, create_mkey, RUNNING),
	COMMAND(DESTROY_MKEY, destroy_mkey, RUNNING),
	COMMAND(QUERY_MKEY, query_mkey, RUNNING),
	{},
};

const struct feature mkey_feature = {
	OBJECTS(&mkey_objects),
	.describe = describe_mkey,
	.commands = mkey_commands,
};

const struct feature fixed_buffer_size_feature = { CAPABILITY(fixed_buffer_size) };

const struct feature umr_extended_translation_offset_feature = { CAPABILITY(
	umr_extended_translation_offset) };

/* Memory windows. */
const struct feature imaicl_feature = { CAPABILITY(imaicl) };
