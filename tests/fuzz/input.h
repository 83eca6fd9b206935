/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A fuzzer's bytes, read as a sequence of choices. Past the end, every choice is 0. */
#ifndef TESTS_FUZZ_INPUT_H
#define TESTS_FUZZ_INPUT_H

#include <stddef.h>
#include <stdint.h>

struct input {
	const uint8_t *data;
	size_t size;
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline uint32_t take(struct input *input, size_t bytes)
{
	uint32_t value = 0;

	for (; bytes && input->size; bytes--, input->size--)
		value = value << 8 | *input->data++;
	return value;
}

/* Changes a few bytes. Starting from something valid gets past the first checks at once. */
static inline void corrupt(struct input *input, uint8_t *data, size_t size)
{
	for (uint32_t count = take(input, 1) % 8; count && size; count--) {
		size_t at = take(input, 2) % size;

		data[at] ^= take(input, 1);
	}
}

#endif
