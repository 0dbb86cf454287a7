# shellcheck shell=bash
# hoist inside a program that jumps, binds its threads, and does as it likes with its pages and descriptors.
: "${tree:?}" "${hoist:?}" "${scratch:?}" "${on_emulator:?}" # from test/run

program=$tree/bin/host-program

# works NAME CASE N [SETTING=VALUE]...: it says "ok" in time. Unless a setting moves the log, a call was offloaded.
works() {
    local found log=$scratch/log
    rm -f "$log"
    found=$(offloading timeout -s KILL 60 env HOIST_LOG="$log" "${@:4}" "$program" "$2" "$3" 2>"$scratch/errors") &&
        [[ $found == ok ]] && { [[ ${*:4} == *HOIST_LOG* ]] || grep -q route=gpu "$log"; }
    verdict "$1" $? "$found $(<"$scratch/errors")"
}

# test_offloads NAME N [SETTING=VALUE]...
test_offloads() {
    local gomp
    gomp=$(ldconfig -p | awk '$1 == "libgomp.so.1" { print $NF; exit }')

    works "$1: the same call has the same vectors when its route changes" repeat 200 "${@:3}" HOIST_MODE=auto HOIST_LOG=
    works "$1: CUDA starts beside the calls that earn it" early-start 200 "${@:3}" HOIST_MODE=auto HOIST_LOG=
    works "$1: a handler may jump out of a call" time-out "${@:2}"
    works "$1: a handler may unprotect the pages of a matrix" track-writes "${@:2}"
    works "$1: the process ends with the program's last thread" last-thread "${@:2}"
    if [[ -n $gomp ]] && (($(env -u OMP_NUM_THREADS nproc) > 1)); then
        works "$1: the copy threads are not bound with OpenMP's" bind-threads "${@:2}" \
            OMP_PROC_BIND=true LD_PRELOAD="$hoist $gomp"
    else
        skip "$1: OpenMP's binding" 'it needs libgomp and two CPUs'
    fi
}

test_streams() {
    local setting name found cpu=(HOIST_MODE=cpu) line='hoist: dsyev n=9 *'

    for setting in HOIST_VERIFY=wrong HOIST_LOG={1,stdout,/dev/stderr,/proc/self/fd/2}; do
        works "a file in the place of stderr gets no line of $setting" reuse-descriptors 9 "${cpu[@]}" HOIST_LOG= "$setting"
    done
    works 'a broken stderr does not end the program' break-stderr 9 "${cpu[@]}" HOIST_LOG=1 HOIST_REPORT=1

    mkdir "$scratch/empty"
    for name in stderr ' STDOUT'; do
        found=$(cd "$scratch/empty" && offloading "${cpu[@]}" HOIST_LOG="$name" "$program" solve 9 2>&1)
        # shellcheck disable=SC2053 # a pattern
        [[ $found == *$line && -z $(ls "$scratch/empty") ]]
        verdict "HOIST_LOG=$name is that stream, and makes no file" $? "$found"
    done

    mkfifo "$scratch/fifo"
    works 'a FIFO without a reader holds nothing up' solve 9 "${cpu[@]}" HOIST_LOG="$scratch/fifo"
    grep -q 'nothing reads from it' "$scratch/errors"
    verdict 'a FIFO without a reader is named' $? "$(<"$scratch/errors")"
    timeout 60 cat "$scratch/fifo" >"$scratch/read" &
    sleep 1
    (cd "$tree/mocks" && LD_PRELOAD=$hoist HOIST_LOG=$scratch/fifo timeout 60 ./loader open=./lp64.so time >/dev/null)
    wait
    (($(grep -c '^hoist: dgeqrf m=8 ' "$scratch/read") == 500000))
    verdict "a FIFO's reader gets every line" $? "$(wc -l "$scratch/read")"
    (exec 4<>"$scratch/fifo" && cd "$tree/mocks" &&
        LD_PRELOAD=$hoist HOIST_LOG=$scratch/fifo timeout 60 ./loader open=./lp64.so time >/dev/null)
    verdict 'a FIFO whose reader has stopped holds nothing up' $?
}

# cuBLAS would lower the precision of its products for each of these. The client checks its residuals.
test_foreign_settings() {
    local precision client emulating
    read -r -a emulating <<<"$(echo CUBLAS_{EMULATE_{SINGLE,DOUBLE}_PRECISION=1,EMULATION_STRATEGY=eager})"
    emulating+=(CUBLAS_FIXEDPOINT_EMULATION_MANTISSA_BIT_COUNT=23)

    for precision in s c; do
        client=(LD_PRELOAD="$hoist" HOIST_MODE=gpu "$tree/bin/solving-client" 1500 "$precision")
        [[ $(env NVIDIA_TF32_OVERRIDE=1 "${emulating[@]}" "${client[@]}") == "$(env "${client[@]}" || echo failed)" ]]
        verdict "gpu: TF32 and emulation change no bit in precision $precision" $?
    done
    for precision in d z; do
        client "gpu: emulation costs no digit in precision $precision" "${precision}geqrf" HOIST_MODE=gpu "${emulating[@]}" \
            "$tree/bin/solving-client" 1500 "$precision"
    done
}

suite_host() {
    if [[ ! -x $program ]] || readelf -d "$hoist" | grep -q 'san\.so'; then
        skip host 'no LAPACK was found, or a sanitizer is built in'
        return
    fi
    test_streams
    works "a probe for NumPy's copy gets its answer" probe-copy 9 HOIST_LOG=
    works "a call too small for any GPU keeps LAPACK's signs" keep-signs 12 "${on_emulator[@]}" HOIST_MODE=auto HOIST_LOG=
    works "a machine without a card keeps LAPACK's signs" keep-signs 200 "$(machine 16 0)" HOIST_MODE=auto HOIST_LOG=
    if [[ -x $tree/bin/card-facts ]]; then
        "$tree/bin/card-facts"
        verdict "Grace Hopper's link is not taken for PCIe" $?
    fi
    ! has_emulator host || test_offloads emulator 100 "${on_emulator[@]}"
    if has_gpu host; then
        test_offloads gpu 1500
        test_foreign_settings
    fi
}
