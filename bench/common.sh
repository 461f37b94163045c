# shellcheck shell=bash disable=SC2034
# What the benchmark scripts share. Sourcing it sets:
#   bin      the folder of the programs: WEIR_BIN, or build/bin
#   work     a temporary folder, removed at exit
#   rounds   the runs of each kind: ROUNDS, or 5
export LC_ALL=C
bin=$(realpath -m "${WEIR_BIN:-$(dirname "${BASH_SOURCE[0]}")/../build/bin}")
rounds=${ROUNDS:-5}
if [[ ! $rounds =~ ^[1-9][0-9]*$ ]]; then
  echo "${0##*/}: ROUNDS takes a positive whole number, not $rounds" >&2
  exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# timed NAME COMMAND...: runs a program with its standard output in $work/stdout, and prints
# "NAME wall cpu KiB": seconds, user and system seconds together, and peak resident memory.
timed() {
  local name=$1 TIMEFORMAT='%R %U %S' status=0
  shift
  # The shell's timer counts milliseconds, which GNU time does not; only GNU time knows the memory.
  { time command time -f %M -o "$work/timed.kib" "$@" >"$work/stdout" 2>&3 || status=$?; } \
    3>&2 2>"$work/timed.seconds"
  if ((status)); then
    echo "${0##*/}: $name failed with status $status: $*" >&2
    return "$status"
  fi
  awk -v name="$name" -v kib="$(<"$work/timed.kib")" \
    '{ printf "%s %.3f %.3f %d\n", name, $1, $2 + $3, kib }' "$work/timed.seconds"
}
