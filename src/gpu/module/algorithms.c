#include "algorithms.h"

#include "gpu/multi/drivers.h"
#include "gpu/svd/drivers.h"

#define ROUTINE(name, precisions, algorithm, ...) extern const Driver algorithm##_driver;
#include "routines/routines.def"
#undef ROUTINE

Choices choices_for(const Problem *problem)
{
    static const Driver *const drivers[] = {
#define ROUTINE(name, precisions, algorithm, ...) &algorithm##_driver,
#include "routines/routines.def"
    };
    static const Choices larger[] = {{&geqrf_driver, &multi_gpu_geqrf, &out_of_core_geqrf},
                                     {&gels_driver, &multi_gpu_gels, &out_of_core_gels},
                                     {&ormqr_driver, NULL, &out_of_core_ormqr},
                                     {&sytrd_driver, &multi_gpu_sytrd, NULL},
                                     {&syev_driver, &multi_gpu_syev, NULL},
                                     {&gesdd_driver, NULL, &out_of_core_gesdd},
                                     {&gelsd_driver, NULL, &out_of_core_gelsd},
                                     {&level3_driver, &level3_driver, &out_of_core_level3}};

    for (size_t i = 0; i < sizeof larger / sizeof *larger; i++)
        if (larger[i].on_one == drivers[problem->routine])
            return larger[i];
    return (Choices){.on_one = drivers[problem->routine]};
}
