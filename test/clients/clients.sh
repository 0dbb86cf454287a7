# shellcheck shell=bash
# Whole programs. On a GPU they run with no setting but the log, on the machine's own LAPACK.
: "${tree:?}" "${hoist:?}" "${scratch:?}" "${on_emulator:?}" # from test/run

# client NAME ROUTINES [SETTING=VALUE]... COMMAND...: it succeeds, and each of the routines was offloaded.
client() {
    local routine log=$scratch/log status=0
    rm -f "$log"
    env LD_PRELOAD="$hoist" HOIST_LOG="$log" "${@:3}" | sed 's/^/  /'
    status=${PIPESTATUS[0]}
    for routine in $2; do
        grep -q "^hoist: $routine .* route=gpu" "$log" || status=1
    done
    verdict "$1" "$status" "$(tail -n 20 "$log")"
}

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

suite_clients() {
    local script=(python3 "$tree/scipy_client.py") all='dgeqrf dgels dsytrd dsytrf'

    if [[ ! -x $tree/bin/demo ]]; then
        skip demo 'no Fortran compiler or LAPACK was found'
    else
        has_emulator demo && client 'emulator: demo' "$all" "${on_emulator[@]}" HOIST_MODE=gpu "$tree/bin/demo" 64
        has_gpu demo && client 'gpu: demo' "$all" "$tree/bin/demo"
    fi
    if ! python3 -c 'import scipy' 2>/dev/null; then
        skip scipy 'python3 has no SciPy'
    else
        has_emulator scipy &&
            client 'emulator: scipy' "${all/dgels/}" "${on_emulator[@]}" HOIST_MODE=gpu "${script[@]}" 70
        has_gpu scipy && client 'gpu: scipy' "${all/dgels/}" "${script[@]}" 8192
    fi
    test_batch_examples
    if has_gpu cuda_client; then
        offloading "$tree/bin/cuda-client"
        verdict "gpu: the program's own CUDA work is undisturbed" $?
    fi
}
