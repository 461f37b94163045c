#!/usr/bin/env bash
# Prints the flags for a toolkit's own library, under the name by which its Makefile asks IBM's.
# Such a library links with nothing: the job supplies what it calls.
set -euo pipefail
compat=$(cd "$(dirname "$0")/.." && pwd)
for argument in "$@"; do
  [[ $argument == --cflags ]] || continue
  echo "-std=c++20 -fpermissive -Wno-deprecated-declarations" \
    "-I$compat/../../include -I$compat/include -isystem $compat/paths"
done
