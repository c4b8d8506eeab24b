# shellcheck shell=bash disable=SC2034
# What every script here starts with.
set -euo pipefail
shopt -s inherit_errexit

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=$(realpath --canonicalize-missing "${BUILD_DIR:-$root/build}")
dist_dir=$(realpath --canonicalize-missing "${DIST_DIR:-$root/dist}")
pg_config=${PG_CONFIG:-pg_config}

# A make that a script starts takes its variables from that script, not from the make above.
unset MAKEFLAGS MFLAGS MAKELEVEL

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# The server would only warn of a value that it cannot read, and then test the wrong path.
[[ ${FAST_PATH:-} =~ ^(on|off|)$ ]] || fail "FAST_PATH must be on or off"

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    echo "$output" >&2
    return 1
  }
}

pg_major() {
  "$pg_config" --version | sed -E 's/^[^0-9]*([0-9]+).*/\1/'
}

# Tests spend much of their time on making and removing the files of databases, which is far faster
# in memory. In many containers, /dev/shm is too small for that or cannot hold programs.
prefer_memory_for_temporary_files() {
  local bytes options
  [[ -z ${TMPDIR:-} && -w /dev/shm ]] || return 0
  read -r bytes options < <(findmnt -bno AVAIL,OPTIONS /dev/shm | tail -n 1) || return 0
  if ((bytes > 6 * 1024 ** 3)) && [[ $options != *noexec* ]]; then export TMPDIR=/dev/shm; fi
}

# Runs npm ci in that folder, unless it has run since the folder's package files last changed.
install_node_modules() {
  local installed=$1/node_modules/.package-lock.json
  [[ $installed -nt $1/package-lock.json && $installed -nt $1/package.json ]] ||
    quietly npm --prefix "$1" ci
}

# cmake_build FOLDER TARGET [OPTION...]
cmake_build() {
  quietly cmake -S "$root" -B "$1" -DPG_CONFIG="$(command -v "$pg_config")" \
    -DWERROR="${WERROR:+ON}" -DQUICK=ON "${@:3}"
  quietly cmake --build "$1" --target "$2" --parallel "$(nproc)"
}
