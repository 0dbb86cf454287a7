# shellcheck shell=bash
# The shim among mock LAPACKs: which one each caller reaches, and what the settings do.
: "${tree:?}" "${hoist:?}" "${scratch:?}" "${on_emulator:?}" # from test/run

# prints NAME EXPECTED [SETTING=VALUE]... PROGRAM STEP...: stdout and stderr together, without times, on one line.
prints() {
    local found
    found=$(cd "$tree/mocks" && env LD_PRELOAD="$hoist" "${on_emulator[@]}" HOIST_MODE= "${@:3}" 2>&1 |
        sed 's/ ms=[0-9]*\.[0-9]*$//' | paste -sd ' ')
    # shellcheck disable=SC2053 # EXPECTED is a pattern
    [[ $found == $2 ]]
    verdict "$1" $? "expected: $2"$'\n'"found:    $found"
}

# reaches NAME IDS PROGRAM STEP...: the calls get to these mocks, both when forwarded and around an offload.
reaches() {
    prints "$1 (forwarded)" "${2//#/forwarded:}" "${@:3}"
    if has_emulator "$1 (offloaded)"; then
        prints "$1 (offloaded)" "${2//#/offloaded:}" HOIST_MODE=gpu "${@:3}"
    fi
}

test_next_lapack() {
    local plugin id=3
    cp "$hoist" "$scratch/copy.so"

    reaches linked_lp64 '#1' ./linked-lp64 open= call
    reaches linked_ilp64 '#3' ./linked-ilp64 open= call
    reaches hoist_linked_in '#1' LD_PRELOAD= ./linked-hoist open= call
    reaches local_lp64 '#1' ./loader open=./lp64.so call
    for plugin in ilp64 suffixed scipy scipy64; do
        reaches "local_$plugin" "#$id" ./loader open="./$plugin.so" call
        reaches "tail_call_to_$plugin" "#$id" ./loader open="./$plugin.so" tail-call
        id=$((id + 1))
    done
    reaches tail_call_prefers_an_imported_lapack '#1' ./loader open=./libother.so open=./lp64.so tail-call
    reaches each_caller_keeps_its_lapack '#1 #3 #2 #1 #3' ./loader open=./lp64.so call open=./ilp64.so call \
        open=./other.so call use=0 call use=1 call
    reaches a_later_global_lapack_takes_no_caller '#1' ./loader open=./lp64.so global=./libilp64.so use=0 call
    reaches an_earlier_global_lapack_comes_first '#2' ./loader global=./libother.so open=./lp64.so call
    reaches underlinked_plugin '#1' ./loader open=./liblp64.so open=./underlinked.so call
    reaches closed_and_replaced '#1 #3 #1' ./loader open=./lp64.so call close open=./ilp64.so call close \
        open=./lp64.so call
    reaches two_copies_of_hoist '#1' LD_PRELOAD="$hoist $scratch/copy.so" ./loader open=./lp64.so call
    reaches two_copies_before_a_linked_lapack '#1' LD_PRELOAD="$hoist $scratch/copy.so" ./linked-lp64 open= call
    reaches in_front_of_a_dispatcher_like_flexiblas '#14' ./linked-dispatcher open= call
    reaches a_lapack_that_is_loaded_under_another_name '#26' ./loader open=./lp64.so open=./libreal.so open=./alias.so call
}

test_widths() {
    local plugin

    reaches a_lapack_without_ilaver '#7' ./loader open=./no-ilaver.so call
    reaches an_ilp64_lapack_without_ilaver '#15' ./loader open=./no-ilaver64.so call
    prints a_lapack_of_unknown_width_gets_every_call '* reason=unknown-width ipiv=9,9,-77 info=22,-77' HOIST_MODE=gpu \
        HOIST_LOG=1 ./loader open=./sparse.so factor
    has_emulator ilaenv || return 0
    for plugin in ilaenv ilaenv64; do
        prints "${plugin}_shows_the_width" 'ipiv=-2,-2,-77 info=0,-77' HOIST_MODE=gpu ./loader open="./$plugin.so" factor
    done
}

