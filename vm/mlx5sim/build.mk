# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause

MLX5SIM := $(LIBEXEC)/mlx5sim
MLX5SIM_SOURCES := $(filter-out %/main.c,$(wildcard vm/mlx5sim/*.c vm/mlx5sim/*/*.c))

PROGRAMS += $(MLX5SIM)
$(MLX5SIM): $(call objects,vm/mlx5sim/main.c $(MLX5SIM_SOURCES)) $(COMMON)
	$(call link)
