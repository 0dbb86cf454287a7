#include "device_batches.h"

#include <dlfcn.h>
#include <stdio.h>

#include "contract/module.h"
#include "shim/loader/objects.h"
#include "shim/machine/machine.h"
#include "shim/process/config.h"
#include "shim/process/environment.h"

/* The module lies beside the shim's own file, wherever the two were moved. NULL if it cannot be loaded. */
static const DeviceBatches *open_module(void)
{
    char directory[PATH_MAX], path[PATH_MAX + sizeof BATCH_MODULE_FILE];

    snprintf(path, sizeof path, "%s/" BATCH_MODULE_FILE, own_directory(directory));
    void *const module = dlopen(config()->module ? config()->module : path, RTLD_NOW | RTLD_LOCAL);
    const DeviceBatches *const table = module ? dlsym(module, DEVICE_BATCHES_NAME) : NULL;

    dlerror(); /* the program's next dlerror() must not see our failure */
    return table;
}

typedef struct {
    const Batch *batch;
    Result result;
} Job;

static void queue(void *argument)
{
    static const DeviceBatches *_Atomic table;
    Job *const job = argument;

    if (!table && machine_has_card())
        table = open_module();
    job->result = table ? table->queue(job->batch) : (Result){.outcome = NO_GPU};
}

Result queue_on_device(const Batch *batch)
{
    Job job = {.batch = batch};

    in_default_environment(queue, &job);
    return job.result;
}
