# shellcheck shell=bash
# Netlib's own testers, with every call offloaded. They exit with 0 whatever happens, so their output is read.
: "${tree:?}" "${scratch:?}" "${on_emulator:?}" "${full?}" # from test/run

# were_offloaded LOG ROUTINES: every valid call was, and each offload of the routines has logged $TEST_WAY.
were_offloaded() {
    local routine

    ! grep route=cpu "$1" | grep -m 3 -v -E 'reason=(query|invalid|empty)' || return 1
    for routine in $2; do
        grep -q "^hoist: $routine .* route=gpu" "$1" || return 1
        ! grep "^hoist: $routine .* route=gpu" "$1" | grep -m 1 -v -F "${TEST_WAY-}" || return 1
    done
}

# tester NAME PROGRAM ROUTINES SETTING=VALUE... < INPUT: they judge by BLAS, which therefore stays the reference's.
tester() {
    local status output=$scratch/$BASHPID.output log=$scratch/$BASHPID.log
    rm -f "$log"
    offloading "${@:4}" HOIST_BLAS=0 HOIST_LOG="$log" "$tree/reference/$2" >"$output" 2>&1 &&
        grep -q 'passed the threshold' "$output" && grep -q 'End of tests' "$output" &&
        ! grep -q -i -e 'fail' -e '\*\*\*' -e '[A-Z] routines were not tested' "$output" && were_offloaded "$log" "$3"
    status=$?
    verdict "$1 ($(grep -c route=gpu "$log") calls offloaded)" $status "$(tail -n 30 "$output")"
}

# blas_tester NAME PROGRAM ROUTINES RESULTS SETTING=VALUE... < INPUT: each routine passes in so many layouts.
blas_tester() {
    local status directory=$scratch/$BASHPID.$2
    mkdir -p "$directory"
    (cd "$directory" && rm -f log && offloading "${@:5}" HOIST_LOG="$directory/log" "$tree/reference/$2" >stdout.out 2>&1) &&
        (($(cat "$directory"/*.out | grep -c 'PASSED THE .*COMPUTATIONAL') == $4 * $(wc -w <<<"$3"))) &&
        ! grep -q -e FAIL -e SUSPECT -e '\*\*\*' "$directory"/*.out && were_offloaded "$directory/log" "$3"
    status=$?
    verdict "$1 ($(grep -c route=gpu "$directory/log") calls offloaded)" $status "$(tail -n 30 "$directory"/*.out)"
}

# Their orders are at most 9. Without --full, only some of them are tried.
level3_testers() {
    local tiles=HOIST_TEST_TUNING=small,least_tile_edge=5,least_tile_elements=1,most_tile_elements=25,triangle_leaf=3
    local fortran='' c=''

    [[ $full ]] || fortran='s/^6\( *NUMBER OF VALUES OF N\)/3\1/; s/^0 1 2 3 5 9/0 2 9/'
    [[ $full ]] || c='s/^6\( *NUMBER OF VALUES OF N\)/2\1/; s/^[0-9 ]*\(VALUES OF N\)/3 7 \1/'
    blas_tester "$2: netlib ${1}blat3" "xblat3$1" "$3" 1 "${@:4}" "$tiles" < <(sed "$fortran" "$tree/reference/${1}blat3.in")
    blas_tester "$2: netlib ${1}cblat3" "x${1}cblat3" "$3" 2 "${@:4}" < <(sed "$c" "$tree/reference/${1}in3")
}

# The sizes of netlib's input, and one of its paths.
one_path() {
    awk -v path="$2" '!/^[A-Z][A-Z0-9][A-Z0-9]( |$)/ || $1 == path' "$tree/reference/${1}test.in"
}

# Netlib's inputs repeat each case for several of LAPACK's own block sizes, which hoist does not read.
one_block_size() {
    sed 's/^[0-9]\( *Number of \(values of NB\|parameter values\)\)/1\1/' "$@"
}

# Of svd.in's shapes, all but the last two.
fewer_shapes() {
    one_block_size "$@" | sed 's/^19\( *Number of values of M\)/17\1/'
}

# The drivers' input without geesx, and with few orders: geevx is called 1500 times for each.
fewer_orders() {
    awk '/^[SDCZ][A-Z][A-Z] +Data/ { driver = substr($1, 2) }
        /Number of matrix dimensions/ { $0 = driver == "VX" ? 1 : 3 }
        /Matrix dimensions/ { $0 = driver == "VX" ? 4 : "0 2 10" }
        driver != "SX"' "$@"
}

# netlib_path PRECISION PATH NAME ROUTINES SETTING=VALUE...: the pentagonal routines take the block size as an argument.
netlib_path() {
    local p=$1 abridge=one_block_size

    [[ ! $full && $2 != *X* ]] || abridge='cat'
    [[ $full || $2 != svd ]] || abridge=fewer_shapes
    [[ $full || $2 != ed ]] || abridge=fewer_orders
    # Most of its time goes to routines that hoist does not have.
    [[ $full || $2 != ec || $3 == gpu* ]] || return 0
    case $2 in
    blat3) level3_testers "$p" "${@:3}" ;;
    nep | sep | svd) tester "$3: netlib $2.in in $p" "xeigtst$p" "${@:4}" < <("$abridge" "$tree/reference/$2.in") ;;
    ec | ed | sg) tester "$3: netlib $p$2.in" "xeigtst$p" "${@:4}" < <("$abridge" "$tree/reference/$p$2.in") ;;
    *) tester "$3: netlib ${p^^}$2" "xlintst$p" "${@:4}" < <(one_path "$p" "${p^^}$2" | "$abridge") ;;
    esac
}

# netlib_in PRECISION NAME SETTING=VALUE...: every path that a test record names. On the emulator and without --full,
# the paths take turns at d and c, and at s and z.
netlib_in() {
    local turn path routines turns=(dc sz)

    while read -r turn path routines; do
        [[ $full || $2 == gpu* || ${TEST_PRECISIONS-} || ${turns[turn]} == *$1* ]] || continue
        netlib_path "$1" "$path" "$2" "$routines" "${@:3}"
    done < <("$tree/bin/netlib-paths" | awk -v p="$1" '!($2 in turn) { turn[$2] = count++ % 2 } $1 == p { on[$2] = on[$2] " " $3 }
        END { for (path in on) print turn[path], path on[path] }')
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
