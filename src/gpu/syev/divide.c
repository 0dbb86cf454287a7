/* One depth of the tree at a time. */
#include "divide.h"

#include "gpu/blas/blas.h"
#include "gpu/runtime/arena.h"
#include "tree.h"

static Division carve(Call *call, Matrix d, Matrix e, VectorKind kind, int64_t n, int64_t left_rows)
{
    const int64_t half = largest_node((int)n, 1), quarter = largest_node((int)n, 2);

    return (Division){
        d,
        e,
        kind,
        .values = scratch(call, REAL64, n, 1),
        .sorted = scratch(call, REAL64, n, 1),
        .records = scratch(call, REAL64, MERGE_RECORD * n, 1),
        .u = scratch(call, d.type, n, half),
        .vectors = {scratch(call, d.type, n, quarter), scratch(call, d.type, n, half)},
        .left_vectors = {scratch(call, d.type, left_rows, quarter), scratch(call, d.type, left_rows, half)},
    };
}

Division carve_tridiagonal_division(Call *call, Matrix d, Matrix e, bool is_wanted)
{
    return carve(call, d, e, EIGENVECTORS, is_wanted ? d.rows : 0, 0);
}

Division carve_bidiagonal_division(Call *call, Matrix d, Matrix e, bool is_wanted, bool with_left_vectors)
{
    return carve(call, d, e, RIGHT_VECTORS, is_wanted ? d.rows + 1 : 0, with_left_vectors ? d.rows + 1 : 0);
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

static Matrix vectors_at(const Division *s, VectorKind kind, int depth)
{
    return (kind == LEFT_VECTORS ? s->left_vectors : s->vectors)[depth % 2];
}

static Merges merges_at(const Division *s, VectorKind kind, int depth)
{
    return (Merges){depth, kind, s->d, s->e, s->values, vectors_at(s, kind, depth + 1), s->records};
}

static void merge_vectors(Call *call, const Division *s, VectorKind kind, int depth)
{
    const Merges merges = merges_at(s, kind, depth);
    const int n = (int)s->values.rows;
    const Matrix u = columns(s->u, 0, largest_node(n, depth)), vectors = vectors_at(s, kind, depth);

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

void divide_and_conquer(Call *call, const Division *s)
{
    const VectorKind kinds[] = {s->kind, LEFT_VECTORS};
    const int sides = is_empty(s->left_vectors[1]) ? 1 : 2;
    const Merges root = merges_at(s, s->kind, 0);
    int deepest = 0;

    while (largest_node((int)s->values.rows, deepest + 1) > 1)
        deepest++;
    for (int i = 0; i < sides; i++) {
        const Merges first = merges_at(s, kinds[i], deepest);
        tear_apart(call, &first);
    }
    for (int depth = deepest; depth > 0; depth--) {
        const Merges merges = merges_at(s, s->kind, depth);

        merge_spectra(call, &merges);
        for (int i = 0; i < sides; i++)
            merge_vectors(call, s, kinds[i], depth);
    }
    merge_spectra(call, &root);
    sort_spectrum(call, &root, s->sorted);
}

/* Those for a complex z pass through a buffer that is free by now. */
void form_vectors(Call *call, const Division *s, VectorKind kind, int64_t first, Matrix z)
{
    const Merges root = merges_at(s, kind, 0);
    const Matrix buffer = s->vectors[0];
    const int64_t run = is_complex(z.type) ? buffer.cols : s->u.cols;

    for (int64_t j = 0; j < z.cols; j += run) {
        const Matrix u = columns(s->u, 0, min(run, z.cols - j)), part = columns(z, j, u.cols);

        form_merge_vectors(call, &root, first + j, u);
        multiply_node(call, node_of((int)u.rows, 0, 0), root.halves, u, is_complex(z.type) ? buffer : part);
        if (is_complex(z.type))
            widen(call, buffer, part);
    }
}

void copy_last_merge(Call *call, const Division *from, const Division *to)
{
    copy(call, from->records, to->records);
    copy(call, vectors_at(from, from->kind, 1), vectors_at(to, to->kind, 1));
}
