/* The module's description of a card, with stand-ins for the CUDA runtime's answers. */
#include <cuda_runtime_api.h>
#include <stdlib.h>

#include "gpu/platform/platform.h"

enum { ON_PCIE, GRACE_HOPPER, PCIE_5_RATE = 64 };

const char CARD_IS_FULL[] = "";

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
cudaError_t __wrap_cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr which, int card);
cudaError_t __wrap_cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr which, int card)
{
    *value = which == cudaDevAttrHostNativeAtomicSupported && card == GRACE_HOPPER;
    return cudaSuccess;
}

/* Its name has a version in CUDA 12. */
#define WRAPPER_OF(name) JOINED(__wrap_, name)
#define JOINED(a, b) a##b
cudaError_t WRAPPER_OF(cudaGetDeviceProperties)(struct cudaDeviceProp *properties, int card);
cudaError_t WRAPPER_OF(cudaGetDeviceProperties)(struct cudaDeviceProp *properties, int card)
{
    *properties = (struct cudaDeviceProp){.major = 9, .cooperativeLaunch = 1, .pciDomainID = 0xffff - card};
    return cudaSuccess;
}
// NOLINTEND(bugprone-reserved-identifier)

int main(void)
{
    CardFacts on_pcie, grace_hopper;

    if (platform_describe(ON_PCIE, &on_pcie) || platform_describe(GRACE_HOPPER, &grace_hopper))
        return EXIT_FAILURE;
    return on_pcie.link_rate <= PCIE_5_RATE && grace_hopper.link_rate > PCIE_5_RATE ? EXIT_SUCCESS
                                                                                    : EXIT_FAILURE;
}