test_tail_calls() {
    local both='hoist: dgeqrf_ may be meant for */liblp64.so or for */libilp64.so, whose integers differ in size. *'
    local mixed=(./loader open=./lp64.so open=./ilp64.so) plugin

    prints a_tail_call_that_either_width_may_have_made_is_refused "$both" "${mixed[@]}" tail-call
    prints a_tail_call_is_not_taken_for_the_call_of_its_caller "$both" "${mixed[@]}" relay=0
    prints a_later_lapack_makes_a_tail_call_uncertain "$both" ./loader open=./lp64.so tail-call open=./ilp64.so tail-call
    prints an_underlinked_plugin_between_widths_is_refused "$both" "${mixed[@]}" open=./underlinked.so call
    for plugin in ilp64:3 no-plt:20; do
        reaches "the_only_tail_call_is_found_in_${plugin%:*}" "#${plugin#*:}" ./loader open=./no-tail-call.so \
            open="./${plugin%:*}.so" tail-call
    done
    reaches a_tail_call_is_traced_from_the_call_before_it '#19 #1' ./loader open=./exporting.so open=./linking.so \
        use=0 relay=1 use=1 call
    reaches a_call_through_a_pointer_is_not_suspected_without_cause '#18' ./loader open=./libilp64.so \
        open=./no-tail-call.so tail-call
}

test_probes() {
    local system=(LD_LIBRARY_PATH="system${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}") step
    local plain=(LD_PRELOAD= LD_LIBRARY_PATH=system:../lib "$(machine 1 0)")

    reaches a_probe_for_64_bits_reaches_an_lp64_lapack '#1' ./loader open=./liblp64.so open=./probing64.so call
    reaches a_probe_for_32_bits_reaches_an_ilp64_lapack '#6' ./loader open=./libscipy64.so open=./underlinked.so call
    reaches a_probe_prefers_its_own_width '#1' ./loader open=./libsuffixed.so open=./liblp64.so open=./probing-scipy.so call
    reaches a_probe_reaches_the_systems_lapack '#25' "${system[@]}" ./loader open=./probing64.so call
    reaches a_program_whose_lapack_the_linker_has_dropped '#25' "${system[@]}" LD_PRELOAD= ./linked-hoist-alone open= call
    for step in call factor; do
        prints "a_program_with_64_bits_whose_lapack_is_dropped_gets_no_wrong_answer ($step)" \
            'hoist: d* may have been called with integers of 32 or of 64 bits, *; link with *hoist)' "${system[@]}" \
            LD_PRELOAD= ./linked-hoist-alone64 open= "$step"
    done
    prints a_program_that_only_looks_like_64_bits_gets_its_answer info=25,-77 "${plain[@]}" apart/lookalike
    mkdir -p "$scratch/own" && : >"$scratch/own/liblapack.so"
    prints a_users_own_lapack_may_have_64_bits '* 64 bits, for *liblapack.so.3 or */own/liblapack.so, *' \
        "${plain[@]/../$scratch/own:..}" apart/lookalike
    prints a_query_shows_the_width info=25,-77 "${plain[@]/../$scratch/own:..}" apart/lookalike query
    prints a_plugin_whose_lapack_is_dropped_takes_the_one_that_is_loaded forwarded:1 "${system[@]}" LD_PRELOAD= \
        timeout 20 ./loader open=./liblp64.so open=./constructing-alone.so
    prints a_constructor_may_wait_for_a_call_whose_lapack_is_dropped forwarded:25 "${system[@]}" LD_PRELOAD= \
        timeout 20 ./loader open=./constructing-alone.so
    prints a_constructor_may_wait_for_a_call_whose_lapack_is_dropped_under_a_preload forwarded:25 "${system[@]}" \
        timeout 20 ./loader open=./constructing-alone.so
    prints a_missing_lapack_is_named 'hoist: dgeqrf_ was called, but no LAPACK*; link with *' \
        "${system[@]/=/=empty-}" ./loader open=./underlinked.so call
}

