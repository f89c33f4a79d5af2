#!/bin/sh
# compile_once.sh FOLDER COMPILER ARG...: a compiler launcher that lets builds of one commit share objects.
# FOLDER holds them under the names that CMake gives them, which include their target's.
set -eu
folder=$1 last=''
shift
for word; do
    [ "$last" != -o ] || object=$word
    last=$word
done
[ ! -e "$folder/$object" ] || exec cp "$folder/$object" "$object"
"$@"
install -D "$object" "$folder/$object"
