# shellcheck shell=bash
# Runs suites two at a time, since most of them leave a core idle while they wait for a server.
# It goes on after a failure. Source it after common.sh, and end with report_suites.

prefer_memory_for_temporary_files
suite_logs=$(mktemp -d -t shortcode-suites.XXXXXX)
trap 'wait; rm -rf "$suite_logs"' EXIT

# Shell patterns for the names of the suites to leave out.
skipped_suites=()

# suite NAME COMMAND...: starts the command as soon as there is room, and shows its output when it
# has ended.
suite() {
  local pattern
  for pattern in "${skipped_suites[@]}"; do
    # shellcheck disable=SC2053
    [[ $1 != $pattern ]] || return 0
  done
  while (($(jobs -pr | wc -l) >= 2)); do wait -n || true; done
  echo "$1" >>"$suite_logs/started"
  echo "Starting $1"
  # Unlike a command that is put in the background directly, one in parentheses stops on Ctrl-C.
  (
    started=$SECONDS
    log=$(mktemp -p "$suite_logs")
    printf '\n=== %s\n' "$1" >"$log"
    if "${@:2}" &>>"$log"; then echo "$1" >>"$suite_logs/passed"; fi
    echo "$1 took $((SECONDS - started)) s" >>"$log"
    flock "$suite_logs" cat "$log"
  ) &
}

# A suite that was killed has not passed either.
report_suites() {
  local failed
  wait
  touch "$suite_logs"/{started,passed}
  failed=$(comm -23 <(sort "$suite_logs/started") <(sort "$suite_logs/passed") | sed 's/^/  /')
  [[ -z $failed ]] || fail "these failed:"$'\n'"$failed"
  printf '\nAll suites passed.\n'
}
