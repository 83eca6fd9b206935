# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck shell=bash
#
# Configures and builds a debug kernel: Debian's source, or a user's tree.
. "$(dirname "$0")/kernel-layout.sh"

configs=$(realpath "$(dirname "$0")/../configs")
covered='drivers/infiniband/core drivers/infiniband/hw/mlx5 drivers/net/ethernet/mellanox/mlx5/core'
# About as many as the configuration has.
OBJECTS=1650
CPU_MINUTES=25

# To the user, also while the rest goes to a log.
say() {
	echo "mlx5repro: $*" >&"${MLX5REPRO_PROGRESS_FD:-2}"
}

# need_plain_path FOLDER ADVICE
need_plain_path() {
	[[ $1 != *[[:space:]:]* ]] || die "Linux cannot be built in a path with a space or a colon, as $1 is; $2"
}

# Those that this machine lacks are unpacked into the cache, so that nothing takes root.
get_tools() {
	local tools=$downloads/kernel-tools

	need make gcc
	echo '#include <gelf.h>' | gcc -E - >/dev/null 2>&1 ||
		die "building Linux needs the headers of libelf; install libelf-dev"
	! hash flex bison bc 2>/dev/null || return 0
	if [ ! -d "$tools" ]; then
		say "unpacking flex, bison and bc into the cache"
		(
			use_suites bookworm
			cd "$(mktemp -d "$tools.XXXXXX")"
			unpack . flex bison m4 bc libreadline8
			mv -T "$PWD" "$tools" || rm -r "$PWD"
		)
	fi
	export PATH=$PATH:$tools/usr/bin M4=$tools/usr/bin/m4
	[ "$(command -v bison)" != "$tools/usr/bin/bison" ] || export BISON_PKGDATADIR=$tools/usr/share/bison
	export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$tools/lib/x86_64-linux-gnu
}

# kbuild SOURCE OUTPUT ARGUMENT...
# Coverage is asked for here, so that the tree's Makefiles stay as they are.
kbuild() {
	env -u MAKEFLAGS -u MAKELEVEL -u CFLAGS -u CPPFLAGS -u LDFLAGS \
		make -C "$1" O="$2" GCOV_PROFILE="\$(if \$(filter $covered,\$(obj)),y)" "${@:3}"
}

# lost_options SOURCE OUTPUT: those that we asked for, that this version has, and that are not set.
lost_options() {
	local line

	grep '^CONFIG_' "$2/wanted.config" | { grep -vxFf "$2/.config" || :; } | while read -r line; do
		line=${line%%=*}
		! grep -rqxE --include='Kconfig*' "(menu)?config ${line#CONFIG_}" "$1" || echo "$line"
	done
}

# configure SOURCE OUTPUT
configure() {
	local lost

	mkdir -p "$2"
	cat "$configs"/{guest,debug}.config >"$2/wanted.config"
	kbuild "$1" "$2" -s KCONFIG_ALLCONFIG="$2/wanted.config" allnoconfig
	lost=$(lost_options "$1" "$2")
	rm "$2/wanted.config"
	[ -z "$lost" ] || say "this kernel or compiler cannot have ${lost//$'\n'/ }"
}

# show_progress DONE: passes make's output on, and says how far it has come at each tenth.
show_progress() {
	local line count=$1 tenths=$(($1 * 10 / OBJECTS))

	while IFS= read -r line; do
		echo "$line"
		[[ $line == '  CC '* ]] || continue
		count=$((count + 1))
		if ((count * 10 / OBJECTS > tenths && tenths < 9)); then
			tenths=$((count * 10 / OBJECTS))
			say "about ${tenths}0% built, after $((SECONDS / 60)) min"
		fi
	done
}

# build SOURCE OUTPUT
build() {
	local built minutes

	built=$(find "$2" -name '*.o' | wc -l)
	minutes=$((CPU_MINUTES * (OBJECTS - built) / OBJECTS / $(nproc)))
	say "building Linux takes about $((minutes > 1 ? minutes : 1)) min with $(nproc) processors;" \
		"if that is interrupted, the same command goes on"
	kbuild "$1" "$2" -j"$(nproc)" bzImage modules | show_progress "$built"
}