test_constructors() {
    local loader=(timeout 20 ./loader)

    prints a_constructor_may_wait_for_a_call forwarded:17 HOIST_MODE=cpu "${loader[@]}" open=./constructing.so
    prints a_constructor_may_wait_for_a_call_beside_another_lapack forwarded:17 "${loader[@]}" open=./libilp64.so \
        open=./constructing.so
    has_emulator constructors || return 0
    prints a_constructor_may_wait_for_an_offload 'offloaded:17 offloaded:17' HOIST_MODE=gpu "${loader[@]}" open=./constructing.so call
}

test_settings() {
    local call=(./loader open=./lp64.so call) small=(./loader open=./lp64.so pretend=8)
    local line='hoist: dgeqrf m=8 n=8 route=cpu reason=small'

    prints the_log_has_a_line_for_each_call "hoist: dgeqrf m=2 n=1 route=cpu reason=forced \
hoist: dgels m=2 n=1 nrhs=1 trans=N route=cpu reason=forced hoist: dsytrd n=2 uplo=L route=cpu reason=forced \
hoist: dsytrf n=2 uplo=L route=cpu reason=forced forwarded:1" HOIST_MODE=cpu HOIST_LOG=1 "${call[@]}"
    prints the_log_can_be_off '' HOIST_LOG=0 "${small[@]}"
    prints a_log_file_leaves_stderr_alone '' HOIST_LOG="$scratch/a %s \$log" "${small[@]}"
    prints a_log_file_has_the_lines "$line" LD_PRELOAD= cat "$scratch/a %s \$log"
    prints the_report_sums_up 'hoist: the run took *nothing was saved*routine *gpu calls* hoist: dgeqrf * 0 * 2 * m=8..9 n=8..9 * small=2' \
        HOIST_REPORT=1 "${small[@]}" pretend=9
    prints a_process_without_calls_says_nothing '' HOIST_MODE=wrong ./loader
    prints case_and_blanks_do_not_matter "${line/small/forced}" HOIST_MODE=$' CPU\r' HOIST_LOG=$'On \r' "${small[@]}"
    prints a_bad_mode_is_named "hoist: HOIST_MODE=%n is not auto, gpu or cpu; using auto $line" \
        HOIST_MODE=%n HOIST_LOG=1 "${small[@]}"
    prints a_bad_log_is_named 'hoist: HOIST_LOG=/no/such/file is not 0, 1 or the path of a writable file*' \
        HOIST_LOG=/no/such/file "${small[@]}"
    prints a_bad_batch_kernel_is_named 'hoist: HOIST_BATCH_KERNEL=fast is not auto, registers, *' \
        HOIST_BATCH_KERNEL=fast "${small[@]}"
    prints a_bad_report_is_named 'hoist: HOIST_REPORT=2 is not 0 or 1; using 0' HOIST_REPORT=2 "${small[@]}"
    prints a_bad_verify_is_named 'hoist: HOIST_VERIFY=always is not 0 or 1; using 0' HOIST_VERIFY=always "${small[@]}"
    prints a_bad_memory_is_named 'hoist: HOIST_MEMORY=-1G is not a whole number with K, M or G*' \
        HOIST_MEMORY=-1G "${small[@]}"
}

test_routes() {
    local open=(./loader open=./lp64.so)

    prints without_a_gpu_calls_are_forwarded_in_silence forwarded:1 HOIST_TEST_MODULE= CUDA_VISIBLE_DEVICES= \
        HOIST_MODE=gpu "${open[@]}" call
    prints small_calls_start_nothing 'module=0 threads=1' "${open[@]}" pretend=8 pretend=64 pretend=200 footprint
    prints small_calls_never_load_cuda 'module=0 threads=1' HOIST_TEST_MODULE= "${open[@]}" pretend=200 footprint
    has_emulator routes || return 0
    prints an_offload_loads_nothing 'offloaded:1 module=0 *' HOIST_MODE=gpu "${open[@]}" call footprint
    prints calls_from_exit_handlers_work 'offloaded:1 offloaded:1 offloaded:1' HOIST_MODE=gpu \
        "${open[@]}" at-exit call at-exit
    prints a_call_from_a_destructor_works 'offloaded:1 offloaded:1' HOIST_MODE=gpu "${open[@]}" call in-destructor
}

