#!/usr/bin/env bash
# Builds, tests, lints, measures or runs eeparity, first installing the Debian packages that the job lacks.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$root/build
jobs=$(getconf _NPROCESSORS_ONLN)

build_packages=(gcc libc6-dev cmake ninja-build pkg-config gcc-mipsel-linux-gnu python3 libsqlite3-dev
    zlib1g-dev libcapstone-dev libelf-dev libjansson-dev libpng-dev nettle-dev libunistring-dev
    libiberty-dev libzip-dev libzstd-dev genisoimage)
test_packages=(libcmocka-dev git sqlite3 parallel dpkg-dev file make qemu-user python3-pip python3-venv
    python3-unicorn csmith libcsmith-dev gdb-multiarch)
lint_packages=(libcmocka-dev git clang-format clang-tidy flake8 mypy shellcheck libstb-dev libcglm-dev
    libxxhash-dev)
bench_packages=(libcmocka-dev qemu-user python3-unicorn newlib-source gcc-12-source rustc git libstb-dev
    libcglm-dev libxxhash-dev libarchive-dev)
fuzz_packages=(libcmocka-dev clang libclang-rt-dev)

usage() {
    cat <<'END'
usage: ./x build              build into build/
       ./x run [ARG...]       build, then run eeparity (with no arguments: eeparity check)
       ./x test [CTEST-ARG...]      run the tests, e.g. ./x test -R fpu
       ./x sanitize [CTEST-ARG...]  run them under AddressSanitizer and UndefinedBehaviorSanitizer
       ./x lint [FILE...]     formatters, linters, and the compiler with warnings as errors
       ./x bench              run every benchmark
       ./x bench speed [ARG...]  measure the emulator's speed
       ./x bench equiv [ARG...]  measure how well equiv judges newlib's functions
       ./x bench bisect [ARG...]  measure how well bisect explains planted faults
       ./x fuzz [SECONDS [TARGET...]]  fuzz the parsers; without SECONDS, a short seeded pass
END
}

