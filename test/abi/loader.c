/* A host program that does what its arguments say, in order. */
#include <dlfcn.h>
#include <glob.h>
#include <hoist.h>
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "mock.h"

static void *handles[16];
static int opened;
static const Plugin *current;

static void open_object(const char *path, int scope)
{
    void *handle = dlopen(*path ? path : NULL, RTLD_NOW | scope);
    if (!handle) {
        fprintf(stderr, "%s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    handles[opened++] = handle;
    current = dlsym(handle, "plugin");
}

static void trampoline(Geqrf *function, void **a)
{
    function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    fflush(stdout); /* so that this is no tail call */
}

static void exercise(void)
{
    current->exercise(NULL);
}

static bool calls_in_destructor;

__attribute__((destructor)) static void destroy(void)
{
    if (calls_in_destructor)
        exercise();
}

/* The least of many batches, since other processes can only add to it. */
static void print_nanoseconds_per_call(void)
{
    enum { BATCHES = 50, CALLS = 10000 };
    long best = -1;

    for (int i = 0; i < BATCHES; i++) {
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        current->pretend(8, CALLS);
        clock_gettime(CLOCK_MONOTONIC, &end);
        const long time = ((end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec) / CALLS;
        best = best < 0 || time < best ? time : best;
    }
    printf("%ld\n", best);
}

static int is_gpu_code(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    return strstr(object->dlpi_name, "libhoist-") || strstr(object->dlpi_name, "/libcu");
}

static void print_footprint(void)
{
    glob_t threads;
    glob("/proc/self/task/*", 0, NULL, &threads);
    printf("module=%d threads=%zu\n", dl_iterate_phdr(is_gpu_code, NULL), threads.gl_pathc);
    globfree(&threads);
}

#pragma weak hoist_geqrf_batch

static void run_own_batch(void)
{
    double a[] = {3, 4}, tau = 0;
    const hoist_status status = hoist_geqrf_batch(&(hoist_batch){HOIST_DOUBLE, .count = 1}, 2, 1,
                                                  (hoist_array){a, .ld = 2}, (hoist_array){.data = &tau});
    printf("%s tau=%.3g\n",
           status == HOIST_OK          ? "ok"
           : status == HOIST_NO_LAPACK ? "no-lapack"
                                       : "wrong",
           tau);
}

static sem_t has_called;

static void *call_and_stay(void *order)
{
    current->pretend((int)strtol(order, NULL, 10), 1);
    sem_post(&has_called);
    pause();
    return NULL;
}

static void start_thread(const char *order)
{
    pthread_t thread;
    sem_init(&has_called, 0, 0);
    pthread_create(&thread, NULL, call_and_stay, (void *)order);
    sem_wait(&has_called);
}

static bool is_step(const char *argument, const char *name)
{
    return strncmp(argument, name, strlen(name)) == 0;
}

static bool take_step(const char *step, const char *value)
{
    if (is_step(step, "open=") || is_step(step, "global="))
        open_object(value, is_step(step, "open=") ? RTLD_LOCAL : RTLD_GLOBAL);
    else if (is_step(step, "use="))
        current = dlsym(handles[strtol(value, NULL, 10)], "plugin");
    else if (is_step(step, "close"))
        dlclose(handles[--opened]);
    else if (is_step(step, "footprint"))
        print_footprint();
    else if (is_step(step, "own-batch"))
        run_own_batch();
    else if (current && is_step(step, "batch"))
        current->batch();
    else if (current && is_step(step, "thread="))
        start_thread(value);
    else if (current && is_step(step, "call"))
        exercise();
    else if (current && is_step(step, "tail-call"))
        current->exercise(trampoline);
    else if (current && is_step(step, "relay="))
        current->exercise(((const Plugin *)dlsym(handles[strtol(value, NULL, 10)], "plugin"))->relay);
    else if (current && is_step(step, "factor"))
        current->factor();
    else if (current && is_step(step, "at-exit"))
        atexit(exercise);
    else if (current && is_step(step, "in-destructor"))
        calls_in_destructor = true;
    else if (current && is_step(step, "pretend="))
        current->pretend((int)strtol(value, NULL, 10), 1);
    else if (current && is_step(step, "time"))
        print_nanoseconds_per_call();
    else
        return false;
    return true;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const char *equals = strchr(argv[i], '=');
        if (!take_step(argv[i], equals ? equals + 1 : "")) {
            fprintf(stderr, "cannot take the step %s\n", argv[i]);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
