#include "library.h"

#include "wrapped.h"

/* FlexiBLAS also has the others' functions. The wheels of NumPy and SciPy rename OpenBLAS's. MKL's share is
 * an assumption, on the safe side. */
const Vendor vendors[] = {
    {"flexiblas", "flexiblas_get_num_threads", "flexiblas_set_num_threads", 100},
    {"openblas", "openblas_get_num_threads", "openblas_set_num_threads", 100},
    {"openblas", "openblas_get_num_threads64_", "openblas_set_num_threads64_", 100},
    {"openblas", "scipy_openblas_get_num_threads", "scipy_openblas_set_num_threads", 100},
    {"openblas", "scipy_openblas_get_num_threads64_", "scipy_openblas_set_num_threads64_", 100},
    {"mkl", "MKL_Get_Max_Threads", "MKL_Set_Num_Threads", 40},
    {"other", NULL, NULL, 100}};

Library identify_library(const void *object)
{
    for (const Vendor *vendor = vendors;; vendor++) {
        void *const address = vendor->get_threads ? find_in_scope(object, vendor->get_threads) : NULL;
        if (address || !vendor->get_threads)
            return (Library){vendor, (int (*)(void))as_function(address)};
    }
}
