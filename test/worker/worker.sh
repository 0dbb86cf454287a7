# shellcheck shell=bash
# The worker: its life, its clients and their users.
: "${tree:?}" "${hoist:?}" "${scratch:?}" "${on_emulator:?}" # from test/run
# shellcheck source=/dev/null
source "$tree/fuzz.sh"

suite_worker() {
    local program=$tree/bin/worker-tests

    if [[ ! -x $program ]]; then
        skip worker 'no LAPACK was found'
        return
    fi
    if has_emulator worker; then
        TEST_WITHOUT=unverified run_tests emulator "${on_emulator[@]}" "$program"
        run_tests emulator "${on_emulator[@]}" HOIST_VERIFY=1 "$program" unverified
        run_tests 'emulator, two devices' "${on_emulator[@]}" HOIST_DEVICES=0,0 "$program" stopped_clients
    fi
    suite_fuzz
    if has_gpu worker; then
        TEST_WITHOUT='at_any_step stopped_clients interrupts_a_call unverified' run_tests gpu "$program"
    fi
}
