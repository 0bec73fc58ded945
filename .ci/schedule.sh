# shellcheck shell=bash
# Sourced by .ci/run. It keeps every CPU busy without making a test share one with an equal.
#
# A stage is a function stage_NAME, a function ahead_NAME, or both. The stage_ functions run in
# turn. The ahead_ functions run in the same order but early, in the background and at the lowest
# priority, on the time that configuring, linking, downloading and tests leave over. They compile
# and lint in folders of their own, and run no test.

has_function() {
    [[ $(type -t "$1") == function ]]
}

# record NAME COMMAND...: keeps the command's output and status for `await`.
record() {
    local name=$1 status=0
    shift
    # As a job, since `||` would switch off `set -e` inside the command.
    "$@" >"$scratch/$name.log" 2>&1 &
    wait $! || status=$?
    echo $status >"$scratch/$name.partial"
    mv "$scratch/$name.partial" "$scratch/$name.status"
}

# wait_until_done NAME PROCESS
wait_until_done() {
    while [[ ! -e $scratch/$1.status ]] && kill -0 "$2" 2>/dev/null; do
        sleep 0.2
    done
}

# await NAME PROCESS: prints what was recorded, once, and fails if the command did.
await() {
    wait_until_done "$@"
    cat "$scratch/$1.log"
    : >"$scratch/$1.log"
    [[ $(<"$scratch/$1.status") == 0 ]]
}

work_ahead() {
    renice -n 19 -p $BASHPID >/dev/null || true
    wait_until_done packages "$installer"
    local stage
    for stage; do
        if has_function "ahead_$stage"; then
            record "$stage" "ahead_$stage"
        fi
    done
}

# apt is left to finish: to stop it would leave packages half installed.
clean_up() {
    [[ -z ${worker:-} ]] || kill -- "-$worker" 2>/dev/null || true
    wait
    rm -rf "$scratch"
}

# run_stages STAGE...
run_stages() {
    local stage started times=""
    install_packages build test bench ci
    record packages install_packages later gate &
    installer=$!
    set -m # a process group of its own, so that a failure can stop all of it
    work_ahead "$@" </dev/null &
    worker=$!
    set +m

    for stage; do
        say "Stage: $stage"
        started=$SECONDS
        [[ $stage == test ]] || await packages "$installer"
        if has_function "ahead_$stage"; then
            await "$stage" "$worker"
        fi
        if has_function "stage_$stage"; then
            "stage_$stage"
        fi
        times+=" $stage $((SECONDS - started))s"
    done
    say "Passed in ${SECONDS}s:$times"
}

scratch=$(mktemp -d)
trap clean_up EXIT
