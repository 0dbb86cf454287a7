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

# netlib_in PRECISION NAME SETTING=VALUE...
netlib_in() {
    local p=$1 or=or sy=sy entry path abridge=one_block_size filter
    [[ $p == [sd] ]] || or=un sy=he
    local paths=("QR ${p}geqrf $p${or}gqr $p${or}mqr" "LQ ${p}gelqf $p${or}glq $p${or}mlq" "LS ${p}gels"
        "SY ${p}sytrf ${p}sytrs ${p}sysv" "QX ${p}tpqrt ${p}tpmqrt" "XQ ${p}tplqt ${p}tpmlqt")
    [[ $p == [sd] ]] || paths+=("HE ${p}hetrf ${p}hetrs ${p}hesv")
    [[ ! $full && $p != d ]] || abridge='cat'

    for entry in "${paths[@]}"; do
        path=${p^^}${entry%% *}
        # The pentagonal routines take the block size as an argument.
        filter=$abridge
        [[ $path != *X* ]] || filter='cat'
        tester "$2: netlib $path" "xlintst$p" "${entry#* }" "${@:3}" < <(one_path "$p" "$path" | "$filter")
    done
    tester "$2: netlib sep.in in $p" "xeigtst$p" "$(echo "$p$sy"{trd,ev,evd,evr,evx} "$p${or}gtr" "${p}stedc")" \
        "${@:3}" < <("$abridge" "$tree/reference/sep.in")
    tester "$2: netlib ${p}sg.in" "xeigtst$p" "$(echo "$p$sy"{gv,gvd,gvx})" "${@:3}" \
        < <("$abridge" "$tree/reference/${p}sg.in")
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
