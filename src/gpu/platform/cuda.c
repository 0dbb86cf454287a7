/* platform.h on CUDA. */
#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda_stream.h"

enum {
    CHIP_TO_CHIP_RATE = 450, /* GB/s in each direction */
    /* CUDA loads each kernel at its first launch, which must not fail for want of memory. */
    HEADROOM_BYTES = 256 << 20,
};

static Devices chosen;
static int most_shared_bytes;
static atomic_bool has_context[MOST_DEVICES];

static Error text(cudaError_t status)
{
    return status == cudaSuccess                 ? NULL
           : status == cudaErrorMemoryAllocation ? CARD_IS_FULL
                                                 : cudaGetErrorString(status);
}

static int attribute(int number, enum cudaDeviceAttr which)
{
    int value;
    return cudaDeviceGetAttribute(&value, which, number) == cudaSuccess ? value : -1;
}

/* The number that a file of the card's in sysfs begins with, or 0. */
static long bus_property(const struct cudaDeviceProp *card, const char *name)
{
    char path[128], text[32] = "";

    snprintf(path, sizeof path, "/sys/bus/pci/devices/%04x:%02x:%02x.0/%s", (unsigned)card->pciDomainID,
             (unsigned)card->pciBusID, (unsigned)card->pciDeviceID, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    const bool was_read = fgets(text, sizeof text, file) != NULL;
    fclose(file);
    return was_read ? strtol(text, NULL, 10) : 0;
}

/* An A100's multiprocessor has 64 single-precision lanes, and later ones 128. A card with half as many for
 * double precision has tensor cores that make up for it. An idle link slows down, so its greatest speed is
 * taken. */
static void describe_card(int number, const struct cudaDeviceProp *card, CardFacts *facts)
{
    const int64_t lanes = card->major == 8 && card->minor == 0 ? 64 : 128;
    const int64_t ratio = attribute(number, cudaDevAttrSingleToDoublePrecisionPerfRatio);

    memcpy(facts->name, card->name, sizeof facts->name);
    facts->memory_bytes = (int64_t)card->totalGlobalMem;
    facts->multiprocessors = card->multiProcessorCount;
    facts->single_rate =
        2 * lanes * card->multiProcessorCount * attribute(number, cudaDevAttrClockRate) / 1000000;
    facts->double_rate = ratio > 2 ? facts->single_rate / ratio : facts->single_rate;
    /* Only NVLink gives a card atomics on host memory. Grace Hopper's PCIe link carries none of its
     * transfers. */
    facts->link_rate =
        attribute(number, cudaDevAttrHostNativeAtomicSupported) == 1
            ? CHIP_TO_CHIP_RATE
            : bus_property(card, "max_link_speed") * bus_property(card, "current_link_width") / 8;
}

Error platform_count(int *count)
{
    *count = 0;
    return text(cudaGetDeviceCount(count));
}

Error platform_describe(int number, CardFacts *facts)
{
    struct cudaDeviceProp properties;
    const Error error = text(cudaGetDeviceProperties(&properties, number));

    *facts = (CardFacts){.name = "unknown"};
    if (error)
        return error;
    describe_card(number, &properties, facts);
    if (properties.major < OLDEST_ARCHITECTURE)
        return "it is older than sm_80";
    /* A context there would lock out the process that the card is meant for. */
    if (attribute(number, cudaDevAttrComputeMode) != cudaComputeModeDefault)
        return "it is in exclusive or prohibited mode";
    return properties.cooperativeLaunch ? NULL : "it has no cooperative launches";
}

/* CUDA's memory model lets one card poll for another's stores only over a link with native atomics. Without
 * one, peer access stays off: over PCIe it is not supported where the IOMMU is on. */
bool platform_are_linked(const Devices *devices)
{
    int linked = 1;

    for (const int *a = devices->cards; a < devices->cards + devices->count; a++)
        for (const int *b = devices->cards; b < devices->cards + devices->count; b++)
            if (*a != *b &&
                (cudaDeviceCanAccessPeer(&linked, *a, *b) || !linked ||
                 cudaDeviceGetP2PAttribute(&linked, cudaDevP2PAttrNativeAtomicSupported, *a, *b) || !linked))
                return false;
    return true;
}

void platform_open(const Devices *devices, Card *card)
{
    chosen = *devices;
    card->shared_bytes = most_shared_bytes =
        attribute(chosen.cards[0], cudaDevAttrMaxSharedMemoryPerBlockOptin);
}

Error make_current(int device)
{
    static _Thread_local int current = -1;

    if (device < 0 || device == current)
        return NULL;
    const Error error = text(cudaSetDevice(chosen.cards[device]));
    current = error ? -1 : device;
    if (!error)
        has_context[device] = true;
    return error;
}

/* Makes the device current, and then takes a step of the runtime's. */
#define ON(device, step)                                                                                     \
    __extension__({                                                                                          \
        const Error selection = make_current(device);                                                        \
        selection ? selection : text(step);                                                                  \
    })

/* An error that has spoiled a context comes back from each later call. */
bool platform_is_broken(void)
{
    for (int device = 0; device < chosen.count; device++) {
        if (!has_context[device])
            continue;
        const cudaError_t status = make_current(device) ? cudaErrorUnknown : cudaStreamQuery(NULL);
        if (status != cudaSuccess && status != cudaErrorNotReady)
            return true;
    }
    return false;
}

/* An earlier call may have done so already. */
static cudaError_t enable_peer(int card)
{
    const cudaError_t status = cudaDeviceEnablePeerAccess(card, 0);
    return status == cudaErrorPeerAccessAlreadyEnabled ? cudaSuccess : status;
}

Error platform_connect(int device, int peer)
{
    return chosen.cards[device] == chosen.cards[peer] ? NULL : ON(device, enable_peer(chosen.cards[peer]));
}

uint64_t device_room(int device)
{
    size_t available = 0, total;
    const Error error = ON(device, cudaMemGetInfo(&available, &total));
    return error || available < HEADROOM_BYTES ? 0 : available - HEADROOM_BYTES;
}

void *device_allocate(int device, size_t bytes)
{
    void *memory = NULL;
    return device_room(device) < bytes || ON(device, cudaMalloc(&memory, bytes)) ? NULL : memory;
}

void device_free(int device, void *memory)
{
    ON(device, cudaFree(memory));
}

void device_mark(void *memory, size_t bytes, bool usable)
{
    (void)memory;
    (void)bytes;
    (void)usable;
}

Error pinned_allocate(int device, void **memory, size_t bytes)
{
    return ON(device, cudaHostAlloc(memory, bytes, cudaHostAllocMapped | cudaHostAllocPortable));
}

void pinned_free(int device, void *memory)
{
    ON(device, cudaFreeHost(memory));
}

Error host_pin(int device, void *memory, size_t bytes)
{
    return ON(device, cudaHostRegister(memory, bytes, cudaHostRegisterPortable));
}

void host_unpin(int device, void *memory)
{
    ON(device, cudaHostUnregister(memory));
}

Error stream_create(int device, Stream **created, StreamKind kind)
{
    int ordinary = 0, urgent = 0;
    const Error error = ON(device, cudaDeviceGetStreamPriorityRange(&ordinary, &urgent));
    Stream *stream = error ? NULL : calloc(1, sizeof *stream);
    cudaError_t status = cudaSuccess;

    if (!stream)
        return error ? error : "out of memory";
    stream->device = device;
    stream->most_shared_bytes = most_shared_bytes;
    if (kind != STREAM_COPIES)
        status = cudaMalloc(&stream->blas_workspace, BLAS_WORKSPACE_BYTES);
    if (!status)
        status = cudaStreamCreateWithPriority(&stream->handle, cudaStreamNonBlocking,
                                              kind == STREAM_URGENT ? urgent : ordinary);
    if (status) {
        cudaFree(stream->blas_workspace);
        free(stream);
        return text(status);
    }
    *created = stream;
    return NULL;
}

Error stream_wait(Stream *stream, Event *event)
{
    return ON(stream->device, cudaStreamWaitEvent(stream->handle, (cudaEvent_t)event, cudaEventWaitDefault));
}

Error stream_finish(Stream *stream)
{
    return ON(stream->device, cudaStreamSynchronize(stream->handle));
}

Error event_create(int device, Event **event)
{
    cudaEvent_t handle = NULL;
    const Error error = ON(device, cudaEventCreateWithFlags(&handle, cudaEventDisableTiming));
    if (!error)
        *event = (Event *)handle;
    return error;
}

Error event_record(Event *event, Stream *stream)
{
    return ON(stream->device, cudaEventRecord((cudaEvent_t)event, stream->handle));
}

Error event_finish(int device, Event *event)
{
    return ON(device, cudaEventSynchronize((cudaEvent_t)event));
}

Error event_query(int device, Event *event, bool *is_finished)
{
    const Error error = make_current(device);
    const cudaError_t status = error ? cudaErrorNotReady : cudaEventQuery((cudaEvent_t)event);

    *is_finished = status == cudaSuccess;
    return status == cudaErrorNotReady ? error : text(status);
}

static size_t bytes_of(Matrix a, int64_t elements)
{
    return (size_t)(elements * element_size(a.type));
}

/* The pitch of a two-dimensional copy or fill is limited to 31 bits. */
static bool goes_by_columns(Matrix a)
{
    return a.cols == 1 || bytes_of(a, a.ld) > INT32_MAX;
}

/* With unified addresses, these calls also copy between cards: directly with peer access, and otherwise
 * through the host. */
Error stream_copy(Stream *stream, Matrix from, Matrix to)
{
    const size_t width = bytes_of(from, from.rows);
    Error error = make_current(stream->device);

    if (!error && !goes_by_columns(from) && !goes_by_columns(to))
        return text(cudaMemcpy2DAsync(to.data, bytes_of(to, to.ld), from.data, bytes_of(from, from.ld), width,
                                      (size_t)from.cols, cudaMemcpyDefault, stream->handle));
    for (int64_t j = 0; j < from.cols && !error; j++)
        error = text(cudaMemcpyAsync(columns(to, j, 1).data, columns(from, j, 1).data, width,
                                     cudaMemcpyDefault, stream->handle));
    return error;
}

Error stream_fill(Stream *stream, Matrix a, unsigned char byte)
{
    const size_t width = bytes_of(a, a.rows);
    Error error = make_current(stream->device);

    if (!error && !goes_by_columns(a))
        return text(
            cudaMemset2DAsync(a.data, bytes_of(a, a.ld), byte, width, (size_t)a.cols, stream->handle));
    for (int64_t j = 0; j < a.cols && !error; j++)
        error = text(cudaMemsetAsync(columns(a, j, 1).data, byte, width, stream->handle));
    return error;
}

Error stream_select(Stream *stream)
{
    return make_current(stream->device);
}

Error stream_launch(Stream *stream, const void *kernel, Grid grid, void *argument)
{
    const Error error = stream_select(stream);
    return error ? error : launch_on_current_device(stream, kernel, grid, argument);
}

/* It lies beside this module. */
const void *platform_batch_symbol(const char *name)
{
    Dl_info own;
    char path[PATH_MAX];

    dladdr(&chosen, &own);
    snprintf(path, sizeof path, "%.*slibhoist-batch.so", (int)(basename(own.dli_fname) - own.dli_fname),
             own.dli_fname);
    void *const module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return module ? dlsym(module, name) : NULL;
}
