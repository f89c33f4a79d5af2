#!/usr/bin/env bash
# parallel.sh SHARDS CHECK-OPTION...: one sweep in shards under GNU parallel, merged into sweep.db.
# Running it again finishes what is left, or starts afresh if the port has changed.
set -u
shards=$1
shift
# A shard that finds mismatches exits with 1. That is a result, so the merged run has the last word. But one
# that is refused prints no verdict, and its database may still hold the results of an earlier port.
verdicts=$(seq "$shards" |
    parallel --quote eeparity check "$@" -j 1 --shard "{}/$shards" --db "shard-{}.db" --resume-or-restart --json | wc -l)
if [ "$verdicts" -ne "$shards" ]; then
    echo "parallel.sh: only $verdicts of $shards shards gave a verdict, so nothing is merged" >&2
    exit 2
fi
mapfile -t databases < <(seq -f "shard-%.0f.db" "$shards")
eeparity merge "${databases[@]}" --db sweep.db
