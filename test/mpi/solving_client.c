/* Usage: solving-client N [s|d|c|z]. It checks one call of each family, and prints a hash of all their
 * results. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/residual.h"

int main(int argc, char **argv)
{
    static const Routine routines[] = {GEQRF, ORMQR, SYTRD, SYTRF, TPQRT, SYGVD};
    const int n = argc >= 2 ? (int)strtol(argv[1], NULL, 10) : 0;
    const char *const letter = strchr(PRECISION_LETTERS, argc > 2 ? argv[2][0] : 'd');
    const Precision precision =
        letter ? (Precision)(strlen(PRECISION_LETTERS) - strlen(letter)) % PRECISIONS : DOUBLE;
    uint64_t hash = 0;

    for (size_t i = 0; i < sizeof routines / sizeof *routines && n > 1; i++) {
        Call call = new_call(sized(plain_shape(routines[i], precision), n, n), TIGHT, 1),
             before = copy_call(&call);

        use_optimal_work(&call);
        run(&call);
        if (!(residual_of(&before, &call) <= tolerance(call.shape)))
            return EXIT_FAILURE;
        for (Slot slot = 0; slot < WORK; slot++)
            for (size_t k = 0; k < stored_bytes(&call.arrays[slot]); k++)
                hash = hash * 1000003 + ((const unsigned char *)call.arrays[slot].stored.data)[k];
        release_call(&call);
        release_call(&before);
    }
    printf("%016" PRIx64 "\n", hash);
    return n > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
