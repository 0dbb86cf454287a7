# shellcheck shell=bash
# shellcheck disable=SC2016 # the inner shells expand their own variables
# hoist run and hoist doctor.
: "${tree:?}" "${hoist:?}" "${scratch:?}" "${on_emulator:?}" # from test/run

command=${hoist%/*}/../bin/hoist

test_run() {
    local place=$scratch/'a %s place'

    gives the_command_has_a_version 0 'hoist [0-9]*.*' "$command" --version
    gives the_help_names_each_command 0 'Usage:*run*report*doctor*tune*' "$command" --help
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

# Only an installed tree has it.
test_module_file() {
    local prefix

    prefix=$(realpath "${hoist%/*}/..")
    [[ -d $prefix/share/modulefiles ]] && has_program modulecmd || return 0
    gives the_module_file_finds_the_command_and_the_library 0 "$prefix/bin/hoist"$'\n'"*-L$prefix/lib*" MODULEPATH="$prefix/share/modulefiles" \
        bash -c 'eval "$(modulecmd bash load hoist)" && command -v hoist && pkg-config --libs hoist'
}

# Each is also run, with hoist's probe.
test_interpreters() {
    local doctor=("${on_emulator[@]}" HOIST_TEST_CARD=x "$command" doctor) python fake=$scratch/python3.12

    for python in $(pythons_with scipy); do
        gives "doctor_finds_the_lapacks_of $python" 1 '*is now run*NumPy *hoist reaches /*: *, threads*SciPy *hoist reaches /*' "${doctor[@]}" "$python"
    done
    [[ ! -x ${MKLROOT-}/bin/python ]] ||
        gives doctor_finds_mkl_in_its_python 1 "*NumPy *hoist reaches $MKLROOT/*: mkl, threads*" "${doctor[@]}" "$MKLROOT/bin/python"
    ! has_program Rscript || gives doctor_probes_r 1 '*is now run*R  *hoist reaches /*' "${doctor[@]}" Rscript
    ! has_program octave || gives doctor_probes_octave 1 '*is now run*Octave *hoist reaches /*' "${doctor[@]}" octave
    ! has_program julia || gives doctor_probes_julia 1 '*is now run*Julia *hoist reaches /*64_*: openblas*' "${doctor[@]}" julia
    printf '#!/bin/bash\necho out of order >&2; exit 1\n' | install /dev/stdin "$fake"
    gives doctor_quotes_an_interpreter_that_fails 1 '*NumPy *has failed: out of order*CPU: the interpreter has failed*' "${doctor[@]}" "$fake"
    printf '#!/bin/bash\n' | install /dev/stdin "$fake"
    gives doctor_knows_an_interpreter_that_it_does_not_reach 1 '*NumPy *not reached: it loaded no shared*CPU: hoist does not reach*' \
        "${doctor[@]}" "$fake"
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
    ! has_program mopac || gives doctor_lists_the_routines_that_hoist_does_not_take 1 '*not taken  dpptrf, dtpttr, dtrttp. *' "${doctor[@]}" mopac
    gives doctor_knows_a_program_without_lapack 1 '*it is not linked to a LAPACK*' "${doctor[@]}" printenv
    gives doctor_cannot_see_into_a_script 1 '*may load or start one later*no card*' "${doctor[@]}" "$tree/water"
    install -m 4755 "$tree/bin/demo" "$copy"
    gives doctor_knows_a_setuid_program 1 '*CPU: it is setuid*' "${doctor[@]}" "$copy"
    head -c 100 "$tree/bin/demo" | install /dev/stdin "$copy"
    gives doctor_survives_a_cut_program 1 '*CPU: it is fully static, or*' "${doctor[@]}" "$copy"
    ln -s "$tree/mocks/linked-lp64" "$scratch/link"
    gives doctor_finds_the_libraries_beside_a_links_target 1 '*program *link: it calls routines*' "${doctor[@]}" "$scratch/link"
    install "$tree/mocks/linked-lp64" "$copy"
    gives doctor_knows_of_missing_libraries 1 '*liblp64.so*CPU: the loader cannot find*' "${doctor[@]}" "$copy"
}

suite_command() {
    if readelf -d "$hoist" | grep -q 'san\.so'; then
        skip command 'a sanitizer is built in'
        return
    fi
    test_run
    test_module_file
    test_doctor
    ! has_emulator interpreters || test_interpreters
}
