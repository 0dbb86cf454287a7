# shellcheck shell=bash
# NVIDIA's compute-sanitizer, on every routine with small blocks.
: "${tree:?}" "${scratch:?}" # from test/run

suite_sanitizer() {
    local tool output=$scratch/output
    has_gpu sanitizer || return 0
    if ! command -v compute-sanitizer >/dev/null; then
        skip sanitizer 'compute-sanitizer is not on the PATH'
        return
    fi
    for tool in memcheck racecheck synccheck initcheck; do
        offloading HOIST_TEST_TUNING=small compute-sanitizer --tool "$tool" --error-exitcode 1 --print-limit 3 \
            "$tree/bin/numeric-tests" option_letters columns_of_any_scale batch_items_get >"$output" 2>&1
        verdict "gpu: compute-sanitizer's $tool" $? "$(head -n 40 "$output")"
    done
    ! offloading HOIST_TEST_TUNING=small HOIST_TEST_OVERRUN=1 compute-sanitizer --error-exitcode 1 --print-limit 3 \
        "$tree/bin/solving-client" 100 >"$output" 2>&1 && grep -q -e 'Invalid __global__' -e 'invalid argument' "$output"
    verdict 'gpu: compute-sanitizer finds a planted fault in the worker' $? "$(head -n 40 "$output")"
}
