# shellcheck shell=bash
# Debian's ScaLAPACK for each MPI, under its own testers and under grid-client.
: "${tree:?}" "${hoist:?}" "${scratch:?}" "${on_emulator:?}" "${full?}" # from test/run

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OPENBLAS_NUM_THREADS=1
inputs=${TEST_SCALAPACK_ROOT-}/usr/share/scalapack
testers=$(compgen -G "${TEST_SCALAPACK_ROOT-}/usr/lib/*/scalapack")
job=$scratch/job

# These are set for each MPI and device.
mpi='' label='' on_device=()

# start_job RANKS [SETTING=VALUE]... COMMAND...: in the directory $job. A setting after RANK: is for that rank alone.
start_job() {
    local launcher=("mpirun.$mpi")

    [[ $mpi == mpich ]] || launcher+=(--oversubscribe --bind-to none)
    rm -f "$job"/log.*
    # shellcheck disable=SC2016 # the inner shell expands it
    (cd "$job" && timeout $((${#full} ? 900 : 120)) "${launcher[@]}" -n "$1" bash -c 'for word; do
            word=${word#"${OMPI_COMM_WORLD_RANK-$PMI_RANK}":}; [[ $word == [0-9]:* ]] || words+=("$word")
        done; exec env "${words[@]}"' - LD_PRELOAD="$hoist" HOIST_MODE=gpu HOIST_LOG="$job/log" HOIST_TEST_WORKER="$SRANDOM" \
        "${on_device[@]}" "${@:2}" >output 2>&1 </dev/null)
}

distributed_calls() {
    cat "$job"/log.* | grep -E '^hoist: p[sdcz][a-z]+ '
}

# were_offloaded ROUTINES: every valid call was, and each of these.
were_offloaded() {
    local routine

    ! distributed_calls | grep route=cpu | grep -m 3 -v -E 'reason=(query|invalid|empty)' || return 1
    for routine in $1; do
        grep -q "^hoist: p$routine .* route=gpu" "$job/log.0" || return 1
    done
}

# with_grids ROWS COLUMNS: in a tester's input that has one list of them.
with_grids() {
    sed -E "s/^[0-9]+(\s+number of process(or)? grids)/$(wc -w <<<"$1")\1/I; s/^[0-9 ]+(\s+values of P)/$1\1/; s/^[0-9 ]+(\s+values of Q)/$2\1/"
}

# An eigensolver's tests have grids of their own, of up to four ranks. The tenth has order 500.
eigensolver_input() {
    local last="'TEST 10"

    [[ $full ]] || last="'TEST 7"
    sed -E "s/^4(\s+maximum number of processes)/$1\1/; /^$last/,\$c 'End of tests'\n-1" "$inputs/$2"
}

# write_inputs RANKS ROWS COLUMNS UPLO: the estimates of the condition repeat each solve a hundred times.
write_inputs() {
    local file

    mkdir -p "$job"
    for file in "$inputs"/{LU,LLT,INV,LS,QR,TRD}.dat "$inputs"/PBLAS/P?BLAS3TST.dat; do
        with_grids "$2" "$3" <"$file" | sed -E "s/^T(\s+\(T or F\) Test Cond)/F\1/; s/^'[UL]'(\s+define Lower)/'$4'\1/
            s/^6(\s+number of factorizations)/1\1/; s/^4(\s+number of tests problems)/8\1/" >"$job/${file##*/}"
    done
    for file in SEP SEPR; do
        eigensolver_input "$1" $file.dat | if (($1 >= 6)); then sed -E 's/^2(\s+values of Q)/3\1/'; else cat; fi >"$job/$file.dat"
    done
    sed -E "s/^4(\s+maxnodes)/$1\1/; s/^2(\s+values of P)/${2##* }\1/; s/^2(\s+values of Q)/${3##* }\1/" "$inputs/SVD.dat" >"$job/SVD.dat"
}

# The eigensolvers' testers pass a VL and a VU that they have not set, and take a NaN for altered. grid-client checks that instead.
failures() {
    sed '/^IL, IU, VL or VU altered/,/FAILED/d' "$job/output" |
        grep -E -e '[0-9:] +FAILED|has failed|^ *[1-9][0-9]* tests completed and failed residual' -e '^ *\| +P\w+ +[0-9]+ +[0-9]+ +[1-9]'
}

# tester RANKS PROGRAM ROUTINES [SETTING=VALUE]...: they exit with 0 whatever happens, so their output is read.
# Their VU may be half of an address. One random address in 256 makes that a NaN, and only rank 0 would say so.
# A container's default seccomp profile refuses fixed addresses.
tester() {
    local fixed_addresses=(setarch --addr-no-randomize)

    [[ $label == emulator* ]] && "${fixed_addresses[@]}" true 2>/dev/null || fixed_addresses=()
    start_job "$1" "${@:4}" "${fixed_addresses[@]}" "$testers/$mpi-tests/$2" && grep -q -i 'end of tests' "$job/output" &&
        ! failures && grep -q -E 'PASSED|Passed' "$job/output" && were_offloaded "$3"
    local status=$?
    verdict "$label: ScaLAPACK's ${2#*/} on $1 ranks ($(distributed_calls | grep -c route=gpu) offloads)" $status "$(tail -n 30 "$job/output")"
}

# test_with_testers PRECISION RANKS ROWS COLUMNS UPLO: they judge by PBLAS, which therefore stays ScaLAPACK's.
test_with_testers() {
    local p=$1 sy=sy products="${1}gemm ${1}syrk ${1}trmm ${1}trsm" pair

    [[ $p == [sd] ]] || sy=he products+=" ${p}herk"
    write_inputs "${@:2}"
    tester "$2" "PBLAS/${p}pb3tst" "$products"
    for pair in lu:"${p}getrf ${p}getrs" llt:"${p}potrf ${p}potrs" inv:"${p}getri ${p}potri ${p}trtri" qr:"${p}geqrf" trd:"$p${sy}trd" \
        sep:"$p${sy}evx $p${sy}evd" gsep:"$p${sy}gvx" "${sy}evr:$p${sy}evr" svd:"${p}gesvd" ls:"${p}gels"; do
        [[ $sy == he && $pair == svd:* ]] || tester "$2" "x$p${pair%:*}" "${pair#*:}" HOIST_BLAS=0
    done
}

# compare RANKS [SETTING=VALUE]... -- ARGUMENT...: grid-client's.
compare() {
    local words=("$@") i

    for i in "${!words[@]}"; do
        [[ ${words[i]} != -- ]] || start_job "${words[@]:0:i}" "$tree/bin/grid-client" "libscalapack-$mpi.so.2.2" "${words[@]:i+1}" || return
    done
}

# expect NAME COMMAND...: after a job, whose status is the last.
expect() {
    (($? == 0)) && "${@:2}"
    verdict "$label: $1" $? "$(tail -n 20 "$job/output" "$job/log.0")"
}

# all_logged ROUTINE TEXT: each rank has such a call.
all_logged() {
    [[ -e $job/log.1 ]] && ! grep -L "^hoist: $1 .* $2" "$job"/log.* | grep .
}

# another_node RANK: the setting for that rank.
another_node() {
    local setting
    setting=$(machine 4 1)
    mkdir -p "${setting#*=}/proc/sys/kernel/random"
    echo "node $1" >"${setting#*=}/proc/sys/kernel/random/boot_id"
    echo "$1:$setting"
}

every_routine='dsyev dsyevd dsyevx dsyevr dsygvx dsygst dsyngst dsytrd dgeqrf dgels dgesvd dpotrf dpotrs dpotri dtrtri dgetrf dgetrs dgetri dgesv'
every_routine+=' dgemm dsyrk dtrmm dtrsm'

test_formats() {
    compare 6 TEST_PENDING=1 -- 2 3 13 3 sdcz
    expect "submatrices get ScaLAPACK's own results, beside pending messages" were_offloaded "$every_routine zheev zhengst zherk zsyrk"
    # ScaLAPACK's own pdsyevd leaves W unset on those.
    compare 4 -- 2 2 4 4 d syev syevx sygvx sytrd geqrf gesvd potrf getri gesv gemm
    expect 'ranks that own nothing return' were_offloaded 'dsyev dgesvd dgetri'
    compare 5 -- 2 1 9 2 d syevd gesv gemm
    expect 'two grids work at once, and a rank outside them is forwarded' grep -q 'pdpotrf .* reason=invalid' "$job/log.4"
    compare 4 TEST_PENDING=1 "$(another_node 1)" "$(another_node 2)" -- 2 2 13 3 dc
    expect 'ranks on other nodes send their blocks, beside pending messages' were_offloaded "$every_routine"
    compare 2 "$(another_node 1)" -- 1 2 200 7 z syrk
    expect 'blocks that fill several messages arrive' were_offloaded zsyrk
    compare 4 HOIST_VERIFY=1 -- 2 2 13 3 d syevd gesv
    expect 'HOIST_VERIFY probes the gathered result' all_logged pdsyevd verify=passed
}

test_refusals() {
    compare 4 -- 2 2 13 3 d misaligned-potrf
    expect "an invalid alignment gets ScaLAPACK's INFO" all_logged pdpotrf reason=invalid
    compare 4 -- 2 2 13 3 ds geqrf-short-on-one-rank
    expect "too little workspace on one rank gets ScaLAPACK's INFO on all" all_logged pdgeqrf reason=invalid
    compare 4 -- 2 2 13 3 d geqrf-of-nan
    expect 'a NaN on one rank goes to ScaLAPACK on all' all_logged pdgeqrf reason=not-finite
    compare 2 HOIST_MODE=auto 1:HOIST_MODE=cpu -- 1 2 300 16 d potrf
    expect 'a rank whose settings forbid an offload hangs no other' all_logged pdpotrf 'route=cpu reason=forced'
}

test_troubles() {
    local no_card short
    no_card=$(machine 4 0) short=$(machine 4 1)
    echo 'MemAvailable: 1000000 kB' >"${short#*=}/proc/meminfo"
    echo 0::/job >"${short#*=}/proc/self/cgroup"
    mkdir "${short#*=}/sys/fs/cgroup/job"
    echo 1000000 >"${short#*=}/sys/fs/cgroup/job/memory.max"
    echo 999000 >"${short#*=}/sys/fs/cgroup/job/memory.current"

    compare 4 0:HOIST_TEST_MODULE= "0:$no_card" -- 2 2 13 3 d syevd gesv gemm
    expect 'a rank whose node has no card takes part' were_offloaded 'dsyevd dgesv dgemm'
    compare 4 HOIST_TEST_MODULE= "$no_card" -- 2 2 13 3 d syevd gesv gemm
    expect 'without any card all ranks forward' all_logged pdsyevd reason=no-gpu
    compare 4 HOIST_TEST_CARD=f -- 2 2 13 3 d syevd gesv gemm
    expect 'on a full card all ranks forward' all_logged pdsyevd reason=memory
    compare 4 HOIST_TEST_MODULE="$scratch/missing.so" -- 2 2 13 3 d syevd gesv gemm
    expect 'with a worker that fails all ranks forward' all_logged pdsyevd route=cpu
    compare 4 "$short" -- 2 2 13 3 dc syevd {,upper-,indefinite-}potrf {,wide-,singular-}getrf gemm
    expect "a matrix beyond its cgroup's memory stays distributed" all_logged pdgetrf reason=memory
    start_job 4 "$short" "$tree/bin/hoist-bench-scalapack" "libscalapack-$mpi.so.2.2" 2 2 8 1 gemm:50
    expect 'its local products are offloaded, and deeper than 32' grep -q '^hoist: dgemm .* k=50 .* route=gpu' "$job/log.0"
}

# fail_after FAULT OPERATIONS: prints the setting for an EmulatorControl. Its signal is SIGKILL.
fail_after() {
    local number

    for number in "$1" "$2" 0 9; do
        printf '%b' "\\x$(printf %02x "$number")\0\0\0\0\0\0\0"
    done >"$scratch/control"
    truncate -s 4096 "$scratch/control"
    echo "HOIST_TEST_CONTROL=$scratch/control"
}

# potrf writes its first columns back early.
test_failures() {
    local copy=2 crash=4 signal=6 failure

    for failure in "$copy 0" "$crash 12" "$signal 24"; do
        # shellcheck disable=SC2086 # two numbers
        compare 4 "$(fail_after $failure)" "$(another_node 3)" HOIST_BLAS=0 -- 2 2 90 8 d potrf
        expect "if the card fails at step ${failure#* }, all ranks forward" all_logged pdpotrf 'route=cpu reason=device-error'
    done
}

test_several_cards() {
    compare 4 HOIST_TEST_CARD=hf "$(machine 4 2)" -- 1 2 13 3 d syevd
    expect 'two grids take two cards, of which the second is full' \
        test "$(grep -h 'pdsyevd' "$job"/log.? | grep -o 'route=...' | paste -s -d ' ')" = 'route=gpu route=gpu route=cpu route=cpu'
}

# A rank of the job has a copy thread on other CPUs than its own.
copies_elsewhere() {
    local rank thread

    for rank in $(pgrep -f "^$tree/bin/hoist-bench-scalapack .* 32 2 syevd"); do
        for thread in "/proc/$rank/task"/*; do
            [[ $(<"$thread/comm") != hoist-copy ]] ||
                [[ $(grep -h Cpus_allowed_list "$thread/status" "/proc/$rank/status" | uniq | wc -l) != 2 ]] || return 0
        done
    done 2>/dev/null
    return 1
}

test_borrowed_cpus() {
    local cpus found=1

    mapfile -t cpus < <(taskset -c -p $$ | sed 's/.*: //' | grep -o '[0-9]*')
    if ((${#cpus[@]} < 2)); then
        skip 'borrowed CPUs' 'it needs two'
        return
    fi
    start_job 2 taskset -c "0:${cpus[0]}" "1:${cpus[1]}" "$tree/bin/hoist-bench-scalapack" "libscalapack-$mpi.so.2.2" 1 2 32 2 syevd:301 &
    while kill -0 $! 2>/dev/null && ((found)); do
        ! copies_elsewhere || found=0
        sleep 0.05
    done
    wait $!
    expect 'a root that is bound to one CPU copies on those of the sleeping ranks' test $found = 0
}

test_beyond_the_card() {
    compare 4 HOIST_MEMORY=400K -- 2 2 260 16 d potrf getrf gemm
    expect 'a factorization beyond the card is split' all_logged pdpotrf reason=memory
    expect 'its parts are offloaded' were_offloaded_too 'dpotrf dgetrf dtrsm dsyrk dgemm'
}

were_offloaded_too() {
    local routine
    for routine in $1; do
        all_logged "p$routine" route=gpu || return
    done
}

test_default_routes() {
    local bench=("$tree/bin/hoist-bench-scalapack" "libscalapack-$mpi.so.2.2")

    start_job 4 "${bench[@]}" 2 2 8 1 all:24
    expect "the benchmark's residuals pass" were_offloaded "$every_routine"
    compare 2 HOIST_MODE=auto -- 1 2 40 8 d syevd gemm
    expect 'a small call is forwarded' all_logged pdsyevd 'route=cpu reason=small'
    compare 2 HOIST_MODE=auto "$(machine 2 1)" HOIST_MEMORY=1k HOIST_BLAS=0 -- 1 2 500 32 d syevd
    expect 'a large call is meant for the card' all_logged pdsyevd reason=memory
    start_job 2 HOIST_MODE=auto "$(machine 2 1)" HOIST_MEMORY=4M HOIST_TEST_TUNING=small,least_tile_edge=128,most_tile_edge=128,most_tile_elements=16384 \
        "${bench[@]}" 1 2 32 1 gemm:1000
    expect 'a product beyond the card passes through it in bands' all_logged pdgemm 'route=gpu reason=faster streamed=yes'
}

# Its ScaLAPACK depends on no BLACS, and has its own LAPACK inside.
test_mkl() {
    local name libraries=() short

    if [[ ! -d ${MKLROOT-} ]]; then
        skip "MKL's ScaLAPACK" 'MKLROOT does not name its directory'
        return
    fi
    for name in scalapack_ilp64 blacs_openmpi_ilp64 intel_ilp64 sequential core; do
        libraries+=("$(compgen -G "$MKLROOT/lib/libmkl_$name.so*" | head -n 1)")
    done
    cc -o "$scratch/wide-client" "$tree/wide_client.c" -Wl,--no-as-needed,-rpath,"$MKLROOT/lib" "${libraries[@]}" -l:libmpi.so.40 -lm &&
        start_job 2 "$(another_node 1)" "$scratch/wide-client"
    expect "MKL's ScaLAPACK with wide integers is offloaded" were_offloaded 'dgetrf dgetrs'
    short=$(machine 4 1)
    echo 'MemAvailable: 1 kB' >"${short#*=}/proc/meminfo"
    start_job 2 "$short" "$scratch/wide-client"
    expect 'it also factors by halves' all_logged pdgemm reason=memory
}

test_open_mpi() {
    local p uplo=L

    for p in $(briefly dc printenv TEST_PRECISIONS | grep -o .); do
        if [[ $full ]]; then
            test_with_testers "$p" 6 '1 1 2 2 1 3 2' '1 2 1 2 3 1 3' "$uplo"
        else
            test_with_testers "$p" 6 '1 2' '1 3' "$uplo"
        fi
        uplo=$(tr LU UL <<<"$uplo")
    done
    test_formats
    test_refusals
    [[ $label == emulator* ]] || return 0
    test_troubles
    test_failures
    test_several_cards
    test_borrowed_cpus
    test_beyond_the_card
    test_default_routes
    test_mkl
}

# It spins where it has too few cores.
test_mpich() {
    compare 2 TEST_PENDING=1 -- 2 1 13 3 d
    expect "submatrices get ScaLAPACK's own results" were_offloaded "$every_routine"
    compare 2 TEST_PENDING=1 "$(another_node 1)" -- 1 2 13 3 d syevd gesv gemm
    expect 'a rank on another node sends its blocks' were_offloaded 'dsyevd dgesv dgemm'
    write_inputs 2 '1 2' '2 1' L
    tester 2 xdinv 'dgetrf dgetri dpotrf dpotri dtrtri' HOIST_BLAS=0
    [[ $full ]] || return 0
    compare 6 -- 2 3 7 2 d syevd gesv gemm
    expect 'a grid of 2 x 3 works' were_offloaded 'dsyevd dgesv dgemm'
}

suite_scalapack() {
    mkdir -p "$job"
    for mpi in openmpi mpich; do
        if [[ ! -d $testers/$mpi-tests ]] || ! command -v "mpirun.$mpi" >/dev/null; then
            skip "ScaLAPACK for $mpi" 'it is not installed'
            continue
        fi
        label="emulator, $mpi" on_device=("${on_emulator[@]}")
        ! has_emulator scalapack || "test_${mpi/openmpi/open_mpi}"
        label="gpu, $mpi" on_device=()
        ! has_gpu scalapack || "test_${mpi/openmpi/open_mpi}"
    done
}
