#include "module.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "call_threads.h"
#include "machine.h"
#include "shim/loader/objects.h"
#include "shim/process/config.h"
#include "shim/process/environment.h"

static const Backend *_Atomic backend;
static atomic_bool has_tried;
static ChosenCards cards;
static bool forked;

static void note_fork(void)
{
    forked = true;
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

/* The module lies beside the shim's own file, wherever the two were moved. */
static void *open_module(void)
{
    /* Without a driver, loading cuBLAS would only waste time and memory. */
    if (!dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL))
        return NULL;

    char *shim = own_path(), *path = NULL;
    void *module = NULL;
    if (shim && asprintf(&path, "%.*s/" MODULE_FILE, (int)(strrchr(shim, '/') - shim), shim) >= 0) {
        module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        free(path);
    }
    free(shim);
    return module;
}

static void start(void)
{
    const Config *settings = config();
    void *module = settings->module ? dlopen(settings->module, RTLD_NOW | RTLD_LOCAL) : open_module();
    const Backend *table = module ? dlsym(module, BACKEND_TABLE_NAME) : NULL;

    if (table)
        cards = choose_cards(table);
    if (table && cards.usable > 0 && table->start(&cards.devices, settings->memory_limit, process_cpus()))
        backend = table;
    has_tried = true;
}

static void start_once(void *unused)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    (void)unused;
    pthread_once(&once, start);
}

/* CUDA does not survive a fork, and neither do hoist's threads. */
static Reason start_module(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (!machine_has_card())
        return REASON_NO_GPU;
    if (forked)
        return REASON_FORKED;
    pthread_once(&once, watch_forks);
    const Reason delay = has_tried ? REASON_NONE : run_on_call_thread(&(Task){.work = start_once});
    return delay != REASON_NONE ? delay : backend ? REASON_NONE : REASON_NO_GPU;
}

typedef struct {
    const Problem *problem;
    const Batch *batch;
    Terms terms;
    Result *result;
    Task task;
} Job;

static void run(void *argument)
{
    const Job *job = argument;
    const int *const is_abandoned = &job->task.is_abandoned;

    *job->result = job->batch ? backend->solve_batch(job->batch, job->terms, is_abandoned)
                              : backend->solve(job->problem, job->terms, is_abandoned);
}

/* A batch on the device only queues kernels, in the context that is current on the caller's thread. */
Reason module_run(const Problem *problem, const Batch *batch, Terms terms, Result *result)
{
    Job job = {problem, batch, terms, result, {run, &job, 0}};
    const Reason unavailable = start_module();

    if (unavailable != REASON_NONE)
        return unavailable;
    if (!batch || !batch->on_device)
        return run_on_call_thread(&job.task);
    in_default_environment(run, &job);
    return REASON_NONE;
}

const ChosenCards *module_cards(void)
{
    return start_module() == REASON_NONE ? &cards : NULL;
}