# blas_reaches NAME IDS PROGRAM STEP...: as reaches, but an offloaded call asks its BLAS for nothing.
blas_reaches() {
    prints "$1 (forwarded)" "${2//#/forwarded:}" "${@:3}"
    if has_emulator "$1 (offloaded)"; then
        prints "$1 (offloaded)" "${2//#[0-9][0-9]/offloaded}" HOIST_MODE=gpu "${@:3}"
    fi
}

test_blas() {
    local c line='hoist: dgemm m=2 n=1 k=1 transa=N transb=N route=cpu reason=small'

    for c in '' c-; do
        blas_reaches "a_linked_${c}blas" '#31' "./linked-${c}blas32" open= call
        blas_reaches "each_caller_keeps_its_${c}blas" '#31 #32 #33 #31' ./loader open="./${c}blas32.so" call \
            open="./${c}blas64.so" call open="./${c}wheel.so" call use=0 call
        blas_reaches "a_${c}blas_is_closed_and_replaced" '#31 #32' ./loader open="./${c}blas32.so" call close open="./${c}blas64.so" call
        prints "a_call_of_${c}blas_is_logged_once" "$line $line forwarded:31" HOIST_LOG=1 ./loader open="./${c}blas32.so" call
        prints "hoist_can_leave_${c}blas_alone" forwarded:31 HOIST_BLAS=$' Off\r' HOIST_MODE=gpu HOIST_LOG=1 \
            ./loader open="./${c}blas32.so" call
    done
    blas_reaches a_plugin_without_start_files_is_replaced '#31 #32' ./loader open=./bare32.so call close open=./bare64.so call
    blas_reaches a_plugin_is_replaced_by_one_without_start_code '#31 #38' ./loader open=./blas32.so call close open=./silent.so call
    blas_reaches a_blas_beside_a_lapack_of_the_other_width '#32' ./loader global=./liblp64.so open=./blas64.so call
    blas_reaches a_cblas_without_fortran '#35' ./loader open=./c-c-only.so call
    blas_reaches a_probe_for_cblas_reaches_fortran '#34' ./loader open=./c-fortran-only.so call
    blas_reaches a_probe_for_cblas_reaches_another_spelling_and_width '#33' ./loader open=./libwheel.so open=./c-probing.so call
    blas_reaches a_probe_reaches_the_systems_blas '#37' LD_LIBRARY_PATH="blas-system${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
        ./loader open=./c-probing.so call
    prints a_bad_blas_setting_is_named 'hoist: HOIST_BLAS=gpu is not 0 or 1; using 1 forwarded:31' HOIST_BLAS=gpu \
        ./loader open=./blas32.so call
    prints small_products_start_nothing 'module=0 threads=1' ./loader open=./blas32.so pretend=4 pretend=300 footprint
}

test_batches() {
    local solved='info=0,2,-77 x=3' plugin

    prints mkls_batch_reaches_mkl 'info=8,8,-77 x=6' ./loader open=./mkl.so batch
    prints mkls_batch_reaches_an_ilp64_mkl 'info=9,9,-77 x=6' ./loader open=./mkl64.so batch
    prints a_batch_without_lapack_or_gpu_says_so 'no-lapack tau=0' HOIST_TEST_MODULE= CUDA_VISIBLE_DEVICES= \
        ./loader own-batch
    has_emulator batches || return 0
    for plugin in mkl mkl64 lp64 ilp64; do
        prints "mkls_batch_is_offloaded_beside_$plugin" "$solved" HOIST_MODE=gpu ./loader open="./$plugin.so" batch
    done
    prints a_batch_without_lapack_takes_the_gpu '* route=gpu reason=no-lapack kernel=shared ok tau=1.6' HOIST_LOG=1 \
        HOIST_BATCH_KERNEL=$' Shared\r' ./loader own-batch
}

