/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * How the runner talks to a scenario's executable.
 *
 * The scenario writes lines of "KEY TEXT" to the descriptor that RECORD_FD_ENV
 * names, each as soon as it is known, so that a kernel panic loses none:
 *
 *   library NAME VERSION    a library under test, as mapped
 *   mapped PATH             the file of one, of the provider or of the C library
 *   expected VERDICT        from the scenario's expectations
 *   known TEXT              why that is expected
 *   control VERDICT NAME
 *   kernel-fault PATTERN    the trigger starts, and this WARN or oops is its symptom
 *   intended PATTERN        a WARN that the driver gives on purpose here
 *   excuse leaks|stuck      what the scenario says that it leaves behind
 *   unrestored TEXT         what could not be put back, in a guest that is to be replaced
 *   evidence TEXT
 *   armed SPEC              a fault of the case that is running; it counts if that never ends
 *   injected SPEC
 *   pinned QUEUE ENTRIES BYTES
 *   reason TEXT
 *   verdict VERDICT         last
 */
#ifndef PROTO_RECORD_H
#define PROTO_RECORD_H

/* With this, it only prints "needs ..." if it would be skipped. */
#define NEEDS_OPTION "--needs"

/* Before a gdb command line, whose "run" starts that control, or else the trigger, in that variant. */
#define DEBUG_OPTION "--debug"
#define DEBUG_CONTROL_ENV "MLX5REPRO_DEBUG_CONTROL"
#define DEBUG_VARIANT_ENV "MLX5REPRO_DEBUG_VARIANT"

#define RECORD_FD_ENV "MLX5REPRO_RECORD_FD"
/* The files that --stack stands for, between colons. To map another in their place is an error. */
#define STACK_LIBRARIES_ENV "MLX5REPRO_STACK_LIBRARIES"

/* In a sim guest: the properties that the adapter was started with, between commas. */
#define SIM_PROPERTIES_ENV "MLX5REPRO_SIM_PROPERTIES"

/* "1" in a guest that the runner replaces once it is damaged. */
#define DISPOSABLE_ENV "MLX5REPRO_DISPOSABLE"

/* Settings that a user can also give to a scenario that runs alone, as are port_variables.h's. */
#define DEVICE_ENV "MLX5REPRO_DEVICE"
#define TIMEOUT_SCALE_ENV "MLX5REPRO_TIMEOUT_SCALE"
#define DESTRUCTIVE_ENV "MLX5REPRO_DESTRUCTIVE"

#endif
