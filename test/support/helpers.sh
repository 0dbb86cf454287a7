# shellcheck shell=bash
# What the suites share.
: "${tree:?}" "${hoist:?}" "${scratch:?}" "${on_emulator:?}" "${emulator?}" "${full?}" # from test/run

# verdict NAME STATUS [DETAILS]
verdict() {
    if (($2 == 0)); then
        echo "PASS $1"
    else
        printf '%s\nFAIL %s\n' "${3-}" "$1"
    fi
}

skip() {
    echo "SKIP $1: $2"
}

has_emulator() {
    [[ -f $emulator ]] || ! skip "emulator: $1" 'no emulator'
}

# The driver is asked, so that a module that does not start fails its tests.
has_gpu() {
    [[ -f $(dirname "$hoist")/libhoist-gpu.so ]] && nvidia-smi -L &>/dev/null || ! skip "gpu: $1" 'no GPU'
}

# offloading [SETTING=VALUE]... COMMAND...: on reference LAPACK, with every call offloaded. Other block sizes take
# the module that has the hook for them, unless the settings name one. Each command has a worker of its own.
offloading() {
    local module=
    [[ $* != *HOIST_TEST_TUNING=* ]] || module=$tree/lib/libhoist-tunable.so
    env LD_LIBRARY_PATH="$tree/reference${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" LD_PRELOAD="$hoist" \
        HOIST_MODE=gpu HOIST_TEST_WORKER="$SRANDOM" HOIST_TEST_MODULE="$module" "$@"
}

# briefly LETTERS COMMAND...: in those precisions, unless --full or the user asks for others.
briefly() {
    local letters=${full:+sdcz}
    TEST_PRECISIONS=${TEST_PRECISIONS:-${letters:-$1}} "${@:2}"
}

# machine CPUS CARDS: prints the setting for a new stand-in for /dev, /proc and /sys.
machine() {
    local root i
    root=$(mktemp -d -p "$scratch")
    mkdir -p "$root"/{dev,proc/self,sys/fs/cgroup}
    for ((i = 0; i < $1; i++)); do
        mkdir -p "$root/sys/devices/system/cpu/cpu$i"
    done
    for ((i = 0; i < $2; i++)); do
        : >"$root/dev/nvidia$i"
    done
    echo "HOIST_TEST_MACHINE=$root"
}

has_program() {
    command -v "$1" >/dev/null || ! skip "$1" 'it is not installed'
}

# pythons_with MODULES: those of the PATH's Python and the system's that can import them.
pythons_with() {
    local python
    for python in python3 /usr/bin/python3; do
        "$python" -c "import sys, $1; print(sys.executable)" 2>/dev/null
    done | uniq | grep . || skip "$1" 'no Python has it' >&3
}

# run_tests NAME [SETTING=VALUE]... PROGRAM [FILTER]...: for a program on the harness.
run_tests() {
    offloading "${@:2}" 2>&1 | sed -u -E "s/^(PASS|FAIL|SKIP) /&$1: /"
    verdict "$1: the test program ends well" "${PIPESTATUS[0]}"
}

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

# on_each NAME ROUTINES [SETTING=VALUE]... COMMAND...: a client with every call offloaded, to the emulator and to the GPU.
on_each() {
    ! has_emulator "$1" || client "emulator: $1" "$2" "${on_emulator[@]}" HOIST_MODE=gpu "${@:3}"
    ! has_gpu "$1" || client "gpu: $1" "$2" HOIST_MODE=gpu "${@:3}"
}

# gives NAME STATUS PATTERN [SETTING=VALUE]... COMMAND...: stdout and stderr together.
gives() {
    local found status
    found=$(cd "$tree/mocks" && env "${@:4}" 2>&1)
    status=$?
    # shellcheck disable=SC2053 # a pattern
    [[ $status == "$2" && $found == $3 ]]
    verdict "$1" $? "status $status: $found"
}
