// What the kernels of divide and conquer share. In the basis of its halves' eigenvectors, a node is
// D + rho z z^T. A row of that is deflated if its z is negligible. Of the others, those with nearly equal d
// form a group, which rotations turn into deflated rows and one pole of the secular equation
//
//     f(x) = 1 + the sum of weight_g / (pole_g - x) = 0.
//
// Eigenvalue i of the node takes the place of d_i. All scalars are in double precision.
//
// A node of a bidiagonal B is a run of its columns, and the rows that lie within them. With a last row of
// zeros it is square, and its last vectors span the null spaces. The row that couples two halves takes the
// place of the first one's zeros, so B^T B has the same form, with that row for z and the squares of the
// singular values in D. A root's left vector has -1 in that row, and elsewhere the right one's elements times
// the halves' singular values. A null vector has a negative mark for its value.
#pragma once

#include "gpu/kernels/common.cuh"
#include "kernels.h"
#include "tree.h"

constexpr int MERGE_THREADS = block_size(256);

struct Ranked {
    double d, z;
    int64_t row;
};

// A row that was rotated out of its group has the vector along z over the group's rows up to its own rank,
// and across in the row that came next.
struct Member {
    static constexpr int NONE = -1;

    double z, along, across;
    int rank, group, next; // the last of a group has no next, and its root
};

// The difference between a pole and a root is taken through the nearest pole, so that it has all its digits.
struct alignas(16) Root {
    double origin, offset;

    DEVICE double below(double pole) const
    {
        return (pole - origin) - offset;
    }
};

struct alignas(16) Pole {
    double place, weight;
};

// Poles and roots are in a unit that brings the coupling of the node's halves near 1.
struct Summary {
    double unit;
    int64_t groups;
};

// Each array has an element for each row. Those for ranks and groups count from the node's first row.
template <class R>
struct Level {
    int n, depth, lanes;
    VectorKind kind;
    const R *d, *e;
    double *values;
    View<R> halves;
    Pole *poles, *numerators; // element i of a root's vector is numerators[i].weight / (its place - the root)
    Pole *left_numerators;
    Root *roots;
    Summary *summaries;
    Ranked *ranked;
    Member *members;
    int64_t *owners; // the last row of each group

    Level(const Merges &m)
        : n(int(m.values.rows)), depth(m.depth),
          lanes(largest_node(n, depth) > TUNED(merge_thread_rows) ? WARP : 1), kind(m.kind),
          d(elements<R>(m.d)), e(elements<R>(m.e)), values(elements<double>(m.values)),
          halves(view<R>(m.halves))
    {
        static_assert(3 * sizeof(Pole) + sizeof(Root) + sizeof(Summary) + sizeof(Ranked) + sizeof(Member) +
                          sizeof(int64_t) <=
                      MERGE_RECORD * sizeof(double));
        Layout layout{m.records.data, 0};

        poles = layout.take<Pole>(n);
        numerators = layout.take<Pole>(n);
        left_numerators = layout.take<Pole>(n);
        roots = layout.take<Root>(n);
        summaries = layout.take<Summary>(n);
        ranked = layout.take<Ranked>(n);
        members = layout.take<Member>(n);
        owners = layout.take<int64_t>(n);
    }

    // In small nodes a thread works on an item by itself, and in others a warp does.

    Grid grid(int64_t items) const
    {
        return independent_blocks(divide_up(items * lanes, MERGE_THREADS), MERGE_THREADS);
    }

    DEVICE int item() const
    {
        return (block_index() * MERGE_THREADS + thread_index()) / lanes;
    }

    DEVICE int lane() const
    {
        return thread_index() & (lanes - 1);
    }

    DEVICE double sum(double part) const
    {
        return lanes > 1 ? lanes_sum<WARP>(part) : part;
    }

    DEVICE Node node(int row) const
    {
        return node_of(n, depth, row);
    }
};
