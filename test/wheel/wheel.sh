# shellcheck shell=bash
# shellcheck disable=SC2016 # the inner shells expand their own variables
# The wheel, in a virtual environment of its own. TEST_WHEEL is what pip installs: a wheel, a checkout or a git URL.
: "${tree:?}" "${scratch:?}" "${on_emulator:?}" # from test/run

environment="$scratch/an environment"
command=$environment/bin/hoist

# offloads NAME ORDER [SETTING=VALUE]...: NumPy's everyday calls, with no toolkit on the library path.
offloads() {
    gives "$1" 0 '*dgesv *route=gpu*dgesdd *route=gpu*dsyevd *route=gpu*' HOIST_LOG=1 HOIST_BLAS=0 \
        LD_LIBRARY_PATH="$(tr : '\n' <<<"${LD_LIBRARY_PATH-}" | grep -v /cuda | paste -s -d :)" "${@:3}" \
        "$command" run "$environment/bin/python" "$tree/wheel_client.py" "$2"
}

suite_wheel() {
    local module

    if [[ ! ${TEST_WHEEL-} ]]; then
        skip wheel 'TEST_WHEEL names none'
        return
    fi
    python3 -m venv "$environment" && "$environment/bin/pip" install --quiet --disable-pip-version-check "$TEST_WHEEL" numpy
    verdict pip_installs_it $?
    module=$(compgen -G "$environment/lib/*/site-packages/hoist/lib/libhoist-gpu.so")

    gives the_wheel_has_the_command 0 'hoist [0-9]*' "$command" --version
    gives its_module_finds_the_wheel_of_cublas 0 "*libcublas.so.13 => $environment/*" LD_LIBRARY_PATH= ldd "$module"
    gives python_leaves_no_variable_behind 0 '!(*LC_CTYPE*)' -i "$command" run /usr/bin/env
    gives nor_an_ignored_signal 0 "$(grep SigIgn /proc/self/status)" "$command" run grep SigIgn /proc/self/status
    ! has_emulator wheel || offloads "emulator: the wheel offloads NumPy's calls" 30 "${on_emulator[@]}" HOIST_MODE=gpu
    ! has_gpu wheel || offloads "gpu, default settings: the wheel offloads NumPy's calls" 4000
}
