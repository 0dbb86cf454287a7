# shellcheck shell=bash
# Several devices, and matrices beyond their memory.
: "${tree:?}" "${hoist:?}" "${scratch:?}" "${on_emulator:?}" "${full?}" # from test/run
# shellcheck source=/dev/null
source "$tree/netlib.sh"

program=$tree/bin/numeric-tests
streamed=small,forced_slab_panels=2

# netlib_that_way NAME PRECISIONS SETTING=VALUE...: the paths that have routines for $TEST_WAY, with one block size.
netlib_that_way() {
    local p or sy is_full=$full full=
    for p in s d c z; do
        [[ $2 == *$p* ]] || continue
        or=or sy=sy
        [[ $p == [sd] ]] || or=un sy=he
        [[ $TEST_WAY == streamed* ]] || or=
        netlib_path "$p" QR "$1" "${p}geqrf ${or:+$p${or}mqr}" "${@:3}"
        [[ $is_full || $1 == gpu* ]] || continue
        netlib_path "$p" LS "$1" "${p}gels" "${@:3}"
        [[ $TEST_WAY != streamed* ]] || continue
        netlib_path "$p" sep "$1" "$(echo "$p$sy"{trd,ev,evd,evr,evx})" "${@:3}"
        netlib_path "$p" sg "$1" "$(echo "$p$sy"{gv,gvd,gvx})" "${@:3}"
    done
}

# that_way NAME WAY PRECISIONS NETLIB_PRECISIONS SETTING=VALUE...: with --full, all precisions and the slow tests.
that_way() (
    local tests=(geqrf_ gels_ qr_and_lq every_routine finite_input overflows_ends nan_and same_call offsets_beyond level3_is)
    local name="$1, $2" precisions=${full:+sdcz}

    export TEST_WAY=$2 TEST_PRECISIONS=${precisions:-$3}
    [[ $full || $1 == gpu* ]] || export TEST_WITHOUT="${TEST_WITHOUT-} overflows_ends nan_and results_of_the"
    [[ $full ]] || export TEST_WITHOUT="${TEST_WITHOUT-} eigensolvers_keep projectors same_call finite_input beside_huge"
    case $2 in
    streamed*) tests+=(q_is svd_of_a_tall nearly_square) ;;
    *) tests+=(devices_ sytrd_{is,leaves,gives,makes} eigensolvers imaginary_part in_chunks many_threads) ;;
    esac
    run_tests "$name" "${@:5}" "$program" "${tests[@]}"
    [[ -z ${precisions:-$4} ]] || ! has_testers || netlib_that_way "$name" "${precisions:-$4}" "${@:5}"
)

# beyond_memory NAME SETTING=VALUE...
beyond_memory() {
    run_tests "$1" "${@:2}" HOIST_MEMORY=150000 HOIST_VERIFY=1 TEST_WAY=streamed TEST_PRECISIONS=dz "$program" qr_is_streamed
    run_tests "$1" "${@:2}" HOIST_MEMORY="$room_for_sytrd" HOIST_DEVICES=0,0,0,0 "$program" sytrd_takes_all
}

# logs NAME PATTERN CARDS DEVICES [SETTING=VALUE]...: the warnings, and the end of a dsytrd's line, at the cost model's choice.
# At this order dsygvd is offloaded too, and so makes no such call of its own.
logs() {
    local found
    found=$(offloading "${on_emulator[@]}" HOIST_MODE=auto HOIST_LOG=1 HOIST_TEST_CARD="$3" HOIST_DEVICES="$4" "${@:5}" \
        "$tree/bin/solving-client" 80 2>&1 | sed -n -e '/HOIST_DEVICES/p' -e 's/.*dsytrd.*route=gpu \(.*\) ms=.*/\1/p' | paste -sd ' ')
    # shellcheck disable=SC2053 # a pattern
    [[ $found == $2 ]]
    verdict "$1" $? "$found"
}

