# shellcheck shell=bash
# Netlib's own testers, with every call offloaded. They exit with 0 whatever happens, so their output is read.
: "${tree:?}" "${scratch:?}" "${on_emulator:?}" # from test/run

# tester NAME PROGRAM ROUTINE SETTING=VALUE... < INPUT
tester() {
    local output=$scratch/output log=$scratch/log
    rm -f "$log"
    offloading "${@:4}" HOIST_LOG="$log" "$tree/reference/$2" >"$output" 2>&1 &&
        grep -q 'passed the threshold' "$output" && grep -q 'End of tests' "$output" &&
        ! grep -q -i -e 'fail' -e '\*\*\*' -e 'not tested' "$output" &&
        grep -q "^hoist: $3 .* route=gpu" "$log" &&
        ! grep route=cpu "$log" | grep -m 3 -v -E 'reason=(query|invalid|empty)'
    verdict "$1 ($(grep -c route=gpu "$log") calls offloaded)" $? "$(tail -n 30 "$output")"
}

# The sizes of netlib's input, and one of its paths.
one_path() {
    awk -v path="$1" '!/^[A-Z][A-Z0-9][A-Z0-9] / || $1 == path' "$tree/reference/dtest.in"
}

# netlib_on NAME SETTING=VALUE...
netlib_on() {
    tester "$1: netlib QR" xlintstd dgeqrf "${@:2}" < <(one_path DQR)
    tester "$1: netlib LS" xlintstd dgels "${@:2}" < <(one_path DLS)
    tester "$1: netlib SY" xlintstd dsytrf "${@:2}" < <(one_path DSY)
    tester "$1: netlib sep.in" xeigtstd dsytrd "${@:2}" <"$tree/reference/sep.in"
}

suite_netlib() {
    if [[ ! -x $tree/reference/xlintstd ]]; then
        skip netlib "netlib's testers were not found"
        return
    fi
    if has_emulator netlib; then
        netlib_on emulator "${on_emulator[@]}"
    fi
    # The testers' matrices are smaller than one real block.
    if has_gpu netlib; then
        netlib_on 'gpu, small blocks' HOIST_TEST_TUNING=small
        netlib_on gpu
    fi
}
