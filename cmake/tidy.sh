#!/usr/bin/env bash
# tidy.sh BUILD FILE: clang-tidy on one file, silent unless it finds something.
# Code for the PlayStation 2 is not in the compilation database: a compile_flags.txt in its folder, or in
# one above, says how to parse it.
build=$1 file=$2
database=$(dirname "$file")
while [[ $database != . && $database != / && ! -e $database/compile_flags.txt ]]; do
    database=$(dirname "$database")
done
[[ -e $database/compile_flags.txt ]] || database=$build
output=$(clang-tidy --quiet -p "$database" --extra-arg=-Wno-unknown-warning-option \
    --extra-arg=-Wno-ignored-optimization-argument "$file" 2>&1) || {
    echo "$output"
    exit 1
}