test_exports() {
    local routine expected
    mapfile -t expected < <(grep -o '\bhoist_[a-z_]*(' "$tree/hoist.h" | tr -d '(')
    expected+=({s,d,c,z}gels_batch_strided{,_} cblas_{s,d,c,z}gemm_batch scipy_{d,z}copy_64_ hoist_wrap_lapack __gmon_start__)
    while read -r routine; do
        expected+=({,scipy_}"$routine"{_,_64_})
    done < <(grep '^|' "$tree/routines.md" | grep -o '`[a-z][a-z0-9]*' | tr -d '`')
    while read -r routine; do
        expected+=({,scipy_}cblas_"$routine"{,64_})
    done < <(sed -n '/^## Level-3/,/^## [^L]/p' "$tree/routines.md" | grep '^|' | grep -o '`[a-z][a-z0-9]*' | tr -d '`')
    expected+=(HOIST_LOADER {pilaenv,dqrdc2,dqrls}_@HOIST_LOADER)
    while read -r routine; do
        expected+=("${routine}_@HOIST_LOADER")
    done < <(grep '^|' "$tree/mpi.md" | grep -o '`p[sdcz][a-z]*' | tr -d '`')
    diff <(printf '%s\n' "${expected[@]}" | sort) <(nm -D --defined-only "$hoist" | awk '{print $3}' | sort)
    verdict the_exports_are_the_documented_routines_in_four_spellings $?
    ! readelf -d "$hoist" | grep NEEDED | grep -v -e '\[libc\.' -e '\[ld-' -e 'san\.so'
    verdict the_shim_needs_libc_only $?
    readelf -d "$hoist" | grep -q 'SONAME.*\[libhoist\.so\.0\]'
    verdict the_soname_has_its_version $?
    ! grep -q -s HOIST_TEST_TUNING "$hoist" "${hoist%/*}"/{hoist-worker,libhoist-{gpu,batch}.so}
    verdict no_setting_changes_the_block_sizes_of_what_is_installed $?
}

# costs_under NANOSECONDS NAME PROGRAM STEP: other work on the machine can only add to a time, so a slow result is measured again.
costs_under() {
    local plain preloaded

    for _ in {1..30}; do
        plain=$(cd "$tree/mocks" && "${@:3}" time) preloaded=$(cd "$tree/mocks" && LD_PRELOAD=$hoist "${@:3}" time)
        ((preloaded - plain < $1)) && break
        sleep 1
    done
    ((preloaded > 0 && preloaded - plain < $1))
    verdict "a_forwarded_call_costs_under_$1_ns ($2: $((preloaded - plain)) ns)" $?
}

test_overhead() {
    if readelf -d "$hoist" | grep -q 'san\.so'; then
        skip overhead 'a sanitizer is built in'
        return
    fi
    costs_under 100 'dgeqrf, linked' ./linked-lp64 open=
    costs_under 100 'dgeqrf, in a plugin' ./loader open=./lp64.so
    costs_under 15 'dgemm, linked' ./linked-blas32 open=
    costs_under 40 'dgemm, in a plugin' ./loader open=./blas32.so
    costs_under 40 'cblas_dgemm, in a plugin' ./loader open=./c-c-only.so
}

suite_abi() {
    test_next_lapack
    test_widths
    test_tail_calls
    test_probes
    test_constructors
    test_settings
    test_routes
    test_blas
    test_batches
    test_exports
    "$tree/bin/profile-test" "$tree/release/profile"
    verdict a_profile_of_the_last_release_keeps_every_measurement $?
    test_overhead
}