# By this profile one card is slow, so that a second pays at a small order.
test_choices() {
    mkdir -p "$XDG_DATA_HOME/hoist"
    printf '%s\n' 'hoist-profile 1' 'card Emulated H100' 'lapack other' 'threads 1' \
        {s,d,c,z}\ {geqrf,ormqr,sytrd,sytrf,tpqrt,syevd}' 60 9000000 9000000 1000000' end >"$XDG_DATA_HOME/hoist/profile"
    logs by_default_a_process_takes_one_card reason=faster hh ''
    logs further_cards_are_taken_while_they_pay 'reason=faster devices=2' hhh 0,1,2
    logs logical_devices_do_not_pay 'reason=faster devices=1' h 0,0
    logs ranks_leave_other_cards_to_each_other 'reason=faster devices=1' hh 0,1 SLURM_LOCALID=1 SLURM_STEP_TASKS_PER_NODE=2
    logs a_list_may_be_typed_loosely 'reason=forced devices=3' hh $' 1, 0 1,\r' HOIST_MODE=gpu
    logs a_bad_list_is_named '*HOIST_DEVICES=0;%n is not a list*using one card reason=faster' hh '0;%n'
    logs a_list_has_a_limit '*is not a list of up to 8 card numbers* reason=faster' h 0,0,0,0,0,0,0,0,0
    logs a_missing_card_is_named '*names card 2, but there is no such card*from 0 to 1*devices=1' hh 0,2
    logs an_exclusive_card_is_named '*names card 1, but it is in exclusive*devices=1' hx 0,1
    logs an_unlike_card_is_named '*names card 1, but it is of another model*devices=1' hg 0,1
    run_tests emulator "${on_emulator[@]}" HOIST_MODE=auto HOIST_TEST_CARD=f TEST_PRECISIONS=d "$program" nearly_full
    rm -r "$XDG_DATA_HOME/hoist"

    env "${on_emulator[@]}" HOIST_TEST_CARD=hhhh HOIST_DEVICES=0,1,2,3 "${hoist%/*}/../bin/hoist" doctor >"$scratch/output" 2>&1 &&
        grep -q 'dgeqrf  8192: 1, 1.0x .* 65536: 4,' "$scratch/output"
    verdict doctor_shows_that_only_large_calls_take_more_cards $? "$(<"$scratch/output")"
}

test_emulated_cards() {
    local hostile=$tree/bin/hostile-tests kept=HOIST_TEST_TUNING=small,idle_milliseconds=100000

    run_tests emulator "${on_emulator[@]}" "$kept" HOIST_DEVICES=0,0 "$hostile" two_devices
    TEST_WAY=devices=2 run_tests 'emulator, two cards' "${on_emulator[@]}" "$kept" HOIST_TEST_CARD=hh HOIST_DEVICES=0,1 \
        "$hostile" failed_allocation ${full:+failed_launch failed_copy a_crash}
    TEST_WAY=streamed run_tests 'emulator, streamed' "${on_emulator[@]}" HOIST_TEST_TUNING=$streamed,idle_milliseconds=100000 \
        "$hostile" no_wrong_result
    TEST_WAY=devices=3 briefly d run_tests 'emulator, cards that are not linked' "${on_emulator[@]}" \
        HOIST_TEST_CARD=hp HOIST_DEVICES=0,1,0 "$program" devices_take many_threads
    offloading "${on_emulator[@]}" HOIST_TEST_CARD=hb HOIST_DEVICES=0,1 HOIST_LOG=1 "$tree/bin/solving-client" 20 2>&1 |
        grep -q 'dsytrd.*reason=device-error'
    verdict "the emulator stops a kernel that reaches another card without peer access" $?
}

suite_devices() {
    local small=HOIST_TEST_TUNING=small room_for_sytrd

    if [[ ! -x $program ]]; then
        skip devices 'no LAPACK was found'
        return
    fi
    if has_emulator devices; then
        {
            that_way emulator devices=2 c '' "${on_emulator[@]}" HOIST_TEST_CARD=hh HOIST_DEVICES=0,1
            [[ ! $full ]] || that_way emulator devices=4 s '' "${on_emulator[@]}" HOIST_DEVICES=0,0,0,0
            that_way emulator streamed=yes c d "${on_emulator[@]}" HOIST_TEST_TUNING=$streamed
            test_emulated_cards
        } >"$scratch/beside" &
        that_way emulator devices=3 d d "${on_emulator[@]}" HOIST_DEVICES=0,0,0
        room_for_sytrd=800000 beyond_memory emulator "${on_emulator[@]}"
        test_choices
        wait
        cat "$scratch/beside"
    fi
    if has_gpu devices; then
        that_way 'gpu, small blocks' devices=2 sdcz z $small HOIST_DEVICES=0,0
        that_way 'gpu, small blocks' devices=3 sdcz d $small HOIST_DEVICES=0,0,0
        that_way 'gpu, small blocks' devices=4 sdcz s $small HOIST_DEVICES=0,0,0,0
        that_way 'gpu, small blocks' streamed=yes sdcz c HOIST_TEST_TUNING=$streamed
        that_way gpu devices=3 sdcz '' HOIST_DEVICES=0,0,0
        room_for_sytrd=8000000 beyond_memory gpu $small
        # As between cards: a launch for each device, and the board in pinned memory.
        TEST_WAY=devices=2 run_tests 'gpu, as on two cards' HOIST_TEST_TUNING=devices_in_a_launch=1,linked_devices=1 \
            HOIST_DEVICES=0,0 "$program" devices_reduce
    fi
}
