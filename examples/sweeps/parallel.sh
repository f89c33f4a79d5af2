#!/usr/bin/env bash
# parallel.sh SHARDS CHECK-OPTION...: one sweep in shards under GNU parallel, merged into sweep.db.
# Running it again finishes what is left.
set -u
shards=$1
shift
# A shard that finds mismatches exits with 1. That is a result, so the merged run has the last word.
seq "$shards" | parallel --quote eeparity check "$@" -j 1 --shard "{}/$shards" --db "shard-{}.db" --resume --json
eeparity merge shard-*.db --db sweep.db
