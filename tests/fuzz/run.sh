#!/usr/bin/env bash
# run.sh BUILD [SECONDS [TARGET...]]: runs the fuzz targets, one at a time. Without SECONDS each makes a fixed
# number of runs from a fixed seed; with it, each runs that long and keeps what it learns for the next time.
set -euo pipefail

if (($# == 0)) || [[ ! ${2-1} =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: run.sh BUILD [SECONDS [TARGET...]]" >&2
    exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
build=$1 seconds=${2-} targets=("${@:3}")
work=$build/fuzzing

# A few seconds' worth for each.
declare -A runs=([overlay]=2000 [object]=3000 [elf]=5000 [case]=3000 [case_file]=1000 [address]=5000 [rnglog]=3000
    [state]=1000 [where]=3000)
default_runs=10000

rm -rf "$work/seeds"
python3 -B "$here/seeds.py" "$build" "$work/seeds"
if ((${#targets[@]} == 0)); then
    for file in "$here"/fuzz_*.c; do
        file=${file##*/fuzz_}
        targets+=("${file%.c}")
    done
fi

status=0
printf '%-14s %8s %11s %6s\n' target seconds executions edges
for name in "${targets[@]}"; do
    [[ -e $here/fuzz_$name.c ]] || {
        echo "run.sh: there is no fuzz target $name" >&2
        exit 2
    }
    seeds=("$work/seeds/$name"/*)
    log=$work/$name.log
    options=(-timeout=10 -reload=0 -dict="$work/seeds/words.dict" -artifact_prefix="$work/$name-"
        -seed_inputs="$(IFS=, && echo "${seeds[*]}")")
    if [[ $seconds ]]; then
        mkdir -p "$work/corpus/$name"
        options+=(-max_total_time="$seconds" "$work/corpus/$name")
    else
        options+=(-seed=1 -runs="${runs[$name]-$default_runs}")
    fi
    start=$SECONDS
    if "$build/tests/fuzz_$name" "${options[@]}" >"$log" 2>&1; then
        read -r executions edges < <(sed -nE 's/^#([0-9]+)\sDONE +cov: ([0-9]+).*/\1 \2/p' "$log")
        printf '%-14s %8d %11d %6d\n' "$name" $((SECONDS - start)) "$executions" "$edges"
    else
        printf '%-14s FAILED: see %s\n' "$name" "$log"
        grep -av '^#[0-9]' "$log" | tail -n 60 >&2
        status=1
    fi
done
exit $status
