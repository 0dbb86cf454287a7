# shellcheck shell=bash
# Each kernel and each driver, in few calls. It is for builds that are slow, such as those with sanitizers.
: "${tree:?}" "${on_emulator:?}" # from test/run
# shellcheck source=/dev/null
source "$tree/numeric.sh"

suite_kernels() {
    local program=$tree/bin/numeric-tests kernel

    has_emulator kernels || return 0
    run_tests emulator "${on_emulator[@]}" "$program" random_shapes smallest_matrices many_threads \
        interval_as_open sytrf_chooses potrf_leaves getrf_is_right_at_every in_chunks stays_greedy any_pattern equal_columns geevx_balances trsen_takes \
        with_scattered_rows
    run_tests 'emulator, on chip' "${on_emulator[@]}" "${on_chip:?}" "$program" leaf_height sytrd_is_right_around_every
    run_tests 'emulator, two stages' "${on_emulator[@]}" HOIST_TEST_TUNING=small,two_stage_sytrd_from=1 "$program" sytrd_gives
    run_tests 'emulator, wide band' "${on_emulator[@]}" HOIST_TEST_TUNING=small,band=64 "$program" svd_is_right_through
    TEST_WAY=devices=3 run_tests 'emulator, three devices' "${on_emulator[@]}" HOIST_DEVICES=0,0,0 "$program" random_shapes
    TEST_WAY=streamed run_tests 'emulator, streamed' "${on_emulator[@]}" HOIST_TEST_TUNING=small,forced_slab_panels=1 \
        "$program" random_shapes
    for kernel in registers blocked shared global; do
        with_kernel emulator "$kernel" "${on_emulator[@]}" "$program" batch_items_of_any_size
    done
}