# explain_conflicts PACKAGE...: says which of them apt could install only by removing others.
explain_conflicts() {
    local package removed conflicting=()
    for package in "$@"; do
        removed=$(apt-get install --simulate --no-install-recommends "$package" 2>/dev/null |
            awk '$1 == "Remv" { printf " %s", $2 }') || true
        [[ $removed ]] || continue
        echo "x: $package conflicts with what is installed:$removed"
        conflicting+=("$package")
    done
    ((${#conflicting[@]})) || return 0
    echo "x: nothing was installed or removed. To go on without ${conflicting[*]}:"
    echo "    export EEPARITY_SKIP_PACKAGES='${EEPARITY_SKIP_PACKAGES:+$EEPARITY_SKIP_PACKAGES }${conflicting[*]}'"
    [[ ${conflicting[*]} != *gcc-mipsel-linux-gnu* ]] || cat <<'END'
x: the cross compiler only builds the stand-in disc; without it, give your own disc with --disc.
x: to have it beside gcc-multilib, see "If a package conflicts" in docs/install.md.
END
}

need() {
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        echo "x: this is not Debian, so nothing is installed. Needed, by their Debian names: $*" >&2
        return
    fi
    local package missing=() sudo=()
    for package in "$@"; do
        [[ " ${EEPARITY_SKIP_PACKAGES-} " != *" $package "* ]] || continue
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "x: installing ${missing[*]}" >&2
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        --no-remove "${missing[@]}" >&2 && return
    explain_conflicts "${missing[@]}" >&2
    exit 2
}

# configure FOLDER [CMAKE-ARG...]: shows only warnings and errors, and keeps standard output for results.
configure() {
    local folder=$1 generator=()
    shift
    [[ -e $folder/CMakeCache.txt ]] || ! command -v ninja >/dev/null || generator=(-G Ninja)
    cmake -S "$root" -B "$folder" "${generator[@]}" "$@" >/dev/null
}

# compile FOLDER [TARGET...]
compile() {
    local folder=$1
    shift
    cmake --build "$folder" -j "$jobs" --target all "$@" >&2
}

build_program() {
    need "${build_packages[@]}"
    [[ -e $build/build.ninja || -e $build/Makefile ]] || configure "$build"
    compile "$build"
}

# run_tests FOLDER [CTEST-ARG...]
run_tests() {
    local folder=$1
    shift
    compile "$folder" tests
    # Many tests wait for a time-out or for the disk, so one test for each core would leave cores idle.
    ctest --test-dir "$folder" -j "$((2 * jobs))" --output-on-failure --no-tests=error "$@"
}

lint() {
    cd "$root"
    local file files=("$@") c=() tidy=() python=() typed=() shell=()
    (($#)) || mapfile -t files < <(git ls-files --cached --others --exclude-standard)
    configure "$build/lint" -DEEP_WERROR=ON
    for file in "${files[@]}"; do
        [[ -f $file ]] || continue
        case $file in
        *.c) c+=("$file") tidy+=("$file") ;;
        *.h) c+=("$file") ;;
        tests/*.py) python+=("$file") ;;
        *.py) python+=("$file") typed+=("$file") ;;
        x | .ci/run | cmake/prerm | *.sh | *.bash) shell+=("$file") ;;
        esac
    done
    python3 cmake/check_includes.py
    ((${#c[@]} == 0)) || clang-format --dry-run --Werror "${c[@]}"
    ((${#python[@]} == 0)) || flake8 "${python[@]}"
    ((${#typed[@]} == 0)) || mypy --strict --cache-dir "$build/mypy" "${typed[@]}"
    ((${#shell[@]} == 0)) || shellcheck "${shell[@]}"
    (($#)) || compile "$build/lint" tests fuzzers
    ((${#tidy[@]} == 0)) || printf '%s\0' "${tidy[@]}" | xargs -0 -n 1 -P "$jobs" "$root/cmake/tidy.sh" "$build/lint"
    echo "x: lint is clean"
}

bench() {
    case ${1-} in
    "") bench speed && echo && bench equiv && echo && bench bisect ;;
    bisect) python3 -B "$root/bench/bisect/measure_bisect.py" --build "$build" "${@:2}" ;;
    equiv) python3 -B "$root/bench/equiv/measure_equiv.py" --build "$build" "${@:2}" ;;
    speed) python3 -B "$root/bench/speed/measure_speed.py" --build "$build" "${@:2}" ;;
    *) bench speed "$@" ;;
    esac
}

job=${1:-help}
shift || true
case $job in
build) build_program ;;
run)
    build_program
    (($#)) || set -- check
    exec "$build/eeparity" "$@"
    ;;
test)
    need "${build_packages[@]}" "${test_packages[@]}"
    configure "$build"
    run_tests "$build" "$@"
    ;;
sanitize)
    need "${build_packages[@]}" "${test_packages[@]}"
    configure "$build/sanitize" -DEEP_SANITIZE=ON
    run_tests "$build/sanitize" "$@"
    ;;
lint)
    need "${build_packages[@]}" "${lint_packages[@]}"
    lint "$@"
    ;;
bench)
    need "${build_packages[@]}" "${bench_packages[@]}"
    configure "$build"
    compile "$build" benchmarks
    bench "$@"
    ;;
fuzz)
    need "${build_packages[@]}" "${fuzz_packages[@]}"
    configure "$build/fuzz" -DCMAKE_C_COMPILER=clang -DEEP_SANITIZE=ON -DEEP_FUZZ=ON
    compile "$build/fuzz" fuzzers
    exec "$root/tests/fuzz/run.sh" "$build/fuzz" "$@"
    ;;
help | -h | --help) usage ;;
*)
    usage >&2
    exit 2
    ;;
esac
