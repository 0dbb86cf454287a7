/* hoist-bench-batches: hoist's batches beside cuBLAS's, with the data on the card and in host memory. */
#include <ctype.h>
#include <cublas_v2.h>
#include <hoist.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "support/products.h"
#include "support/residual.h"

#pragma weak hoist_geqrf_batch
#pragma weak hoist_gels_batch
#pragma weak hoist_status_text

/* The items repeat after DISTINCT, and the last DISTINCT are checked. */
enum { DISTINCT = 4, REPEATS = 3 };

static const struct {
    int count, m, n;
} rows[] = {{100000, 16, 16}, {20000, 32, 32},  {10000, 64, 64},
            {2000, 128, 128}, {1000, 256, 256}, {10000, 256, 32}};

static const Slot slots[] = {A, B, TAU};
enum { ARRAYS = sizeof slots / sizeof *slots };

typedef struct {
    Shape shape;
    int count;
    Call items[DISTINCT];
    size_t item_bytes[ARRAYS];
    char *host[ARRAYS], *device[ARRAYS];
    void *pointers[ARRAYS];
    int *info;
} Case;

static Case new_case(Shape shape, int count)
{
    Case c = {shape, count, .info = on_device(sizeof(int) * (size_t)count)};
    char **pointers = (char **)allocate((size_t)count, sizeof *pointers);

    for (int i = 0; i < DISTINCT; i++)
        c.items[i] = new_call(shape, TIGHT, (uint64_t)i + 1);
    for (int k = 0; k < ARRAYS; k++) {
        c.item_bytes[k] = stored_bytes(&c.items[0].arrays[slots[k]]);
        c.host[k] = allocate((size_t)count, c.item_bytes[k] + 1);
        c.device[k] = on_device((size_t)count * c.item_bytes[k] + 1);
        c.pointers[k] = on_device((size_t)count * sizeof *pointers);
        for (int i = 0; i < count; i++)
            pointers[i] = c.device[k] + (size_t)i * c.item_bytes[k];
        CHECK(
            cudaMemcpy(c.pointers[k], (void *)pointers, (size_t)count * sizeof *pointers, cudaMemcpyDefault));
    }
    free((void *)pointers);
    return c;
}

static void release_case(Case *c)
{
    for (int i = 0; i < DISTINCT; i++)
        release_call(&c->items[i]);
    for (int k = 0; k < ARRAYS; k++) {
        free(c->host[k]);
        CHECK(cudaFree(c->device[k]) || cudaFree(c->pointers[k]));
    }
    CHECK(cudaFree(c->info));
}

static void reset(const Case *c)
{
    for (int k = 0; k < ARRAYS; k++)
        for (int i = 0; i < c->count; i++)
            memcpy(c->host[k] + (size_t)i * c->item_bytes[k],
                   c->items[i % DISTINCT].arrays[slots[k]].stored.data, c->item_bytes[k]);
}

static double residual(const Case *c)
{
    double error = 0;

    for (int i = c->count - DISTINCT; i < c->count; i++) {
        Call after = c->items[i % DISTINCT];
        for (int k = 0; k < ARRAYS; k++)
            after.arrays[slots[k]].stored.data = c->host[k] + (size_t)i * c->item_bytes[k];
        error = worse(error, residual_of(&c->items[i % DISTINCT], &after));
    }
    return error;
}

static void run_hoist_on(const Case *c, char *const *data, bool device)
{
    const Shape s = c->shape;
    hoist_batch batch = {(hoist_precision)s.precision, c->count, .on_device = device};
    const hoist_array a = {data[0], (int64_t)s.m * s.n, .ld = s.m}, b = {data[1], s.m, .ld = s.m},
                      tau = {data[2], .stride = s.n};
    static void *workspace;

    /* Enough for the tau of the largest row. */
    batch.workspace_bytes = 32 << 20;
    batch.workspace = workspace = workspace ? workspace : on_device(batch.workspace_bytes);
    const hoist_status status = s.routine == GEQRF
                                    ? hoist_geqrf_batch(&batch, s.m, s.n, a, tau)
                                    : hoist_gels_batch(&batch, 'N', s.m, s.n, 1, a, (hoist_array){0}, b);
    check_status((int)status, hoist_status_text(status));
}

