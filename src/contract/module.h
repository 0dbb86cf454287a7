/* The tables of functions that the modules export. */
#ifndef HOIST_CONTRACT_MODULE_H
#define HOIST_CONTRACT_MODULE_H

#include "channel.h"

/* The module's side of a channel. */
typedef struct Port Port;

/* For the worker. */
typedef struct {
    /* These two create nothing on a card. They return NULL, or static text: why there is none, and why hoist
     * leaves this one alone. */
    const char *(*count_cards)(int *count);
    const char *(*describe_card)(int number, CardFacts *facts);
    /* Nor does this. It tells whether kernels can exchange values through each other's device memory. */
    bool (*are_linked)(const Devices *devices);
    /* Once, on cards that hoist may use. The limit is for each device. */
    bool (*start)(const Devices *devices, uint64_t memory_limit, Layout *layout);
    /* Does on the first device what a first call would have to. A failure is left for that call to find. */
    void (*warm_up)(void);
    /* Waits for the calls in progress, and takes no more. */
    void (*stop)(void);
    /* Whether CUDA will fail in this process from now on, as it does after a kernel's fault. */
    bool (*is_broken)(void);

    /* These are thread-safe, and a port serves one thread. It is NULL if the host is out of memory. */
    Port *(*open_port)(Channel *channel, char *slots, int slot_count, const atomic_bool *program_has_ended);
    void (*close_port)(Port *port);
    /* The task has been checked. */
    Result (*solve)(Port *port, const Task *task);
} Backend;

/* For the shim. It only queues kernels, on the caller's card. NO_MEMORY means that the batch's workspace will
 * not do. */
typedef struct {
    Result (*queue)(const Batch *batch);
} DeviceBatches;

#define MODULE_FILE "libhoist-gpu.so"
#define BATCH_MODULE_FILE "libhoist-batch.so"

/* The number changes with any change to this folder, or to the order of the routines. */
enum { PROTOCOL = 13 };
#define BACKEND_TABLE hoist_backend_13
#define BACKEND_TABLE_NAME "hoist_backend_13"
#define DEVICE_BATCHES hoist_device_batches_13
#define DEVICE_BATCHES_NAME "hoist_device_batches_13"

#endif
