/* hoist-bench: hoist's time from host memory to host memory, beside cuSOLVER's and the CPU LAPACK's. */
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "support/products.h"
#include "support/residual.h"
#include "support/routes.h"

enum {
    SEED = 2,
    LONG_RUN = 1000, /* milliseconds, which vary too little to be worth repeating */
    ROUNDS =
        5, /* of processes, since a threaded LAPACK's time differs by tens of percent from one to the next */
    CLEAR_LEAD = 3, /* a route that is this many times faster needs only one round */
};

typedef struct {
    Times times;
    double residual;
    bool offloaded;
    char way[48]; /* what the log says between the reason and the time */
} Measurement;

/* A row's input, and the copy that each library computes in. */
typedef struct {
    Call input, call;
} Case;

static Case new_case(const Options *options, Shape row)
{
    Case c = {.input = new_call(row, options->padded ? GUARDED : TIGHT, SEED)};

    if (options->input != RANDOM && takes_any_input(row.routine))
        make_input(view(&c.input, A), options->input);
    c.call = copy_call(&c.input);
    use_optimal_work(&c.call);
    return c;
}

static void release_case(Case *c)
{
    release_call(&c->input);
    release_call(&c->call);
}

static Measurement measure(Case *c, Times (*runner)(Call *), int warm_ups, int repeats)
{
    double host[MOST_REPEATS], resident[MOST_REPEATS];

    for (int i = -warm_ups; i < repeats; i++) {
        copy_arrays(&c->input, &c->call);
        const Times times = runner(&c->call);
        host[most(i, 0)] = times.host;
        resident[most(i, 0)] = times.resident;
        if (i >= 0 && times.host > LONG_RUN)
            repeats = i + 1;
    }
    return (Measurement){{median(host, repeats), median(resident, repeats)},
                         .residual = residual_of(&c->input, &c->call)};
}

static Times run_lapack(Call *call)
{
    const double start = milliseconds();
    run(call);
    const Times times = {.host = milliseconds() - start};

    if (takes(call->shape, ARG_INFO) && call->info != 0) {
        fprintf(stderr, "hoist-bench: %s returned INFO = %d\n", name_of(call->shape).text, call->info);
        exit(EXIT_FAILURE);
    }
    return times;
}

static void *shared_memory(size_t bytes)
{
    void *const memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED) {
        perror("hoist-bench");
        exit(EXIT_FAILURE);
    }
    return memory;
}

/* In memory that forked children share. */
typedef struct {
    const Case *c;
    int repeats;
    pthread_barrier_t barrier;
    atomic_int finished;
    double residuals[MOST_THREADS];
} Crowd;

/* Twice, and the first time is not timed. */
static void *run_share(void *argument)
{
    Crowd *const crowd = argument;
    Call *calls = allocate((size_t)crowd->repeats, sizeof *calls);

    for (int i = 0; i < crowd->repeats; i++)
        calls[i] = copy_call(&crowd->c->call);
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < crowd->repeats; i++)
            copy_arrays(&crowd->c->input, &calls[i]);
        pthread_barrier_wait(&crowd->barrier);
        pthread_barrier_wait(&crowd->barrier);
        for (int i = 0; i < crowd->repeats; i++)
            run_lapack(&calls[i]);
        pthread_barrier_wait(&crowd->barrier);
    }
    crowd->residuals[crowd->finished++] = residual_of(&crowd->c->input, calls);
    for (int i = 0; i < crowd->repeats; i++)
        release_call(&calls[i]);
    free(calls);
    return NULL;
}

/* The time for each call, when all threads or processes make calls of their own at once. */
static Measurement measure_crowd(const Case *c, const Options *options, int repeats)
{
    Crowd *const crowd = shared_memory(sizeof *crowd);
    pthread_t threads[MOST_THREADS];
    pthread_barrierattr_t between_processes;
    Measurement result = {.residual = 0};

    *crowd = (Crowd){c, .repeats = repeats};
    pthread_barrierattr_init(&between_processes);
    pthread_barrierattr_setpshared(&between_processes, PTHREAD_PROCESS_SHARED);
    pthread_barrier_init(&crowd->barrier, &between_processes, (unsigned)options->threads + 1);
    for (int i = 0; i < options->threads; i++)
        if (!options->processes)
            CHECK(pthread_create(&threads[i], NULL, run_share, crowd));
        else if (fork() == 0)
            _exit(run_share(crowd) != NULL);
    for (int pass = 0; pass < 2; pass++) {
        pthread_barrier_wait(&crowd->barrier);
        const double start = milliseconds();
        pthread_barrier_wait(&crowd->barrier);
        pthread_barrier_wait(&crowd->barrier);
        result.times.host = (milliseconds() - start) / (options->threads * repeats);
    }
    for (int i = 0; i < options->threads; i++)
        options->processes ? wait(NULL) : pthread_join(threads[i], NULL);
    for (int i = 0; i < options->threads; i++)
        result.residual = worse(result.residual, crowd->residuals[i]);
    munmap(crowd, sizeof *crowd);
    return result;
}

