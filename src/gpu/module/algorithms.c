#include "algorithms.h"

#include "gpu/multi/drivers.h"

#define ROUTINE(name, precisions, algorithm, ...) extern const Algorithm algorithm##_algorithm;
#include "routines/routines.def"
#undef ROUTINE

Choices choices_for(const Problem *problem)
{
    static const Algorithm *const algorithms[] = {
#define ROUTINE(name, precisions, algorithm, ...) &algorithm##_algorithm,
#include "routines/routines.def"
    };
    static const Choices larger[] = {{&geqrf_algorithm, &multi_gpu_geqrf, &out_of_core_geqrf},
                                     {&gels_algorithm, &multi_gpu_gels, &out_of_core_gels},
                                     {&ormqr_algorithm, NULL, &out_of_core_ormqr},
                                     {&sytrd_algorithm, &multi_gpu_sytrd, NULL},
                                     {&syev_algorithm, &multi_gpu_syev, NULL}};

    for (size_t i = 0; i < sizeof larger / sizeof *larger; i++)
        if (larger[i].algorithm == algorithms[problem->routine])
            return larger[i];
    return (Choices){.algorithm = algorithms[problem->routine]};
}
