/* Eigenvalues alone come from bisection, and with vectors from divide and conquer, one depth of the tree at a
 * time. Bisection also runs beside that if the caller gives an ABSTOL, because it meets any. */
#include "spectrum.h"

#include <math.h>

#include "gpu/blas/blas.h"
#include "gpu/runtime/driver.h"
#include "tree.h"

Spectrum carve_spectrum(Call *call, Matrix d, Matrix e, bool with_vectors)
{
    const int64_t n = d.rows, m = with_vectors ? n : 0;
    const int64_t half = largest_node((int)n, 1), quarter = largest_node((int)n, 2);

    return (Spectrum){
        .d = d,
        .e = e,
        .weighted = scratch(call, REAL64, WEIGHTED_ROW * n, 1),
        .counts = scratch(call, INT64, 2, 1),
        .bisected = scratch(call, REAL64, n, 1),
        .values = scratch(call, REAL64, m, 1),
        .sorted = scratch(call, REAL64, m, 1),
        .w = scratch(call, d.type, n, 1),
        .records = scratch(call, REAL64, MERGE_RECORD * m, 1),
        .u = scratch(call, d.type, m, half),
        .vectors = {scratch(call, d.type, m, quarter), scratch(call, d.type, m, half)},
    };
}

/* A node's vectors are those of its halves, times their rows of u. */
static void multiply_node(Call *call, Node node, Matrix halves, Matrix u, Matrix vectors)
{
    const int64_t bounds[] = {node.first, node.middle, node.end};

    for (int i = 0; i < 2; i++) {
        const int64_t top = bounds[i], size = bounds[i + 1] - top;
        gemm(call, PLAIN, PLAIN, 1, block(halves, top, 0, size, size), rows(u, top, size), 0,
             block(vectors, top, 0, size, u.cols));
    }
}

static Merges merges_at(const Spectrum *s, int depth)
{
    return (Merges){depth, s->d, s->e, s->values, s->vectors[(depth + 1) % 2], s->records};
}

static void merge_below_root(Call *call, const Spectrum *s, int depth)
{
    const Merges merges = merges_at(s, depth);
    const int n = (int)s->d.rows;
    const Matrix u = columns(s->u, 0, largest_node(n, depth)), vectors = s->vectors[depth % 2];

    merge_spectra(call, &merges);
    form_merge_vectors(call, &merges, 0, u);
    if (u.cols <= TUNED(merge_small_rows)) {
        multiply_small_merges(call, &merges, u, vectors);
        return;
    }
    for (int row = 0; row < n;) {
        const Node node = node_of(n, depth, row);
        multiply_node(call, node, merges.halves, columns(u, 0, node.end - node.first), vectors);
        row = node.end;
    }
}

/* Sets sorted to all eigenvalues. */
static void divide_and_conquer(Call *call, const Spectrum *s)
{
    const Merges root = merges_at(s, 0);
    int deepest = 0;

    while (largest_node((int)s->d.rows, deepest + 1) > 1)
        deepest++;
    const Merges first = merges_at(s, deepest);
    tear_apart(call, &first);
    for (int depth = deepest; depth > 0; depth--)
        merge_below_root(call, s, depth);
    merge_spectra(call, &root);
    sort_spectrum(call, &root, s->sorted);
}

/* Those for a complex z pass through a buffer that is free by
 * now. */
void form_vectors(Call *call, const Spectrum *s, int64_t first, Matrix z)
{
    const Merges root = merges_at(s, 0);
    const Matrix buffer = s->vectors[0];
    const int64_t run = is_complex(z.type) ? buffer.cols : s->u.cols;

    for (int64_t j = 0; j < z.cols; j += run) {
        const Matrix u = columns(s->u, 0, min(run, z.cols - j)), part = columns(z, j, u.cols);

        form_merge_vectors(call, &root, first + j, u);
        multiply_node(call, node_of((int)z.rows, 0, 0), root.halves, u, is_complex(z.type) ? buffer : part);
        if (is_complex(z.type))
            widen(call, buffer, part);
    }
}

void copy_last_merge(Call *call, const Spectrum *from, const Spectrum *to)
{
    copy(call, from->records, to->records);
    copy(call, merges_at(from, 0).halves, merges_at(to, 0).halves);
}

/* The numbers of the wanted eigenvalues. An interval is counted in the same way with and without vectors, and
 * its values are then held within it. */
static Range select_eigenvalues(Call *call, const Spectrum *s, const Problem *p, ValueRange *range)
{
    const Type type = s->d.type;
    int64_t counts[2];

    if (option(p, "range") == 'I')
        return (Range){option(p, "il") - 1, option(p, "iu")};
    if (option(p, "range") != 'V')
        return (Range){0, p->n};

    const double low = real_scalar(p, "vl"), high = real_scalar(p, "vu");
    count_eigenvalues(call, s->weighted, low / range->factor, high / range->factor, s->counts);
    fetch(call, s->counts, counts);
    range->least = type == REAL32 ? nextafterf((float)low, INFINITY) : nextafter(low, INFINITY);
    range->most = high;
    return (Range){counts[0], max(counts[0], counts[1])};
}

/* A positive ABSTOL may ask for more than the norm's digits. */
Selection find_eigenvalues(Call *call, const Spectrum *s, const Problem *p, double unit)
{
    const bool bisects = !wants_vectors(p) || real_scalar(p, "abstol") > 0;
    Selection found = {.call = bisects && wants_vectors(p) ? on_stream(call, FIRST_BACKGROUND) : call,
                       .range = {unit, -INFINITY, INFINITY}};

    if (bisects || option(p, "range") == 'V')
        weigh_rows(call, s->d, s->e, s->weighted);
    found.wanted = select_eigenvalues(call, s, p, &found.range);
    found.values =
        rows(bisects ? s->bisected : s->sorted, found.wanted.first, found.wanted.end - found.wanted.first);
    if (is_empty(found.values))
        return found;
    if (found.call != call)
        follow(found.call, call);
    if (bisects)
        bisect(found.call, s->weighted, s->w.type, found.wanted.first, found.values);
    if (wants_vectors(p))
        divide_and_conquer(call, s);
    return found;
}

int64_t send_eigenvalues(const Spectrum *s, const Problem *p, Selection selection)
{
    const Matrix w = rows(s->w, 0, selection.values.rows);

    if (!is_empty(w))
        store_eigenvalues(selection.call, selection.values, selection.range, w);
    download(selection.call, w, host_block(eigenvalues_of(p), 0, 0, w.rows, 1), WHOLE);
    report_found(selection.call, w.rows);
    return w.rows;
}

int64_t solve_tridiagonal(Call *call, const Spectrum *s, const Problem *p, double unit, Matrix z)
{
    const Selection selection = find_eigenvalues(call, s, p, unit);

    if (wants_vectors(p))
        form_vectors(call, s, selection.wanted.first, columns(z, 0, selection.values.rows));
    return send_eigenvalues(s, p, selection);
}
