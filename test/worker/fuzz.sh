# shellcheck shell=bash
# Damaged messages for the worker, which the build with AddressSanitizer gets too.
: "${tree:?}" "${on_emulator:?}" "${full?}" # from test/run

suite_fuzz() {
    local found

    has_emulator fuzz || return 0
    found=$(env "${on_emulator[@]}" "$tree/bin/fuzz-worker" "$tree/lib/hoist-worker" 1 "${full:+2}2000" 2>&1)
    verdict "the worker answers damaged messages ($found)" $?
}