static Measurement measure_lapack(Case *c, const Options *options, int warm_ups, int repeats)
{
    return options->threads > 1 ? measure_crowd(c, options, repeats)
                                : measure(c, run_lapack, warm_ups, repeats);
}

static Measurement measure_hoist(Case *c, const Options *options)
{
    new_log_lines();
    Measurement result = measure_lapack(c, options, 1, options->repeats);
    const char *lines = new_log_lines();

    /* A LAPACK's answer to a workspace query may come from further queries. */
    const char *forwarded = strstr(lines, "route=cpu");
    while (forwarded && strstr(forwarded, "route=cpu reason=query") == forwarded)
        forwarded = strstr(forwarded + 1, "route=cpu");
    if (forwarded || !strstr(lines, "route=gpu")) {
        fprintf(stderr, "hoist-bench: %s was not offloaded. Is libhoist.so preloaded, and is the GPU free?\n",
                name_of(c->call.shape).text);
        exit(EXIT_FAILURE);
    }
    const char *way = strstr(lines, "route=gpu reason=forced") + strlen("route=gpu reason=forced");
    snprintf(result.way, sizeof result.way, "%.*s", (int)(strstr(way, " ms=") - way), way);
    return result;
}

/* The first row only starts the library's threads. Routes are compared at small sizes, which need several
 * runs. */
static Measurement on_cpu(const Options *options, const Shape *row)
{
    Case c = new_case(options, row ? *row : sized(plain_shape(GEQRF, DOUBLE), 1000, 1000));
    const Measurement result = measure_lapack(&c, options, 0, options->routes ? options->repeats : 1);

    release_case(&c);
    return result;
}

static Measurement on_gpu(const Options *options, const Shape *row)
{
    Case c = new_case(options, row ? *row : options->rows[0]);
    const Measurement result = measure_hoist(&c, options);

    release_case(&c);
    return result;
}

/* The first row pays for the start of CUDA. */
static Measurement as_chosen(const Options *options, const Shape *row)
{
    Case c = new_case(options, row ? *row : sized(plain_shape(SYEVD, DOUBLE), 4000, 4000));

    new_log_lines();
    run_lapack(&c.call);
    release_case(&c);
    return (Measurement){.offloaded = last_call_logged("route=gpu")};
}

/* hoist reads its mode once, so other modes run in a child, before this process makes its first call. */
static const Measurement *in_mode(const Options *options, const char *mode,
                                  Measurement (*step)(const Options *, const Shape *))
{
    Measurement *results = shared_memory(MOST_ROWS * sizeof *results);
    int status = -1;

    if (fork() == 0) {
        setenv("HOIST_MODE", mode, 1);
        if (strcmp(mode, "cpu") != 0)
            watch_routes();
        step(options, NULL);
        for (int i = 0; i < options->count; i++)
            results[i] = step(options, &options->rows[i]);
        _exit(EXIT_SUCCESS);
    }
    if (wait(&status) < 0 || status != 0) {
        fprintf(stderr, "hoist-bench: the calls with HOIST_MODE=%s did not finish\n", mode);
        exit(EXIT_FAILURE);
    }
    return results;
}

static void *nvblas;

static Times run_nvblas(Call *call)
{
    const double start = milliseconds();

    run_in(nvblas, call);
    return (Times){.host = milliseconds() - start};
}

/* It reads its settings from a file, when it is loaded. */
static void load_nvblas(int tile)
{
    const int file = memfd_create("nvblas.conf", 0);
    char path[32];

    dprintf(
        file,
        "NVBLAS_LOGFILE /dev/null\nNVBLAS_CPU_BLAS_LIB libblas.so.3\nNVBLAS_GPU_LIST 0\nNVBLAS_TILE_DIM %d\n",
        tile);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    setenv("NVBLAS_CONFIG_FILE", path, 1);
    nvblas = dlopen("libnvblas.so", RTLD_NOW | RTLD_LOCAL);
    check_status(!nvblas, "dlopen of libnvblas.so");
}

/* Each size of tile takes a process of its own. A row that it lacks has no time. */
static Measurement on_nvblas(const Options *options, const Shape *row)
{
    static const int tiles[] = {2048, 8192};
    Measurement best = {{.host = INFINITY}, .residual = 0};

    if (!row || !takes(*row, ARG_ALPHA) || has(row->routine, NOT_IN_REFERENCE))
        return best;

    Measurement *const own = shared_memory(sizeof *own);
    Case c = new_case(options, *row);
    for (size_t i = 0; i < sizeof tiles / sizeof *tiles; i++) {
        int status = -1;

        if (fork() == 0) {
            load_nvblas(tiles[i]);
            *own = measure(&c, run_nvblas, 1, options->repeats);
            _exit(EXIT_SUCCESS);
        }
        CHECK(wait(&status) < 0 || status);
        best = own->times.host < best.times.host ? *own : best;
    }
    release_case(&c);
    return best;
}

/* Returns whether the residual passes. */
static bool print_time(Shape row, Measurement result)
{
    const bool passes = result.residual <= tolerance(row);
    printf(" %9.2f %8.1e%s", result.times.host, result.residual, passes ? "" : " FAILS");
    return passes;
}

