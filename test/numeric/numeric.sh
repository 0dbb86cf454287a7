# shellcheck shell=bash
# The numeric tests, under each tuning that changes which kernels run.
: "${tree:?}" "${scratch:?}" "${on_emulator:?}" "${full?}" # from test/run

# Leaves in registers, and a tail through all its phases.
on_chip=HOIST_TEST_TUNING=small,multiprocessors=4,qr_register_rows=9999,sytrd_tail=150

# with_kernel NAME KERNEL [SETTING=VALUE]... PROGRAM [FILTER]...: batches under one pin.
with_kernel() {
    local tuning=small settings=("${@:3}")

    [[ $2 != registers ]] || tuning+=,batch_block=32,batch_panel_rows=256
    run_tests "$1, $2" HOIST_BATCH_KERNEL="$2" TEST_AS_BATCH=1 "${settings[@]/#HOIST_TEST_TUNING=small/HOIST_TEST_TUNING=$tuning}"
}

# each_kernel NAME PRECISIONS [SETTING=VALUE]...: also with the hard cases of single calls, of which the slowest take the precisions.
each_kernel() {
    local kernel
    local hard_cases=(any_scale dependent_columns as_it_is reflectors_that gels_is_stable gels_on_a_zero gels_reports
        q_of_no stable_on_low_rank input_that_overflows imaginary_part sytrf_{chooses,takes,gives,numbers,reports,does}
        getrf_{goes,takes,measures,divides} potrf_of_ones)

    for kernel in registers blocked shared global; do
        with_kernel "$1" "$kernel" "${@:3}" "$tree/bin/numeric-tests" batch_{items,takes,qr,of_square,sytrs,get} "${hard_cases[@]}"
        briefly "$2" with_kernel "$1" "$kernel" "${@:3}" "$tree/bin/numeric-tests" {qr,gels,ormqr,sytrd}_keeps exactly_hermitian
    done
}

suite_numeric() {
    local program=$tree/bin/numeric-tests
    # QR with the widths that a real card has.
    local wide=HOIST_TEST_TUNING=qr_block=256,qr_wide_from=12000,qr_inner_block=128,qr_leaf=32,qr_leading=8
    wide+=,qr_register_rows=9999,qr_split_rows=128,qr_update_depth=2048
    local widest=qr_wide_block=512,multiply_wide_from=1
    # sytrd through two stages, and with the band that a real card has.
    local staged=(HOIST_TEST_TUNING="small,two_stage_sytrd_from=1" "$program" sytrd_)
    local wide_band=(HOIST_TEST_TUNING="small,band=64,two_stage_sytrd_from=1" "$program" eigensolvers_are_right_through svd_is_right_through sytrd_is_right_over)
    local early=HOIST_TEST_TUNING=two_stage_sytrd_from=350,two_stage_values_from=350,two_stage_vectors_from=350,two_stage_chetrd_percent=160,chase_pauses_from=350
    # The nonsymmetric eigenproblem with the windows and blocks that a real card has.
    local windows=HOIST_TEST_TUNING=schur_window=64,sweep_bulges=256,gehrd_block=32,balancing_block=32,substitution_block=31
    local stalled=(HOIST_TEST_TUNING="small,qr_iterations_per_row=0" "$program" without_convergence)
    # Enough for any one of the calls, and not for several.
    local tight=(HOIST_TEST_TUNING=small HOIST_MEMORY=2M "$program" many_threads)
    local short=("$on_chip,two_stage_sytrd_from=1" HOIST_MEMORY=200K "$program" memory_is_short)

    if [[ ! -x $program ]]; then
        skip numeric 'no LAPACK was found'
        return
    fi
    run_tests cpu HOIST_MODE=cpu HOIST_TEST_TUNING=small "$program" batch_ wide_integers
    if has_emulator numeric; then
        briefly dc run_tests emulator "${on_emulator[@]}" "$program" >"$scratch/beside" &
        [[ $full || ${TEST_PRECISIONS-} ]] || briefly sz run_tests 'emulator, other precisions' "${on_emulator[@]}" "$program" \
            random_shapes smallest_matrices is_right_around any_pattern
        briefly sz run_tests 'emulator, on chip' "${on_emulator[@]}" "$on_chip" "$program" leaf_height sytrd_is_right_around_every sytrd_keeps
        run_tests 'emulator, all on chip' "${on_emulator[@]}" HOIST_TEST_TUNING=multiprocessors=4,sytrd_tail=150 "$program" exactly_hermitian
        run_tests 'emulator, little memory' "${on_emulator[@]}" "${tight[@]}"
        run_tests 'emulator, too little memory' "${on_emulator[@]}" "${short[@]}"
        briefly dc run_tests 'emulator, no iterations' "${on_emulator[@]}" "${stalled[@]}"
        briefly dc run_tests 'emulator, wide windows' "${on_emulator[@]}" "$windows" "$program" large_at_the_bottom scattered_chain geevx_balances trevc3_takes
        briefly sz run_tests 'emulator, two stages' "${on_emulator[@]}" "${staged[@]}"
        briefly sc run_tests 'emulator, wide panels' "${on_emulator[@]}" "$wide" "$program" with_a_mean
        briefly dc run_tests 'emulator, wide leaves' "${on_emulator[@]}" "$wide" "$program" near_dependence already_reduced random_walks
        TEST_PRECISIONS=${TEST_PRECISIONS:-d} run_tests 'emulator, wide panels' "${on_emulator[@]}" "$wide" "$program" a_wide_panel
        TEST_PRECISIONS=${TEST_PRECISIONS:-s} run_tests 'emulator, widest panels' "${on_emulator[@]}" "$wide,$widest" "$program" widest_panel
        [[ ! $full ]] || run_tests 'emulator, wide panels, every input' "${on_emulator[@]}" "$wide" TEST_EVERY_INPUT=1 \
            TEST_PRECISIONS=dc "$program" {qr,gels}_keeps
        briefly sz run_tests 'emulator, wide band' "${on_emulator[@]}" "${wide_band[@]}"
        # The devices suite has the rest. These are here for the builds with sanitizers.
        TEST_WAY=devices=3 briefly c run_tests 'emulator, three devices' "${on_emulator[@]}" HOIST_DEVICES=0,0,0 "$program" devices_take
        TEST_WAY=streamed briefly s run_tests 'emulator, streamed' "${on_emulator[@]}" HOIST_TEST_TUNING=small,forced_slab_panels=1 \
            "$program" three_panels
        each_kernel emulator d "${on_emulator[@]}"
        wait
        cat "$scratch/beside"
    fi
    if has_gpu numeric; then
        run_tests 'gpu, small blocks' HOIST_TEST_TUNING=small "$program"
        run_tests 'gpu, little memory' "${tight[@]}"
        run_tests 'gpu, small blocks, two stages' "${staged[@]}"
        run_tests 'gpu, no iterations' "${stalled[@]}"
        run_tests 'gpu, two stages' "$early" "$program" sytrd_ eigensolvers
        run_tests 'gpu, widest panels' HOIST_TEST_TUNING=$widest "$program" widest_panel
        each_kernel gpu sdcz HOIST_TEST_TUNING=small
        run_tests gpu "$program"
    fi
}
