# shellcheck shell=bash
# Other people's programs and libraries, unmodified, with every call offloaded. Each checks its own answers.
: "${tree:?}" "${hoist:?}" "${scratch:?}" "${on_emulator:?}" # from test/run

program=$scratch/program

# built NAME COMPILER ARGUMENT...: skips what cannot be linked here.
built() {
    "$2" -o "$program" "${@:3}" 2>"$scratch/errors" ||
        ! skip "$1" "it cannot be built here: $(grep -m 1 -e error -e cannot -e 'not found' "$scratch/errors")"
}

# also_forwarded NAME ROUTINES [SETTING=VALUE]... COMMAND...
also_forwarded() {
    on_each "$@"
    env LD_PRELOAD="$hoist" HOIST_MODE=cpu "${@:3}"
    verdict "cpu: $1" $?
}

# everyday NAME ROUTINES COMMAND...: it takes an order. On the GPU, that is large, and the settings are the defaults.
everyday() {
    ! has_emulator "$1" || client "emulator: everyday calls in $1" "$2" "${on_emulator[@]}" HOIST_MODE=gpu "${@:3}" 40
    ! has_gpu "$1" || client "gpu, default settings: everyday calls in $1" "$2" "${@:3}" 4000
}

test_everyday_calls() {
    local python

    has_program julia && everyday Julia 'dsyrk dgetrf dpotrf dsyevr dgesdd zgeevx' julia --threads 2 "$tree/everyday.jl"
    has_program Rscript && everyday R 'dgemm dgesv dgecon dpotrf dpotri' Rscript "$tree/everyday.R"
    has_program octave-cli && everyday Octave 'dgemm dgetrf dgecon dgetri dpotrf' octave-cli --norc --no-history "$tree/everyday.m"
    for python in $(pythons_with scipy); do
        everyday "NumPy in $python" 'dgemm dgesv dpotrf' "$python" "$tree/everyday.py" numpy
        everyday "SciPy in $python" 'dgemm dgetrf dgetrs dgecon dgetri dpotrf' "$python" "$tree/everyday.py" scipy
    done
    for python in $(pythons_with torch); do
        everyday PyTorch 'dgemm zgemm dgetrf dgetrs dpotrf' "$python" "$tree/everyday.py" torch
    done
}

test_singular_values() {
    local python library

    has_program Rscript && everyday "R's svd and prcomp" dgesdd Rscript "$tree/singular.R"
    for library in numpy:'dgesdd dgelsd' sklearn:'dgesdd dgelsd' statsmodels:dgesdd; do
        for python in $(pythons_with "${library%:*}"); do
            everyday "${library%:*}'s decompositions in $python" "${library#*:}" "$python" "$tree/singular.py" "${library%:*}"
        done
    done
}

test_nonsymmetric() {
    local python

    has_program Rscript && everyday "R's eigen" dgeev Rscript "$tree/nonsymmetric.R"
    has_program octave-cli && everyday "Octave's eig" dgeevx octave-cli --norc --no-history "$tree/nonsymmetric.m"
    for python in $(pythons_with scipy); do
        everyday "NumPy's eig in $python" dgeev "$python" "$tree/nonsymmetric.py" eig
        everyday "SciPy's schur in $python" 'dgees dtrsen' "$python" "$tree/nonsymmetric.py" schur
        everyday "SciPy's sqrtm in $python" dgees "$python" "$tree/nonsymmetric.py" sqrtm
    done
}

# On the GPU, the cases are large enough for several panels.
test_linpack() {
    local script=(Rscript "$tree/linpack.R") results=$scratch/linpack.rds

    has_program Rscript || return 0
    everyday "R's lm and qr" 'dqrls dqrdc2' Rscript "$tree/regression.R"
    if has_emulator "R's LINPACK"; then
        "${script[@]}" save "$results"
        client "emulator: R's LINPACK" 'dqrls dqrdc2' "${on_emulator[@]}" HOIST_MODE=gpu HOIST_VERIFY=1 "${script[@]}" compare "$results"
        ! grep -E ' dqr(ls|dc2) ' "$scratch/log" | grep -v verify=passed
        verdict "emulator: each call of R's LINPACK is offloaded and verified" $?
    fi
    if has_gpu "R's LINPACK"; then
        "${script[@]}" save "$results" 20
        client "gpu: R's LINPACK" 'dqrls dqrdc2' HOIST_MODE=gpu "${script[@]}" compare "$results" 20
    fi
    built "another library's dqrls" cc -shared -fPIC -DLIBRARY "$tree/other_dqrls.c" && mv "$program" "$scratch/libother.so" &&
        built "another library's dqrls" cc "$tree/other_dqrls.c" "$scratch/libother.so" || return 0
    env LD_PRELOAD="$hoist" "${on_emulator[@]}" HOIST_MODE=gpu HOIST_LOG=1 "$program" 2>&1 | paste -s | grep -q 'dqrls route=cpu.*all arrived'
    verdict "another library's dqrls gets its call as it is" $?
}

