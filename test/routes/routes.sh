# shellcheck shell=bash
# The cost model, the profile and hoist tune.
: "${tree:?}" "${hoist:?}" "${scratch:?}" "${on_emulator:?}" # from test/run

profile=$XDG_DATA_HOME/hoist/profile
sixteen_cpus=$(machine 16 1)

# routes NAME EXPECTED LAPACK [SETTING=VALUE]... STEP...: a number as a step is a dgeqrf of that order. EXPECTED has the
# warnings and each call's reason. The memory limit turns an offload away before it reads the matrix, which is not there.
routes() {
    local step found settings=() steps=()
    for step in "${@:4}"; do
        case $step in
        [0-9]*) steps+=("pretend=$step") ;;
        [A-Z]*) settings+=("$step") ;;
        *) steps+=("$step") ;;
        esac
    done
    found=$(cd "$tree/mocks" && env LD_PRELOAD="$hoist" "${on_emulator[@]}" "$sixteen_cpus" HOIST_LOG=1 HOIST_MEMORY=1k "${settings[@]}" \
        ./loader open="./$3.so" "${steps[@]}" 2>&1 |
        sed -e 's/.* reason=\([a-z-]*\) .*/\1/' -e 's/^memory$/gpu/' -e "s|^hoist: $profile|PROFILE|" | paste -sd ' ')
    # shellcheck disable=SC2053 # EXPECTED is a pattern
    [[ $found == $2 ]]
    verdict "$1" $? "expected: $2"$'\n'"found:    $found"
}

# write_profile CARD LAPACK: at n = 1000, every routine takes 1 s on one thread, 0.25 s on 16 and 0.2 s on the GPU.
write_profile() {
    mkdir -p "${profile%/*}"
    printf '%s\n' 'hoist-profile 1' "card $1" "lapack $2" 'threads 16' \
        {s,d,c,z}\ {geqrf,ormqr,sytrd,sytrf,tpqrt,syevd}' 1000 1000000 250000 200000' end >"$profile"
}

test_defaults() {
    routes the_lapacks_threads_count gpu openblas1 2400
    routes more_threads_gain_less startup openblas16 2400
    routes offloads_begin_when_they_pay_for_the_start 'small startup * startup gpu* small' openblas16 \
        40 1500{,,,,,,,,,,,,,,,} 40
    routes openblas_gives_up_a_small_call 'startup' openblas16 200
    routes mkl_is_taken_to_be_faster 'small' mkl-on-64 200
    routes an_h100_beats_mkl_on_64_cores 'gpu gpu' mkl-on-64 30000 4000
    routes a_gaming_card_does_not_in_double_precision 'small small' mkl-on-64 HOIST_TEST_CARD=g 30000 4000
    routes a_gaming_card_beats_one_thread gpu openblas1 HOIST_TEST_CARD=g 8000
    routes without_a_gpu_the_reason_says_so no-gpu openblas16 HOIST_TEST_MODULE=./absent.so 8000
    routes many_threads_keep_small_calls_on_their_cores 'startup * threads startup' openblas1 \
        300 thread=300{,,,,,,,,,,,,,,} 2000
}

# A number as a step is here a dgemm of that order, which thin makes 32 deep.
test_products() {
    routes a_large_product_is_offloaded 'small small startup gpu' blas32 4 100 2000 8000
    routes a_call_of_cblas_saves_only_once 'startup startup gpu' c-blas32 3500 3500 8000
    routes thin_updates_stay_on_the_cpu 'small small small small' thin 500 2000 8000 30000
}

