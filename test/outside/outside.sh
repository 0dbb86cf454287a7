# shellcheck shell=bash
# NumPy's and SciPy's own tests of linalg, with every call offloaded. None may fail that passes without hoist.
: "${hoist:?}" "${scratch:?}" "${on_emulator:?}" "${full?}" # from test/run

# failures PYTHON MODULES [SETTING=VALUE]...: their names, sorted. A run that does not come to its end counts as one.
failures() {
    # shellcheck disable=SC2086 # several modules
    (cd "$(mktemp -d -p "$scratch")" && env OPENBLAS_NUM_THREADS=1 "${@:3}" "$1" -m pytest -q -r fE -p no:cacheprovider -m 'not slow' \
        --pyargs $2 >"$scratch/output" 2>&1)
    (($? <= 1)) && grep -q ' passed' "$scratch/output" || echo "the run with ${*:3}"
    sed -n -E 's/^(FAILED|ERROR) [^:]*::([^ ]*).*/\2/p' "$scratch/output" | sort
}

# their_tests NAME PYTHON MODULES [SETTING=VALUE]...
their_tests() {
    local log=$scratch/log summary new=
    rm -f "$log"
    failures "$2" "$3" LD_PRELOAD="$hoist" HOIST_MODE=gpu HOIST_LOG="$log" "${@:4}" >"$scratch/with"
    summary="$(tail -n 1 "$scratch/output"), $(grep -c route=gpu "$log") calls offloaded"
    [[ ! -s $scratch/with ]] || new=$(failures "$2" "$3" | comm -23 "$scratch/with" -)
    new+=$(grep route=cpu "$log" | grep -m 3 -v -E 'reason=(query|invalid|empty|not-finite)')
    [[ -z $new ]] && grep -q route=gpu "$log"
    verdict "$1: $3 in $2 ($summary)" $? "$new"
}

# Without --full, the emulator has NumPy's tests in the first Python, and SciPy's in the last.
suite_outside() {
    local python pythons scipy='scipy.linalg.tests.test_decomp_ldl scipy.linalg.tests.test_basic'

    scipy+=$(printf ' scipy.linalg.tests.test_decomp::Test%s' Eig Schur Hessenberg)
    mapfile -t pythons < <(pythons_with 'scipy, pytest, hypothesis')
    [[ -z $full ]] || scipy=scipy.linalg
    for python in "${pythons[@]}"; do
        local modules=()
        [[ -z $full && $python != "${pythons[0]}" ]] || modules+=(numpy.linalg)
        [[ -z $full && $python != "${pythons[-1]}" ]] || modules+=("$scipy")
        ! has_emulator "$python" || their_tests emulator "$python" "${modules[*]}" "${on_emulator[@]}"
        ! has_gpu "$python" || their_tests gpu "$python" "numpy.linalg $scipy"
    done
}