# MKL's single library takes its width from the environment.
test_mkl() {
    local mkl=(-L"$MKLROOT/lib" "-Wl,-rpath,$MKLROOT/lib" -l:"$(basename "$(compgen -G "$MKLROOT/lib/libmkl_rt.so*" | head -n 1)")")

    built MKL gfortran "$tree/legacy.f" "${mkl[@]}" && also_forwarded MKL dsyev "$program"
    built 'ILP64 MKL' gfortran -fdefault-integer-8 "$tree/legacy.f" "${mkl[@]}" &&
        also_forwarded 'ILP64 MKL' dsyev MKL_INTERFACE_LAYER=ILP64 "$program"
    built "MKL's gemmt" cc "$tree/lower_product.c" -Wl,--no-as-needed "${mkl[@]}" -lm && also_forwarded "MKL's gemmt" dgemmt "$program"
    built "MKL's gemm_batch" cc "$tree/stacked_products.c" -Wl,--no-as-needed "${mkl[@]}" && also_forwarded "MKL's gemm_batch" zgemm "$program"
    [[ ! -x $MKLROOT/bin/python ]] || everyday 'NumPy on MKL' 'dgemm dgesv dpotrf' "$MKLROOT/bin/python" "$tree/everyday.py" numpy
}

suite_programs() {
    local python order library

    has_program Rscript && also_forwarded R 'dsyevr dormqr' Rscript "$tree/eigen.R"
    has_program octave-cli && also_forwarded Octave 'dsyev dsygv zgeqrf zungqr' octave-cli --norc --no-history "$tree/eig_and_qr.m"
    built Armadillo c++ "$tree/armadillo.cpp" -larmadillo && also_forwarded Armadillo 'dsyevd dgeqrf dorgqr dgels' "$program"
    built LAPACKE cc "$tree/row_major.c" -llapacke -lm && also_forwarded 'LAPACKE, row-major' 'dsyevd dsysv' "$program"
    built 'ILP64 LAPACKE' cc -DLAPACK_ILP64 "$tree/row_major.c" -llapacke64 -lm &&
        also_forwarded 'ILP64 LAPACKE' 'dsyevd dsysv' "$program"
    built 'ILP64 Fortran' gfortran -fdefault-integer-8 "$tree/legacy.f" -llapack64 -lblas64 &&
        also_forwarded 'ILP64 Fortran' 'dsyev dgeqrf' "$program"
    built gemmt cc "$tree/lower_product.c" -Wl,--no-as-needed -lblas -lm &&
        also_forwarded 'gemmt beside a BLAS that has none' 'dgemmt dgemmtr' LD_LIBRARY_PATH="$tree/reference" "$program"
    built gemm_batch cc "$tree/stacked_products.c" -Wl,--no-as-needed -lblas &&
        also_forwarded 'gemm_batch beside a BLAS that has none' zgemm LD_LIBRARY_PATH="$tree/reference" "$program"
    test_everyday_calls
    test_singular_values
    test_linpack
    test_nonsymmetric
    if [[ -d ${MKLROOT-} ]]; then
        test_mkl
    else
        skip MKL 'MKLROOT does not name its directory'
    fi
    for python in $(pythons_with scipy); do
        also_forwarded "SciPy in $python" 'dgeqrf dsytrf dsyevd' "$python" "$tree/scipy_client.py" 70
    done
    [[ ! -x $tree/bin/solving-client ]] || ! has_program valgrind || ! has_emulator Valgrind ||
        client 'emulator: a program under Valgrind' dgeqrf "${on_emulator[@]}" HOIST_MODE=gpu LD_LIBRARY_PATH="$tree/reference" \
            valgrind --quiet --error-exitcode=1 "$tree/bin/solving-client" 20
    if has_gpu PyTorch; then
        for python in $(pythons_with torch); do
            for order in early late; do
                client "gpu: PyTorch starts CUDA $order" 'dsyevd dgeqrf dorgqr' HOIST_MODE=gpu "$python" "$tree/torch_client.py" "$order"
            done
        done
        for library in torch jax; do
            for python in $(pythons_with "$library"); do
                client "gpu: $library has only its own cuBLAS" dsyevd HOIST_MODE=gpu XLA_PYTHON_CLIENT_PREALLOCATE=false \
                    LD_LIBRARY_PATH="$(tr : '\n' <<<"${LD_LIBRARY_PATH-}" | grep -v /cuda | paste -s -d :)" "$python" "$tree/late_client.py" "$library"
            done
        done
    fi
}