static void run_hoist(const Case *c)
{
    run_hoist_on(c, c->device, true);
}

static void run_cublas(const Case *c)
{
    static cublasHandle_t handle;
    const Shape s = c->shape;
    int info;

    if (!handle)
        CHECK(cublasCreate(&handle));
    if (s.routine == GEQRF)
        CHECK(LIKE(cublasDgeqrfBatched, find("cublas", s.precision, "geqrf", "Batched"))(
            handle, s.m, s.n, c->pointers[0], s.m, c->pointers[2], &info, c->count));
    else
        CHECK(LIKE(cublasDgelsBatched, find("cublas", s.precision, "gels", "Batched"))(
            handle, CUBLAS_OP_N, s.m, s.n, 1, c->pointers[0], s.m, c->pointers[1], s.m, &info, c->info,
            c->count));
}

static double transfer(const Case *c, bool up)
{
    for (int k = 0; k < ARRAYS; k++)
        CHECK(cudaMemcpy(up ? c->device[k] : c->host[k], up ? c->host[k] : c->device[k],
                         (size_t)c->count * c->item_bytes[k], cudaMemcpyDefault));
    CHECK(cudaDeviceSynchronize());
    return milliseconds();
}

/* Without a runner, hoist takes the batch from host memory. The worst residual goes to *error. */
static Times measure(const Case *c, void (*runner)(const Case *), double *error)
{
    double host[REPEATS], resident[REPEATS];

    for (int i = -1; i < REPEATS; i++) {
        reset(c);
        const double start = milliseconds(), uploaded = runner ? transfer(c, true) : start;
        runner ? runner(c) : run_hoist_on(c, c->host, false);
        CHECK(cudaDeviceSynchronize());
        const double computed = milliseconds();
        resident[most(i, 0)] = computed - uploaded;
        host[most(i, 0)] = (runner ? transfer(c, false) : computed) - start;
    }
    *error = worse(*error, residual(c));
    return (Times){median(host, REPEATS), median(resident, REPEATS)};
}

static bool print_row(Shape shape, int count)
{
    Case c = new_case(shape, count);
    double error = 0;
    const double resident = measure(&c, run_hoist, &error).resident, host = measure(&c, NULL, &error).host;
    const Times vendor = measure(&c, run_cublas, &error);
    const bool passes = error <= tolerance(shape);

    printf("%-6s %7d %4d %4d | %8.3f %7.1f | %8.2f %7.1f | %7.1fx %5.1fx | %8.1e%s\n", name_of(shape).text,
           count, shape.m, shape.n, resident, host, vendor.resident, vendor.host, vendor.resident / resident,
           vendor.host / host, error, passes ? "" : " FAILS");
    release_case(&c);
    return passes;
}

int main(int argc, char **argv)
{
    const char *letters = argc > 1 ? argv[1] : "d";
    bool passes = true;

    if (argc > 2 || letters[strspn(letters, "sdczSDCZ")] || !hoist_geqrf_batch) {
        fputs("Usage: hoist-bench-batches [LETTERS]\nRun it with libhoist.so preloaded. LETTERS are "
              "precisions: s, d, c or z.\n",
              stderr);
        return 2;
    }
    setenv("HOIST_MODE", "gpu", 1);
    setvbuf(stdout, NULL, _IOLBF, 0);
    print_cuda_versions();
    puts("                         | hoist            | cuBLAS           | speed-up        | worst\n"
         "routine  count    m    n | resident    host | resident    host | resident   host | residual");
    for (; *letters; letters++)
        for (size_t i = 0; i < 2 * sizeof rows / sizeof *rows; i++) {
            const Precision precision =
                (Precision)(strchr(PRECISION_LETTERS, tolower(*letters)) - PRECISION_LETTERS);
            Shape shape = sized(plain_shape(i % 2 ? GELS : GEQRF, precision), rows[i / 2].m, rows[i / 2].n);
            shape.nrhs = 1;
            passes &= print_row(shape, rows[i / 2].count);
        }
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
