# shellcheck shell=bash
# A card that fails, or is full, or is shared with the program.
: "${tree:?}" "${scratch:?}" "${on_emulator:?}" # from test/run

# The other process leaves no room even for a context.
test_full_card() {
    local client=("$tree/bin/solving-client" 3000) log=$scratch/full.log

    coproc "$tree/bin/cuda-client" fill
    read -r -u "${COPROC[0]}"
    offloading LD_LIBRARY_PATH="${LD_LIBRARY_PATH-}" HOIST_MODE=auto HOIST_LOG="$log" "${client[@]}" >"$scratch/output" 2>&1 &&
        grep -q reason=memory "$log" && ! grep -q -e route=gpu -e ^hoist "$scratch/output" && ! grep -q route=gpu "$log"
    verdict 'gpu: on a full card, calls are forwarded in silence' $? "$(cat "$scratch/output"; tail "$log")"

    rm -f "$log"
    (sleep 3 && kill "$COPROC_PID") &
    offloading HOIST_LOG="$log" "$tree/bin/solving-client" 300 >/dev/null && grep -q 'route=gpu .* ms=[0-9]\{4\}' "$log" &&
        ! grep route=cpu "$log" | grep -v reason=query
    verdict 'gpu: with HOIST_MODE=gpu, a full card is waited for' $? "$(tail "$log")"
    wait
}

suite_hostile() {
    local program=$tree/bin/hostile-tests
    local verified=(HOIST_VERIFY=1 "$tree/bin/numeric-tests" smallest any_scale gels_{on_a_zero,reports} sytrf_reports first_minor potrf_{of_ones,leaves}
        getrf_{goes,reports} factors_diagonal zero_alpha low_rank_are every_pair each_side nan_under_verify converges_on {hseqr,trevc3,trsen}_takes)

    if [[ ! -x $program ]]; then
        skip hostile 'no LAPACK was found'
        return
    fi
    if has_emulator hostile; then
        # What malloc caches for a thread would count as in use.
        run_tests emulator "${on_emulator[@]}" HOIST_MEMORY=1M GLIBC_TUNABLES=glibc.malloc.tcache_count=0 "$program" \
            leaks given_back card_{is,that} thousand_short >"$scratch/beside" &
        run_tests emulator "${on_emulator[@]}" HOIST_TEST_TUNING=small,idle_milliseconds=100000 "$program" no_wrong_result most_failures
        run_tests emulator "${on_emulator[@]}" HOIST_VERIFY=1 "$program" verify_
        briefly c run_tests 'emulator, verified' "${on_emulator[@]}" "${verified[@]}"
        wait
        cat "$scratch/beside"
    fi
    if has_gpu hostile; then
        run_tests gpu HOIST_VERIFY=1 "$program" verify_passes
        run_tests gpu "$program" thousand_short
        offloading "$tree/bin/cuda-client"
        verdict "gpu: the program's own CUDA work is undisturbed, and idle memory is given back" $?
        test_full_card
    fi
}
