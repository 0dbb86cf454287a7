# shellcheck shell=bash
# Whole programs. On a GPU they run with no setting but the log, on the machine's own LAPACK.
: "${tree:?}" "${hoist:?}" "${scratch:?}" "${on_emulator:?}" # from test/run

# They are linked to hoist, and check their own answers.
test_batch_examples() {
    local linked=(LD_PRELOAD= LD_LIBRARY_PATH="$(dirname "$hoist")${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}")
    local entry program routines

    for entry in 'fit-lines dgels_batch' 'solve-kkt dsytrf_batch dsytrs_batch'; do
        program=$tree/bin/${entry%% *} routines=${entry#* }
        if [[ ! -x $program ]]; then
            skip "${entry%% *}" 'it was not built'
            continue
        fi
        client "cpu: ${entry%% *}" '' "${linked[@]}" HOIST_MODE=cpu "$program"
        has_emulator "${entry%% *}" &&
            client "emulator: ${entry%% *}" "$routines" "${linked[@]}" "${on_emulator[@]}" HOIST_MODE=gpu "$program" -q
        has_gpu "${entry%% *}" && client "gpu: ${entry%% *}" "$routines" "${linked[@]}" HOIST_MODE=gpu "$program"
    done
    if has_gpu on-device; then
        client 'gpu: a batch in a graph, and gels in a kernel' dgels_batch "${linked[@]}" "$tree/bin/on-device"
    fi
}

# heat_of_formation NAME: that of a finished run, in kcal/mol.
heat_of_formation() {
    awk '/FINAL HEAT OF FORMATION/ { print $6 }' "$scratch/$1.out"
}

# test_mopac NAME MOLECULES [SETTING=VALUE]...
test_mopac() {
    "$tree/water" "$2" | tee "$scratch/with.mop" >"$scratch/without.mop"
    mopac "$scratch/without.mop" &>/dev/null
    client "$1: MOPAC" dsyevd "${@:3}" mopac "$scratch/with.mop" 2>/dev/null
    local heats=("$(heat_of_formation without)" "$(heat_of_formation with)")
    LC_ALL=C awk -v a="${heats[0]}" -v b="${heats[1]}" 'BEGIN { exit !(a < 0 && (a - b) ^ 2 <= 0.001 ^ 2) }'
    verdict "$1: MOPAC's heat of formation is the same" $? "${heats[*]}"
}

# transposes NAME HELPERS [SETTING=VALUE]...: the memory limit keeps the factorizations off the emulator.
transposes() {
    local found
    found=$(env LD_PRELOAD="$hoist" HOIST_MEMORY=1k OPENBLAS_NUM_THREADS=2 "${on_emulator[@]}" "${@:3}" \
        python3 -W ignore "$tree/transposing_client.py" 2>&1) && [[ $found == "$2" ]]
    verdict "$1" $? "$found"
}

# advises NAME yes|no [SETTING=VALUE]...
advises() {
    local found
    found=$(env LD_PRELOAD="$hoist" "${on_emulator[@]}" HOIST_MEMORY=1k "${@:3}" python3 "$tree/buffers_client.py" 2>&1) && [[ $found == "$2" ]]
    verdict "$1" $? "$found"
}

test_transposing() {
    if (($(nproc) < 2)) || [[ $(python3 -c 'import numpy; print(numpy.show_config("dicts"))') != *scipy-openblas* ]]; then
        skip transposing "it needs two cores and NumPy's wheel"
    elif has_emulator transposing; then
        transposes threads_share_numpys_long_copies 1
        transposes numpys_copies_keep_to_the_threads_of_its_blas 0 OPENBLAS_NUM_THREADS=1
        transposes numpys_copies_start_no_thread_in_cpu_mode 0 HOIST_MODE=cpu
        [[ -d /sys/kernel/mm/transparent_hugepage ]] || return 0
        advises numpys_buffers_get_huge_pages yes
        advises unless_numpy_is_told_to_ask_for_none no NUMPY_MADVISE_HUGEPAGE=0
        advises or_no_call_can_be_offloaded no HOIST_MODE=cpu
    fi
}

suite_clients() {
    local script=(python3 "$tree/scipy_client.py") all='dgeqrf dgels dsytrd dsytrf'
    local eigh=(python3 "$tree/eigh_client.py") calls=(numpy scipy generalized) solvers='dsyevd dsyevr dsygvd'
    local svd=(python3 "$tree/svd_errors.py") kinds=(random low-rank clustered graded units)

    if [[ ! -x $tree/bin/demo ]]; then
        skip demo 'no Fortran compiler or LAPACK was found'
    else
        has_emulator demo && client 'emulator: demo' "$all" "${on_emulator[@]}" HOIST_MODE=gpu "$tree/bin/demo" 64
        has_gpu demo && client 'gpu: demo' "$all" "$tree/bin/demo"
    fi
    if ! python3 -c 'import scipy' 2>/dev/null; then
        skip scipy 'python3 has no SciPy'
    else
        has_gpu scipy && client 'gpu: scipy' 'dgeqrf dsytrf dsyevd' "${script[@]}" 8192
        has_emulator eigh &&
            client 'emulator: eigh' "$solvers" "${on_emulator[@]}" HOIST_MODE=gpu "${eigh[@]}" 70 "${calls[@]}"
        has_gpu eigh && client 'gpu: eigh' "$solvers" "${eigh[@]}" 8192 "${calls[@]}"
        has_emulator svd && client 'emulator: svd' dgesdd "${on_emulator[@]}" HOIST_MODE=gpu "${svd[@]}" 70 40 "${kinds[@]}"
        has_gpu svd && client 'gpu: svd' dgesdd HOIST_MODE=gpu "${svd[@]}" 3000 1024 "${kinds[@]}"
        test_transposing
    fi
    if ! command -v mopac >/dev/null; then
        skip MOPAC 'it is not installed'
    else
        has_emulator MOPAC && test_mopac emulator 10 "${on_emulator[@]}" HOIST_MODE=gpu
        has_gpu MOPAC && test_mopac gpu 200
    fi
    test_batch_examples
}
