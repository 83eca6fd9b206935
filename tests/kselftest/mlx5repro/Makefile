# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#
# The scenarios as a kselftest collection. "make kselftest" stages this beside
# the kernel's lib.mk, with the executables that it has built.

TEST_PROGS := $(filter-out %/catalogue,$(wildcard scenarios/*))

include ../lib.mk
