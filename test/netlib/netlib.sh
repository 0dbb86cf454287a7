# shellcheck shell=bash
# Netlib's own testers, with every call offloaded. They exit with 0 whatever happens, so their output is read.
: "${tree:?}" "${scratch:?}" "${on_emulator:?}" "${full?}" # from test/run

# tester NAME PROGRAM ROUTINES SETTING=VALUE... < INPUT: each offload of the routines has to log $TEST_WAY.
tester() {
    local routine status output=$scratch/$BASHPID.output log=$scratch/$BASHPID.log
    rm -f "$log"
    offloading "${@:4}" HOIST_LOG="$log" "$tree/reference/$2" >"$output" 2>&1 &&
        grep -q 'passed the threshold' "$output" && grep -q 'End of tests' "$output" &&
        ! grep -q -i -e 'fail' -e '\*\*\*' -e '[A-Z] routines were not tested' "$output" &&
        ! grep route=cpu "$log" | grep -m 3 -v -E 'reason=(query|invalid|empty)'
    status=$?
    for routine in $3; do
        grep -q "^hoist: $routine .* route=gpu" "$log" || status=1
        ! grep "^hoist: $routine .* route=gpu" "$log" | grep -m 1 -v -F "${TEST_WAY-}" || status=1
    done
    verdict "$1 ($(grep -c route=gpu "$log") calls offloaded)" $status "$(tail -n 30 "$output")"
}

# The sizes of netlib's input, and one of its paths.
one_path() {
    awk -v path="$2" '!/^[A-Z][A-Z0-9][A-Z0-9]( |$)/ || $1 == path' "$tree/reference/${1}test.in"
}

# Netlib's inputs repeat each case for several of LAPACK's own block sizes, which hoist does not read.
one_block_size() {
    sed 's/^[0-9]\( *Number of values of NB\)/1\1/' "$@"
}

# netlib_path PRECISION PATH NAME ROUTINES SETTING=VALUE...: the pentagonal routines take the block size as an argument.
netlib_path() {
    local p=$1 abridge=one_block_size

    [[ ! $full && $2 != *X* ]] || abridge='cat'
    case $2 in
    sep) tester "$3: netlib sep.in in $p" "xeigtst$p" "${@:4}" < <("$abridge" "$tree/reference/sep.in") ;;
    sg) tester "$3: netlib ${p}sg.in" "xeigtst$p" "${@:4}" < <("$abridge" "$tree/reference/${p}sg.in") ;;
    *) tester "$3: netlib ${p^^}$2" "xlintst$p" "${@:4}" < <(one_path "$p" "${p^^}$2" | "$abridge") ;;
    esac
}

# netlib_in PRECISION NAME SETTING=VALUE...: every path that a test record names.
netlib_in() {
    local path routines

    while read -r path routines; do
        netlib_path "$1" "$path" "$2" "$routines" "${@:3}"
    done < <("$tree/bin/netlib-paths" | awk -v p="$1" '$1 == p { on[$2] = on[$2] " " $3 } END { for (path in on) print path on[path] }')
}

# netlib_on JOBS NAME SETTING=VALUE...
netlib_on() {
    local p running=0
    for p in z c d s; do
        [[ ${TEST_PRECISIONS:-$p} == *$p* ]] || continue
        ((running++ < $1)) || wait -n
        netlib_in $p "${@:2}" &
    done
    wait
}

# The complex testers keep their matrices on the stack.
has_testers() {
    ulimit -S -s "$(ulimit -H -s)"
    [[ -x $tree/reference/xlintstd ]] || ! skip netlib "netlib's testers were not found"
}

suite_netlib() {
    has_testers || return 0
    if has_emulator netlib; then
        netlib_on "$(nproc)" emulator "${on_emulator[@]}"
    fi
    # The testers' matrices are smaller than one real block, so the blocks are made small.
    if has_gpu netlib; then
        netlib_on 1 'gpu, small blocks' HOIST_TEST_TUNING=small
    fi
}
