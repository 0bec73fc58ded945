# shellcheck shell=bash
# Sourced by the checks here. It moves to a folder outside the checkout, with a copy of consumer/.
checkout=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$checkout/tests/package/consumer" "$scratch"
cd "$scratch" || exit

# shellcheck disable=SC2034 # for the scripts that source this one
without_file_libraries=(-DCMAKE_DISABLE_FIND_PACKAGE_{LibYAML,PNG,ZLIB,json-c}"=ON")

say() {
    printf -- '--> %s\n' "$*"
}

fail() {
    printf '%s\n' "$*" >&2
    exit 1
}

# consume FOLDER [CMAKE_OPTION...]: builds and runs the consumer, which must get no flag of ours.
consume() {
    cmake -S consumer -G Ninja --log-level=WARNING --no-warn-unused-cli -B "$@" >/dev/null
    cmake --build "$1" --parallel "$(nproc)" -- --quiet
    "$1/consumer"
    local command
    command=$(ninja -C "$1" -t commands -s CMakeFiles/consumer.dir/consumer.c.o)
    [[ ! $command =~ \ -([DOWfgm]|std|pthread) ]] || fail "A flag reached the consumer: $command"
}
