#!/bin/sh
# compile_once.sh FOLDER COMPILER ARG...: a compiler launcher that lets two builds of one commit share objects.
# An object is known by the arguments that are not absolute paths, since the builds are in different places.
set -eu
folder=$1 key='' last=''
shift
for word; do
    case $word in
    /* | -I/*) ;;
    *) key="$key $word" ;;
    esac
    [ "$last" != -o ] || object=$word
    last=$word
done
kept=$folder/$(echo "$key" | sha256sum | cut -c-64)
[ ! -e "$kept" ] || exec cp "$kept" "$object"
"$@"
cp "$object" "$kept"