# At this order, MKL's 64 threads beat the transfers of one.
test_few_cpus() {
    local call=(mkl-on-64 30000 3000) limited groups

    routes a_call_gains_with_enough_cpus_to_copy 'gpu gpu' "${call[@]}"
    routes one_cpu_copies_too_slowly 'gpu small' "${call[@]}" "$(machine 1 1)"

    limited=$(machine 16 1) groups=${limited#*=}/sys/fs/cgroup
    mkdir -p "$groups"/{job/step,cpu}
    echo 0::/job/step >"${limited#*=}/proc/self/cgroup"
    echo max 100000 >"$groups/job/step/cpu.max"
    routes a_cgroup_without_a_quota_changes_nothing startup openblas16 "$limited" 2600
    echo 100000 100000 >"$groups/job/cpu.max"
    routes a_quota_above_the_process_limits_its_lapack gpu openblas16 "$limited" 2600
    printf '%s\n' 5:cpuset:/other 4:cpu,cpuacct:/docker/1 0::/ >"${limited#*=}/proc/self/cgroup"
    echo 50000 >"$groups/cpu/cpu.cfs_quota_us"
    echo 100000 >"$groups/cpu/cpu.cfs_period_us"
    routes a_containers_quota_in_version_1_does_too gpu openblas16 "$limited" 2600
}

# With this profile, a call saves 0.05 s on 16 threads, and 0.8 s on one.
test_profile() {
    local tuned=(openblas1 1000 20)

    write_profile 'Emulated H100' openblas
    routes a_profile_decides 'gpu small' "${tuned[@]}"
    routes a_profile_has_both_numbers_of_threads "$(printf 'startup %.0s' {1..4})gpu*" openblas16 1000{,,,,,,,,,,,,}
    routes a_lapacks_calls_to_itself_save_nothing_more "$(printf 'startup %.0s' {1..8})gpu*" nesting 1000{,,,,,,,,,,}
    routes a_profile_for_another_lapack 'PROFILE is for openblas, not mkl; using the defaults startup startup' \
        mkl-on-64 2000 2000
    routes flexiblas_is_not_taken_for_openblas 'PROFILE is for openblas, not flexiblas; using the defaults startup' flexiblas 1000
    routes a_profile_for_another_card \
        'PROFILE is for Emulated H100, not Emulated gaming card; using the defaults gpu gpu' \
        openblas1 HOIST_TEST_CARD=g 1000 1000
    routes a_relative_data_directory_is_ignored startup openblas1 XDG_DATA_HOME=data HOME=/absent 1000

    sed -i -e 's/.*/\U&/' -e 's/ / \t /g' -e 's/$/  # a remark\r\n\r/' -e '1s/^/\xef\xbb\xbf/' "$profile"
    routes a_profile_may_be_typed_loosely 'gpu small' "${tuned[@]}"

    local damage
    for damage in '29d|29: it is cut short' '1s/1/2/|1: it is in the format of a later hoist' \
        '1d|1: it does not begin with' '6s/250000/0.25/|6: a routine needs' '6s/$/ 7/|6: the line has too many' \
        '6d|28: a routine has no times' '6p|7: a routine has up to 24' '2d|28: card, lapack or threads is missing' \
        '7s/^s/q/|7: it is not a setting'; do
        write_profile 'Emulated H100' openblas
        sed -i "${damage%%|*}" "$profile"
        routes "a damaged profile gets one warning: ${damage%%|*}" "PROFILE:${damage#*|}* run again startup startup" \
            openblas1 1000 1000
    done
    write_profile 'Emulated H100' openblas
    sed -i '/sytrf/d' "$profile"
    routes a_profile_may_lack_another_routine 'gpu small' "${tuned[@]}"
    sed -i '/geqrf/d' "$profile"
    routes a_routine_that_a_profile_lacks_has_the_defaults 'startup small' "${tuned[@]}"
    head -c 70000 /dev/zero >"$profile"
    routes a_profile_has_a_limit 'PROFILE: a profile has at most 64 KiB; using the defaults startup' openblas1 1000

    sed 's/^card .*/card Emulated H100/' "$tree/release/profile" >"$profile"
    routes a_profile_of_the_last_release_is_used 'PROFILE is for openblas, not mkl; using the defaults startup' mkl-on-64 2000
    sed 's/^card .*/card Emulated H100/' "$tree/default.profile" >"$profile"
    routes the_built_in_profile_is_well_formed gpu openblas16 8000
    rm -r "${profile%/*}"
}

# refuses NAME MESSAGE [SETTING=VALUE]... COMMAND...: and leaves the profile as it was.
refuses() {
    local found
    cp "$profile" "$scratch/before"
    ! found=$(env "${@:3}" 2>&1) && [[ $found == *"$2"* ]] && cmp -s "$profile" "$scratch/before"
    verdict "$1" $? "$found"
}

test_tune() {
    local tune=("$tree/bin/hoist" tune --lapack "$tree/reference/liblapack.so.3" --largest 16)
    local with=(LD_LIBRARY_PATH="$tree/reference${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "${on_emulator[@]}")

    if [[ ! -e $tree/reference/liblapack.so.3 ]] || readelf -d "$hoist" | grep -q 'san\.so'; then
        skip tune 'no reference LAPACK was found, or a sanitizer is built in'
        return
    fi
    env "${with[@]}" "${tune[@]}" >"$scratch/output" 2>&1 && grep -q '^\[\([0-9]*\)/\1\]' "$scratch/output" &&
        [[ $(ls "${profile%/*}") == profile ]]
    verdict tune_shows_its_progress_and_saves_one_file $? "$(<"$scratch/output")"
    routes the_tuned_profile_is_read 'PROFILE is for other, not mkl; using the defaults startup' mkl-on-64 2000

    refuses tune_needs_a_gpu 'reason=no-gpu' "${with[@]}" HOIST_TEST_MODULE=./absent.so "${tune[@]}"
    refuses tune_needs_its_lapack 'cannot open %s.so' "${tune[@]}" --lapack %s.so
    refuses tune_needs_a_place 'cannot save a profile in /dev/null' "${with[@]}" XDG_DATA_HOME=/dev/null "${tune[@]}"
    refuses tune_is_not_for_a_preload 'preloaded' LD_PRELOAD="$hoist" "${tune[@]}"
    refuses tune_names_a_bad_option '--largest 4096' "${tune[@]}" --largest 4096
    rm -r "${profile%/*}"
}

suite_routes() {
    has_emulator routes || return 0
    test_defaults
    test_products
    test_few_cpus
    test_profile
    test_tune
}
