# shellcheck shell=bash
# Sourced by scripts/demo, scripts/test and .ci/run. It moves to the top of the checkout.

# A script's help is its opening comment.
if [[ ${1:-} == -h || ${1:-} == --help ]]; then
    sed -n '1d; /^#/!q; s/^# \{0,1\}//p' "$0"
    exit 0
fi
cd "$(dirname "$0")/.." || exit

# shellcheck disable=SC2034 # for the scripts that source this one
build_dir=${MOTES_BUILD_DIR:-build}
jobs=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

say() {
    printf '==> %s\n' "$*" >&2
}

# Prints the lines of scripts/packages.txt that belong to the given groups.
packages_of() {
    awk -v groups=" $* " '!/^#/ && index(groups, " " $1 " ")' scripts/packages.txt
}

describe() {
    sed -E 's/^[^ ]+ +/      /' <<<"$1" >&2
}

is_installed() {
    dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

# Installs what the given groups lack. Where it cannot, it says what is needed and carries on,
# because those may have been installed some other way. CMake names whatever is really missing.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        say "This is not Debian or Ubuntu, so install your system's equivalents of these yourself:"
        describe "$(packages_of "$@")"
        return
    fi

    local group package purpose missing=() lines=""
    while read -r group package purpose; do
        if ! is_installed "$package"; then
            missing+=("$package")
            lines+=$(printf '%s %-23s %s' "$group" "$package" "$purpose")$'\n'
        fi
    done < <(packages_of "$@")
    if [[ -z $lines ]]; then
        return
    fi
    say "These packages are missing:"
    describe "${lines%$'\n'}"

    local apt_get=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    if [[ $(id -u) != 0 ]]; then
        if ! command -v sudo >/dev/null; then
            say "There is no sudo here. To install them, run as root: apt-get install ${missing[*]}"
            return
        fi
        apt_get=(sudo "${apt_get[@]}")
    fi
    say "Installing them with apt-get"
    # One broken third-party source fails the update, and need not stop the install.
    "${apt_get[@]}" update || say "apt-get update failed; trying the lists that are here"
    "${apt_get[@]}" install --yes --no-install-recommends "${missing[@]}"
}

# configure DIR [CMAKE_OPTION...]
configure() {
    local dir=$1
    shift
    # A folder that was configured before keeps its generator.
    if [[ ! -f $dir/CMakeCache.txt && -z ${CMAKE_GENERATOR:-} ]] && command -v ninja >/dev/null; then
        set -- -G Ninja "$@"
    fi
    cmake -S . -B "$dir" --log-level=WARNING "$@"
}

# build DIR [CMAKE_OPTION...]
build() {
    say "Building in $1"
    configure "$@"
    cmake --build "$1" --parallel "$jobs"
}

# run_tests DIR [CTEST_OPTION...]
run_tests() {
    ctest --output-on-failure --no-tests=error --parallel "$jobs" --test-dir "$@"
}
