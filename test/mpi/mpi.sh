# shellcheck shell=bash
# Ranks under real launchers. For those that need daemons, only their variables stand in.
: "${tree:?}" "${hoist:?}" "${scratch:?}" "${on_emulator:?}" # from test/run

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OPENBLAS_NUM_THREADS=1

# Each of these takes the number of ranks and a command.

under_open_mpi() {
    "$open_mpi" --oversubscribe --bind-to none -n "$@" </dev/null
}

under_mpich() {
    mpirun.mpich -n "$@" </dev/null
}

# with_variables ASSIGNMENTS RANKS COMMAND...: {} is a rank's number, and @ the number of ranks.
with_variables() {
    # shellcheck disable=SC2086 # several assignments
    seq 0 $(($2 - 1)) | xargs -P "$2" -I {} env ${1//@/$2} "${@:3}"
}

under_slurm() {
    with_variables 'SLURM_LOCALID={} SLURM_PROCID={} SLURM_STEP_TASKS_PER_NODE=@(x2)' "$@"
}

under_pals() {
    with_variables 'PALS_LOCAL_RANKID={} PALS_RANKID={} PALS_LOCAL_SIZE=@' "$@"
}

under_cray_pmi() {
    with_variables 'PMI_LOCAL_RANK={} PMI_RANK={} PMI_LOCAL_SIZE=@ PMI_SIZE=@' "$@"
}

under_mvapich() {
    with_variables "$(echo MV2_COMM_WORLD_{,LOCAL_}{'RANK={}',SIZE=@})" "$@"
}

under_flux() {
    with_variables 'FLUX_TASK_LOCAL_ID={} FLUX_TASK_RANK={} FLUX_JOB_SIZE=@ FLUX_JOB_NNODES=1' "$@"
}

# same_bits NAME LAUNCHER N [SETTING=VALUE]...
same_bits() {
    local rank status logs
    logs=$(mktemp -d -p "$scratch")
    "$2" 16 env LD_PRELOAD="$hoist" HOIST_MODE=gpu HOIST_LOG="$logs/log" "${@:4}" "$tree/bin/solving-client" "$3" >"$logs/hashes" &&
        [[ $(uniq -c "$logs/hashes") =~ ^\ +16\ [0-9a-f]+$ && ! -e $logs/log ]]
    status=$?
    for rank in {0..15}; do
        [[ $(grep -c route=gpu "$logs/log.$rank") == 6 ]] || status=1
    done
    verdict "$1: 16 ranks $2 get the same bits, and a log each" $status "$(cat "$logs/hashes" "$logs/log.0")"
}

reason_of_last_call() {
    tail -q -n 1 "$@" | sed -e 's/.* reason=\([a-z-]*\) .*/\1/' -e s/memory/gpu/ | paste -sd ' '
}

# reasons LAUNCHER RANKS CARDS N [SETTING=VALUE]...: of each rank's first call, in order, on a node with a CPU for each. A
# memory limit turns an offload away.
reasons() {
    local logs
    logs=$(mktemp -d -p "$scratch")
    (cd "$tree/mocks" && "$1" "$2" env LD_PRELOAD="$hoist" "${on_emulator[@]}" "$(machine "$2" 1)" HOIST_TEST_CARD="$3" \
        HOIST_MEMORY=1k HOIST_LOG="$logs/log" "${@:5}" ./loader open=./openblas1.so pretend="$4")
    reason_of_last_call "$logs"/log.?
}

# cards_taken LAUNCHER RANKS CARDS: in the order of the cards. Open MPI would end all ranks at the first failed self-test.
cards_taken() {
    # shellcheck disable=SC2016 # the inner shell expands it
    "$1" "$2" env "${on_emulator[@]}" HOIST_TEST_CARD="$3" HOIST_MEMORY=1k sh -c '"$0" doctor || :' "$tree/bin/hoist" 2>/dev/null |
        sed -n "s/^card *\([0-9]\):.*this process's/\1/p" | sort | paste -sd ' '
}

test_routes() {
    local found
    # The card in exclusive mode is passed over, and so is that of another model.
    found=$(cards_taken "$1" 4 hxgh)
    [[ $found == '0 0 3 3' ]]
    verdict "ranks $1 take like cards in turn" $? "$found"
    found="$(reasons "$1" 8 h 250), $(reasons "$1" 8 hhhhhhhh 250)"
    [[ $found == 'ranks ranks'*', gpu gpu'* ]]
    verdict "ranks $1 keep small calls off a card that they share, and pay for the start at once" $? "$found"
    found=$(reasons "$1" 8 h 400)
    [[ $found == 'gpu gpu'* ]]
    verdict "ranks $1 count on their calls overlapping" $? "$found"
}

test_launcher() {
    if has_emulator "$1"; then
        same_bits emulator "$1" 30 "${on_emulator[@]}"
        test_routes "$1"
    fi
    [[ $1 != under_open_mpi ]] || ! has_gpu "$1" || same_bits gpu "$1" 2000
}

test_own_cards() {
    local setting found
    for setting in SLURM_GPUS_PER_TASK=1 SLURM_TRES_PER_TASK=cpu=1,gres/gpu=1 "$(machine 8 8)"; do
        found=$(reasons under_slurm 8 h 250 "$setting")
        [[ $found == 'gpu gpu'* ]]
        verdict "ranks that each see a card of their own do not share it: ${setting%%=*}" $? "$found"
    done
}

# routes_of SETTING=VALUE... LAPACK STEP...: of calls of many orders after those steps, in a job on two nodes.
routes_of() {
    (cd "$tree/mocks" && env LD_PRELOAD="$hoist" "${on_emulator[@]}" "$node" HOIST_MEMORY=1k HOIST_LOG=1 PMI_SIZE=5 \
        "$@" pretend={20,50,100,150,200,300,400,600,900,1500,3000} 2>&1) | tail -n 11 | sed 's/ ms=.*//'
}

test_agreement() {
    local node first=(MPI_LOCALRANKID=0 PMI_RANK=0 MPI_LOCALNRANKS=4) plain other
    node=$(machine 16 1)
    mkdir -p "$scratch/tuned/hoist"
    printf '%s\n' 'hoist-profile 1' 'card Emulated H100' 'lapack openblas' 'threads 1' \
        {s,d,c,z}\ {geqrf,ormqr,sytrd,sytrf,tpqrt,syevd}' 1000 1000 1000 900000' end >"$scratch/tuned/hoist/profile"

    plain=$(routes_of "${first[@]}" ./loader open=./openblas1.so)
    for other in './loader open=./openblas1.so pretend=30000' './loader open=./openblas16.so' \
        "./loader open=./openblas1.so $(echo thread=300{,,,,,,,})" 'taskset -c 0 ./loader open=./openblas1.so' \
        'MPI_LOCALNRANKS=1 PMI_RANK=4 ./loader open=./openblas1.so' "XDG_DATA_HOME=$scratch/tuned ./loader open=./openblas1.so"; do
        # shellcheck disable=SC2086 # settings, a program and its steps
        [[ $plain == *small*ranks*memory* && $(routes_of "${first[@]}" $other) == "$plain" ]]
        verdict "a rank takes the others' routes with ${other/$scratch/}" $? "$plain"
    done
    plain=$(routes_of PMI_SIZE= PALS_LOCAL_RANKID=0 PALS_LOCAL_SIZE=1 ./loader open=./openblas1.so)
    other=$(routes_of PMI_SIZE= PALS_LOCAL_RANKID=0 PALS_LOCAL_SIZE=1000 ./loader open=./openblas1.so)
    [[ $plain == *memory* && $other == "$plain" ]]
    verdict "a rank on a crowded node takes the others' routes in a job of unknown size" $? "$plain"$'\n'"$other"
    plain=$(routes_of SLURM_LOCALID=0 SLURM_PROCID=0 SLURM_NTASKS=16 ./loader open=./openblas16.so)
    [[ $plain == *startup* ]]
    verdict 'a batch script earns its start' $? "$plain"
}

suite_mpi() {
    local open_mpi launcher
    open_mpi=$(command -v mpirun.openmpi || command -v mpirun)

    if [[ ! -x $tree/bin/solving-client ]]; then
        skip mpi 'no LAPACK was found'
        return
    fi
    test_launcher under_slurm
    if has_emulator launchers; then
        for launcher in under_{pals,cray_pmi,mvapich,flux}; do
            test_routes "$launcher"
        done
        test_own_cards
        test_agreement
    fi
    ! has_program mpirun.mpich || test_launcher under_mpich
    if [[ $("$open_mpi" --version 2>&1) == *open-mpi.org* ]]; then
        test_launcher under_open_mpi
    else
        skip 'Open MPI' 'it is not installed'
    fi
}
