/* The eigenproblem on several devices. They reduce A together, and each forms and transforms back its share
 * of the vectors. The standard form, and divide and conquer below its last merge, are the first device's. */
#include "drivers.h"
#include "gpu/blas/blas.h"
#include "gpu/kernels/normalize.h"
#include "gpu/syev/generalized.h"
#include "gpu/syev/spectrum.h"
#include "multi_gpu_reduction.h"
#include "windows.h"

typedef struct {
    MultiGpuReduction reduction;
    Windows windows;
    Spectrum spectra[MOST_DEVICES];
    Matrix z[MOST_DEVICES], l[MOST_DEVICES], exponents[MOST_DEVICES];
    Matrix c, info;
} Workspace;

static void carve(Call *call, const Problem *p, void *workspace)
{
    Workspace *w = workspace;
    const int64_t n = p->n, generalized = option(p, "itype") ? n : 0;

    w->reduction = carve_multi_gpu_reduction(call, p->type, n);
    w->windows = wants_vectors(p) ? carve_windows(call, p->type, n, most_vectors(p), n) : (Windows){0};
    w->c = scratch(call, p->type, n, generalized);
    w->info = scratch(call, INT64, 1, 1);
    for (int d = 0; d < device_count(call); d++) {
        Call *own = on_device(call, d);

        w->spectra[d] = carve_spectrum(own, w->reduction.on[d].d, w->reduction.on[d].e, wants_vectors(p));
        w->z[d] = w->windows.on[d].c;
        w->l[d] = scratch(own, p->type, n, d == 0 || wants_vectors(p) ? generalized : 0);
        w->exponents[d] = scratch(own, INT32, 1, 1);
    }
}

static void distribute_standard_form(Call *call, const Workspace *w)
{
    join_devices(call);
    for (int d = 0; d < device_count(call); d++) {
        take_own_columns(on_device(call, d), w->c, &w->reduction.a, d);
        if (d > 0)
            copy(on_device(call, d), columns(w->l[0], 0, w->l[d].cols), w->l[d]);
    }
}

static double normalize_on_all_devices(Call *call, const Matrix *matrices, const Matrix *work)
{
    int64_t biased = 0;

    for (int d = 0; d < device_count(call); d++)
        biased = max(biased, largest_exponent(on_device(call, d), &matrices[d], 1, work[d]));
    const double unit = unit_for(call, matrices->type, biased);
    for (int d = 0; d < device_count(call); d++)
        rescale(on_device(call, d), matrices[d], 1 / unit);
    return unit;
}

/* The last merge is most of the work. The first device comes last, so that the others do not wait for its
 * share. */
static void form_vectors_on_all_devices(Call *call, const Workspace *w, Range wanted)
{
    for (int d = device_count(call) - 1; d >= 0; d--) {
        Call *own = on_device(call, d);
        const Range share = share_of(wanted.end - wanted.first, d, device_count(call));

        if (d > 0 && share.end > share.first) {
            follow(own, call);
            copy_last_merge(own, &w->spectra->division, &w->spectra[d].division);
        }
        form_vectors(own, &w->spectra[d].division, EIGENVECTORS, wanted.first + share.first,
                     columns(w->z[d], 0, share.end - share.first));
    }
}

static void send_vectors(const Problem *p, const Workspace *w, int64_t count)
{
    const Windows windows = with_columns(&w->windows, 0, count);
    const StoredFactors q = {
        .block_cyclic = &w->reduction.a, .tau = w->reduction.on[0].taus, .is_shifted = true};

    multiply_by_stored_q(&windows, &q, PLAIN);
    for (int d = 0; d < windows.count; d++)
        finish_vectors(windows.on[d].call, p, w->l[d], windows.on[d].c);
    store_columns(&windows, vectors_view(p, count));
}

static int64_t solve(Call *call, const Problem *p, void *workspace)
{
    const Workspace *w = workspace;

    prepare_multi_gpu_reduction(call, &w->reduction);
    prepare_windows(&w->windows);
    const int64_t info = option(p, "itype") ? load_standard_form(call, p, w->l[0], w->c, w->info) : 0;
    if (info)
        return info;
    if (option(p, "itype"))
        distribute_standard_form(call, w);
    else
        upload_triangle(call, lower_view(p, "a"), &w->reduction, triangle_part(p));

    const double unit = normalize_on_all_devices(call, w->reduction.a.own, w->exponents);
    reduce_on_all_devices(call, &w->reduction);
    const Selection selection = find_eigenvalues(call, w->spectra, p, unit);
    if (wants_vectors(p))
        form_vectors_on_all_devices(call, w, selection.wanted);
    download(call, w->l[0], lower_view(p, "b"), triangle_part(p));
    const int64_t found = send_eigenvalues(w->spectra, p, selection);
    if (wants_vectors(p) && found > 0)
        send_vectors(p, w, found);
    return 0;
}

const Driver multi_gpu_syev = {sizeof(Workspace), .carve = carve, solve};
