#!/bin/bash
# Usage: test/packages/dockerfile-steps.sh
#
# Runs the Dockerfile's steps with no Docker engine, and makes a link in the result. A bare Debian
# root with Debian's own PostgreSQL stands in for the official image. It needs root and debootstrap,
# and downloads a compiler, so CI does not run it. QUICK=1 reaches the build.
source "$(dirname "$0")/../../scripts/common.sh"

work=$(mktemp -d -t shortcode-image.XXXXXX)
trap 'rm -rf "$work"' EXIT
base=$work/base

# in_root FOLDER COMMAND
in_root() {
  env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive PG_MAJOR="${major:-}" \
    QUICK="${QUICK:-}" chroot "$1" sh -ec "$2"
}

# As in Docker, a folder stands for its contents.
copy() {
  local from=$root path
  if [[ $1 == --from=* ]]; then from=$work/${1#*=} && shift; fi
  mkdir -p "$stage${*: -1}"
  for path in "${@:1:$#-1}"; do
    [[ ! -d $from/$path ]] || path+=/.
    cp -R "$from/$path" "$stage${*: -1}"
  done
}

quietly debootstrap --variant=minbase "$(sed -n 's/^ARG DEBIAN_RELEASE=//p' "$root/Dockerfile")" "$base"
install -D /dev/stdin "$base/usr/sbin/policy-rc.d" <<<$'#!/bin/sh\nexit 101'
quietly in_root "$base" 'apt-get install --yes --no-install-recommends postgresql'
rm -rf "$base"/var/{lib/apt/lists,cache/apt/archives}/*
major=$(ls "$base/usr/lib/postgresql")

# Without -r, read joins the lines that end in a backslash.
# shellcheck disable=SC2162
while read -u 3 instruction rest; do
  read -ra words <<<"$rest"
  case $instruction in
    '' | '#' | ARG) continue ;;
    FROM) stage=$work/${words[2]:-image} && cp -a "$base" "$stage" ;;
    RUN) quietly in_root "$stage" "$rest" ;;
    COPY) copy "${words[@]}" ;;
    *) fail "cannot run $instruction" ;;
  esac
  echo "$instruction ${words[*]}"
done 3<"$root/Dockerfile"

url=https://example.com/long/path
answer=$(in_root "$stage" "runuser -u postgres -- /usr/lib/postgresql/$major/bin/postgres --single \
  -D /etc/postgresql/$major/main -c exit_on_error=on postgres" <<SQL
CREATE EXTENSION shortcode
SELECT insert_link('$url', 'Spring')
SELECT resolve_link('SPRING')
SQL
)
[[ $answer == *"resolve_link = \"$url\""* ]] || fail "the link does not resolve: $answer"
echo "The result makes and resolves links."
