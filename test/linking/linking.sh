# shellcheck shell=bash
# A Fortran 77 program, linked to hoist in each documented way.
: "${tree:?}" "${hoist:?}" "${scratch:?}" "${on_emulator:?}" # from test/run

export PKG_CONFIG_PATH=${hoist%/*}/pkgconfig
program=$scratch/legacy

# is_offloaded NAME [SETTING=VALUE]...: the program that has just been built, with no preload.
is_offloaded() {
    on_each "$1" "dsyev dgeqrf ${also-}" LD_PRELOAD= "${@:2}" "$program"
    rm -f "$program"
}

# link_with FLAG...
link_with() {
    gfortran -std=legacy -Wall -Werror -Wl,--as-needed -o "$program" "$tree/legacy.f" "$@"
}

cmake_with() {
    cmake -S "$tree" -B "$scratch/cmake" -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$scratch" -DLAPACK_LIBRARIES="$1" >/dev/null &&
        cmake --build "$scratch/cmake" >/dev/null
}

# doctor_says NAME TEXT
doctor_says() {
    local found
    found=$("$command" doctor "$program" | grep ^program)
    [[ $found == *"$2"* ]]
    verdict "doctor knows $1" $? "$found"
}

test_static() {
    local command=${hoist%/*}/../bin/hoist

    link_with "${archives[@]}" && doctor_says 'a static LAPACK' 'its LAPACK is linked statically'
    strip "$program" && doctor_says 'a static LAPACK without symbols' 'seems to have a static LAPACK'
    link_with "${wrapper[@]}" "${archives[@]}" && doctor_says 'the wrapper' 'needs no preload'
    on_each 'the wrapper beside a preload and another LAPACK' 'dsyev dgeqrf' LD_PRELOAD="$hoist $tree/mocks/libilp64.so" "$program"
    LD_PRELOAD="$hoist $tree/mocks/libilp64.so" HOIST_MODE=cpu "$program"
    verdict 'the wrapper forwards to its own LAPACK' $?
    also=dgemm is_offloaded 'the wrapper for a static LAPACK'
    link_with -L"${hoist%/*}" "-Wl,@${hoist%/*}/hoist-wrap.flags" -lhoist-wrap "${archives[@]}"
    if ! ldconfig -p | grep -q libhoist; then
        LD_LIBRARY_PATH='' "$program" 2>"$scratch/output" && grep -q 'all calls stay on the CPU' "$scratch/output"
        verdict 'the wrapper works without the library, and says so' $? "$(<"$scratch/output")"
    fi
    if has_program cmake; then
        cmake_with "${wrapper[*]} ${archives[*]}"
        is_offloaded 'CMake with the wrapper'
    fi
}

# Its wrapper has fewer routines than the shim.
test_last_release() {
    local flags

    cc -c -O2 -fPIC -fno-optimize-sibling-calls -o "$scratch/wrap.o" "$tree/release/wrap.c"
    mapfile -t flags < <(nm "$scratch/wrap.o" | sed -n 's/.* T __wrap_/-Wl,--wrap=/p')
    link_with "$scratch/wrap.o" "${flags[@]}" -Wl,-rpath,"${hoist%/*}" "${archives[@]}" && HOIST_MODE=cpu "$program"
    verdict "a program with the last release's wrapper forwards to its own LAPACK" $?
    is_offloaded "a program with the last release's wrapper"
}

# A stand-in has the one routine.
test_static_scalapack() {
    echo 'void pdpotrf_(int *called) { *called = 1; }' | cc -x c -c -o "$scratch/pdpotrf.o" -
    ar rcs "$scratch/libscalapack.a" "$scratch/pdpotrf.o"
    echo 'void pdpotrf_(int *); int main(void) { int called = 0; pdpotrf_(&called); return !called; }' |
        cc -x c -o "$program" - -x none -Wl,--no-as-needed,-rpath,"${hoist%/*}" "$hoist" "$scratch/libscalapack.a" && "$program"
    verdict 'a static ScaLAPACK after hoist is still linked in' $?
}

suite_linking() {
    local shared wrapper archives=('-Wl,-Bstatic' -llapack -lblas '-Wl,-Bdynamic')

    has_program gfortran && has_program pkg-config || return 0
    read -r -a shared < <(pkg-config --libs hoist)
    read -r -a wrapper < <(pkg-config --libs hoist-static)

    test_static_scalapack
    link_with "${shared[@]}"
    is_offloaded "pkg-config's line under --as-needed"
    link_with "${shared[@]}" -llapack -lblas && "$program"
    verdict "pkg-config's line in front of the old one forwards to LAPACK" $?
    link_with -L"${hoist%/*}" -Wl,-rpath,"${hoist%/*}" -lhoist -llapack -lblas && HOIST_MODE=cpu "$program"
    verdict 'plain -lhoist -llapack forwards to LAPACK' $?
    also=dgemm is_offloaded 'plain -lhoist -llapack'
    if has_program cmake; then
        cmake_with "${shared[*]}"
        is_offloaded "CMake with pkg-config's line"
    fi
    if [[ $(gfortran -print-file-name=liblapack.a) == /* ]]; then
        test_static
        test_last_release
    else
        skip 'a static LAPACK' 'none is installed'
    fi
}
