# shellcheck shell=bash
# The numeric tests, under each tuning that changes which kernels run.
: "${tree:?}" "${on_emulator:?}" # from test/run

# numeric NAME [SETTING=VALUE]... PROGRAM [FILTER]...
numeric() {
    offloading "${@:2}" 2>&1 | sed -u -E "s/^(PASS|FAIL|SKIP) /&$1: /"
    verdict "$1: the test program ends well" "${PIPESTATUS[0]}"
}

suite_numeric() {
    local program=$tree/bin/numeric-tests
    # Leaves and batches in registers, and a tail with several rows for each thread.
    local on_chip=HOIST_TEST_TUNING=small,multiprocessors=4,qr_register_rows=9999,sytrd_tail=150
    on_chip+=,batch_register_elements=99999

    if [[ ! -x $program ]]; then
        skip numeric 'no LAPACK was found'
        return
    fi
    numeric cpu HOIST_MODE=cpu "$program" batch_
    if has_emulator numeric; then
        numeric emulator "${on_emulator[@]}" "$program"
        numeric 'emulator, on chip' "${on_emulator[@]}" "$on_chip" "$program" leaf_height sytrd_is_right_around_every \
            batch_items_get batch_items_that batch_qr
    fi
    if has_gpu numeric; then
        numeric 'gpu, small blocks' HOIST_TEST_TUNING=small "$program"
        numeric gpu "$program"
    fi
}
