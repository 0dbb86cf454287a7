# shellcheck shell=bash
# shellcheck disable=SC2016 # the inner shells expand their own variables
# hoist run, hoist doctor, and the report on a machine without a GPU.
: "${tree:?}" "${hoist:?}" "${scratch:?}" "${on_emulator:?}" # from test/run

command=${hoist%/*}/../bin/hoist

# gives NAME STATUS PATTERN [SETTING=VALUE]... COMMAND...: stdout and stderr together.
gives() {
    local found status
    found=$(cd "$tree/mocks" && env "${@:4}" 2>&1)
    status=$?
    # shellcheck disable=SC2053 # a pattern
    [[ $status == "$2" && $found == $3 ]]
    verdict "$1" $? "status $status: $found"
}

test_run() {
    local place=$scratch/'a %s place'

    gives the_command_has_a_version 0 'hoist [0-9]*.*' "$command" --version
    gives the_help_names_each_command 0 'Usage:*run*doctor*tune*' "$command" --help
    gives a_wrong_command_is_named 2 'hoist: %s is not a command*' "$command" %s
    gives run_needs_a_program 2 'Usage: hoist run*' "$command" run --report
    gives run_passes_arguments_on 0 '<a  b><><--help><$x;%n>' "$command" run printf '<%s>' 'a  b' '' --help '$x;%n'
    gives run_passes_the_status_on 42 '' "$command" run -- sh -c 'exit 42'
    gives a_signal_reaches_the_program 0 caught timeout --preserve-status --foreground -s USR1 1 \
        "$command" run sh -c 'trap "echo caught; exit" USR1; while :; do sleep 0.1; done'
    gives a_fatal_signal_shows_in_the_status 143 '' "$command" run sh -c 'kill $$'
    gives run_names_a_missing_program 127 'hoist: cannot run ./absent: No such*' "$command" run ./absent
    gives run_names_a_file_that_is_no_program 126 'hoist: cannot run /: Permission denied' "$command" run /
    gives run_keeps_an_existing_preload 0 '/*/libhoist.so.0:./libother.so' LD_PRELOAD=./libother.so "$command" run printenv LD_PRELOAD
    gives run_stands_in_front_of_a_preloaded_lapack 0 'hoist: dgeqrf*forwarded:2' LD_PRELOAD=./libother.so HOIST_LOG=1 \
        "$command" run ./linked-lp64 open= call
    mkdir -p "$place"/{bin,lib}
    cp "$command" "$place/bin" && cp "$hoist" "$place/lib/libhoist.so.0"
    gives run_works_from_a_path_with_spaces 0 'hoist: dgeqrf*forwarded:1' HOIST_LOG=1 "$place/bin/hoist" run ./linked-lp64 open= call
}

test_report() {
    local report=("$(machine 16 0)" HOIST_TEST_MODULE=./absent.so "$command" run --report ./loader)

    gives without_a_gpu_the_report_tells_what_one_would_take 0 \
        "*one would take 2 of the calls, which took *.* ms of the run's *.* ms, in a predicted [0-9][0-9].* ms after*" \
        "${report[@]}" open=./openblas16.so pretend={8,1000,8000}
    gives a_lapacks_calls_to_itself_are_not_counted_again 0 '*no-gpu=2*would take 1 of the calls*' \
        "${report[@]}" open=./nesting.so pretend=8000
}

test_doctor() {
    local doctor=("${on_emulator[@]}" "$command" doctor) copy=$scratch/program

    gives doctor_names_a_missing_program 2 'hoist: absent is neither*' "$command" doctor absent
    gives doctor_names_a_missing_module 1 '*module *cannot be loaded: *absent.so*Calls would stay on the CPU*' \
        HOIST_TEST_MODULE=./absent.so "$command" doctor
    mkdir -p "$scratch"/lone/{bin,lib}
    cp "$command" "$scratch/lone/bin" && cp "$hoist" "$scratch/lone/lib/libhoist.so.0" && : >"$scratch/lone/lib/hoist-worker"
    gives doctor_says_why_no_worker_starts 1 '*worker *none: */hoist-worker cannot be started: Permission denied*stay on the CPU*' \
        HOIST_TEST_MODULE=./absent.so "$scratch/lone/bin/hoist" doctor
    gives a_worker_that_a_user_starts_says_what_it_is 1 'hoist-worker is started by *' "${hoist%/*}/hoist-worker"
    if ! nvidia-smi -L &>/dev/null && ! ldconfig -p | grep -q libcuda.so.1; then
        gives doctor_names_a_missing_driver 1 '*geqrf *[0-9]*CPU: this machine has no NVIDIA driver.' "$command" doctor
    fi
    gives the_worker_and_the_module_are_found_beside_the_library 1 \
        "*worker     $(realpath "${hoist%/*}")/hoist-worker, *module     $(realpath "${hoist%/*}")/libhoist-gpu.so*" CUDA_VISIBLE_DEVICES= "$command" doctor
    if has_gpu doctor; then
        gives 'gpu: doctor finds all well' 0 "*driver *for CUDA*this process's*self-test  passed*" "$command" doctor
        gives 'gpu: doctor names hidden cards' 1 '*CUDA_VISIBLE_DEVICES=*no card*' CUDA_VISIBLE_DEVICES= "$command" doctor
    fi
    has_emulator doctor && [[ -x $tree/bin/demo ]] || return 0
    gives doctor_shows_each_step_and_tests_itself 0 \
        "*program *calls routines that hoist takes*0: *exclusive*1: *this process's*LAPACK*syevd *self-test  passed*" \
        HOIST_TEST_CARD=xh "${doctor[@]}" "$tree/bin/demo"
    gives doctor_shows_a_failed_self_test 1 '*self-test *reason=memory*' HOIST_MEMORY=1k "${doctor[@]}"
    doctor=(HOIST_TEST_CARD=x "${doctor[@]}")
    gives doctor_names_the_cpu_mode 1 '*CPU: HOIST_MODE is cpu.' HOIST_MODE=CPU "${doctor[@]}"
    gives doctor_names_a_programs_lapack 1 'library *libtelling.so: mkl'$'\n''profile*is no card that hoist can use.' \
        "${doctor[@]}" ./linked-telling
    ! env "${doctor[@]}" "$tree/mocks/linked-telling" | grep 'constructor has run'
    verdict doctor_only_reads_a_programs_libraries $?
    gives doctor_knows_a_program_without_lapack 1 '*it is not linked to a LAPACK*' "${doctor[@]}" printenv
    gives doctor_cannot_see_into_a_script 1 '*may load or start one later*no card*' "${doctor[@]}" "$tree/water"
    install -m 4755 "$tree/bin/demo" "$copy"
    gives doctor_knows_a_setuid_program 1 '*CPU: it is setuid*' "${doctor[@]}" "$copy"
    head -c 100 "$tree/bin/demo" | install /dev/stdin "$copy"
    gives doctor_survives_a_cut_program 1 '*CPU: it is fully static, or*' "${doctor[@]}" "$copy"
    install "$tree/mocks/linked-lp64" "$copy"
    gives doctor_knows_of_missing_libraries 1 '*liblp64.so*CPU: the loader cannot find*' "${doctor[@]}" "$copy"
}

suite_command() {
    if readelf -d "$hoist" | grep -q 'san\.so'; then
        skip command 'a sanitizer is built in'
        return
    fi
    test_run
    test_report
    test_doctor
}
