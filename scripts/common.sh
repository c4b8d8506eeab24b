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

# Runs npm ci in that folder, unless it has run since the folder's package files last changed.
install_node_modules() {
  local installed=$1/node_modules/.package-lock.json
  [[ $installed -nt $1/package-lock.json && $installed -nt $1/package.json ]] ||
    quietly npm --prefix "$1" ci
}

# cmake_build FOLDER TARGET [OPTION...]
cmake_build() {
  quietly cmake -S "$root" -B "$1" -DPG_CONFIG="$(command -v "$pg_config")" \
    -DWERROR="${WERROR:+ON}" "${@:3}"
  quietly cmake --build "$1" --target "$2" --parallel "$(nproc)"
}