/* other may be NULL. */
static bool print_other(Shape row, const Measurement *other, Measurement hoist)
{
    if (!other || isinf(other->times.host))
        return true;
    printf(" |");
    const bool passes = print_time(row, *other);
    printf(" %7.1fx", other->times.host / hoist.times.host);
    return passes;
}

static bool print_row(const Options *options, Shape row, const Measurement *cpu, const Measurement *tiled)
{
    Case c = new_case(options, row);
    const Measurement hoist = measure_hoist(&c, options);

    printf("%-7s %8d %6d |", name_of(row).text, row.m, row.n);
    bool passes = print_time(row, hoist);
    if (!options->no_cusolver && cusolver_has(row)) {
        const Measurement vendor = measure(&c, run_cusolver, 1, options->repeats);
        printf(" | %9.2f", vendor.times.resident);
        passes &= print_time(row, vendor);
        printf(" %8.2fx %6.2fx", vendor.times.resident / hoist.times.host,
               vendor.times.host / hoist.times.host);
    } else if (!options->no_cusolver) {
        printf(" | %9s %9s %8s %9s %7s", "-", "-", "-", "-", "-");
    }
    passes &= print_other(row, cpu, hoist);
    passes &= print_other(row, tiled, hoist);
    printf("%s\n", hoist.way);
    release_case(&c);
    return passes;
}

static bool is_close(Measurement a, Measurement b)
{
    return a.times.host < CLEAR_LEAD * b.times.host && b.times.host < CLEAR_LEAD * a.times.host;
}

/* rounds[0] has every row, and the others only the close ones, in which this one has the given place. */
static Measurement median_of_rounds(const Measurement *const *rounds, int row, int place)
{
    Measurement result = rounds[0][row];
    double times[ROUNDS];

    for (int i = 0; i < ROUNDS; i++)
        times[i] = rounds[i][i ? place : row].times.host;
    result.times.host = median(times, ROUNDS);
    return result;
}

/* The last column is the chosen route's time over the faster one's. */
static bool compare_routes(const Options *options)
{
    static Options close;
    const Measurement *chosen = in_mode(options, "auto", as_chosen);
    const Measurement *cpus[ROUNDS] = {in_mode(options, "cpu", on_cpu)},
                      *gpus[ROUNDS] = {in_mode(options, "gpu", on_gpu)};
    bool passes = true;

    close = *options;
    close.count = 0;
    for (int i = 0; i < options->count; i++)
        if (is_close(cpus[0][i], gpus[0][i]))
            close.rows[close.count++] = options->rows[i];
    for (int i = 1; i < ROUNDS && close.count > 0; i++) {
        cpus[i] = in_mode(&close, "cpu", on_cpu);
        gpus[i] = in_mode(&close, "gpu", on_gpu);
    }

    puts("routine        m      n |       gpu residual |       cpu residual | chosen  loss");
    for (int i = 0, place = 0; i < options->count; i++) {
        const Shape row = options->rows[i];
        Measurement cpu = cpus[0][i], gpu = gpus[0][i];

        if (is_close(cpu, gpu)) {
            cpu = median_of_rounds(cpus, i, place);
            gpu = median_of_rounds(gpus, i, place++);
        }
        const double ratio =
            chosen[i].offloaded ? gpu.times.host / cpu.times.host : cpu.times.host / gpu.times.host;

        printf("%-7s %8d %6d |", name_of(row).text, row.m, row.n);
        passes &= print_time(row, gpu);
        printf(" |");
        passes &= print_time(row, cpu);
        printf(" | %6s %5.2f\n", chosen[i].offloaded ? "gpu" : "cpu", ratio > 1 ? ratio : 1);
    }
    return passes;
}

int main(int argc, char **argv)
{
    static Options options;
    bool passes = true;

    parse_options(&options, argc, argv);
    if (options.routes)
        return compare_routes(&options) ? EXIT_SUCCESS : EXIT_FAILURE;
    const Measurement *cpu = options.cpu ? in_mode(&options, "cpu", on_cpu) : NULL;
    const Measurement *tiled = options.nvblas ? in_mode(&options, "cpu", on_nvblas) : NULL;
    setenv("HOIST_MODE", "gpu", 1);
    watch_routes();

    setvbuf(stdout, NULL, _IOLBF, 0);
    print_cuda_versions();
    printf("%23s | %-18s%s%s%s\n", "", "hoist",
           options.no_cusolver ? "" : " | cuSOLVER                      hoist's speed-up",
           cpu ? " | CPU                        " : "", tiled ? " | NVBLAS" : "");
    printf("routine        m      n |      host residual%s%s%s\n",
           options.no_cusolver ? "" : " |  resident      host residual  resident    host",
           cpu ? " |      host residual speed-up" : "", tiled ? " |      host residual speed-up" : "");
    for (int i = 0; i < options.count; i++)
        passes &= print_row(&options, options.rows[i], cpu ? &cpu[i] : NULL, tiled ? &tiled[i] : NULL);
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
