/* A driver takes all its memory, uploads, computes and queues the downloads. It returns LAPACK's INFO. */
#ifndef HOIST_DRIVERS_H
#define HOIST_DRIVERS_H

#include "call.h"

typedef int64_t Driver(Call *call, const Problem *problem);

#define ROUTINE(name, ...) Driver drive_##name;
#include "routines/routines.def"
#undef ROUTINE

/* For several devices. */
Driver spread_geqrf, spread_gels, spread_sytrd, spread_syev;

/* For a matrix that stays in host memory. */
Driver stream_geqrf, stream_gels, stream_ormqr;

/* Only the first is never NULL. */
typedef struct {
    Driver *plain, *spread, *streamed;
} Drivers;

static inline Drivers drivers_of(Operation o)
{
    static Driver *const plain[] = {
#define ROUTINE(name, ...) drive_##name,
#include "routines/routines.def"
#undef ROUTINE
    };

    if (is_qr(o))
        return o == OPERATION_gels ? (Drivers){plain[o], spread_gels, stream_gels}
                                   : (Drivers){plain[o], spread_geqrf, stream_geqrf};
    return (Drivers){plain[o],
                     o == OPERATION_sytrd ? spread_sytrd
                     : is_eigensolver(o)  ? spread_syev
                                          : NULL,
                     o == OPERATION_ormqr || o == OPERATION_ormlq ? stream_ormqr : NULL};
}

#endif
