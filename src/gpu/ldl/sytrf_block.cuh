// What a block of the Bunch-Kaufman panel has, and how it addresses the matrices. sytrf_panel.cu has the
// method.
#pragma once

#include "kernels.h"
#include "strips.cuh"
#include "sytrf_step.cuh"

namespace bunch_kaufman
{

constexpr int THREADS = block_size(512), WARPS = THREADS / WARP;

static_assert(SLOTS == int(SYTRF_SLOTS) && SLOTS == TILE_VECTORS);

// A thread receives one message. Each block's messages have a cache line to themselves.
constexpr int MOST_BLOCKS = THREADS / SLOTS, LINE_BYTES = 128;
template <class T>
constexpr int MESSAGE_STEP = LINE_BYTES / sizeof(Message<T>);

template <class T>
constexpr int PER_SECTOR = 32 / sizeof(T);

// The warps that share the search in a column.
constexpr int MOST_PARTS = larger(WARPS / SLOTS, 1);

// The first of the two warps that work out the choices. They come after those with rows.
constexpr int SPECULATING_WARP = WARPS / 2 - MINIATURE;

// The rows of the panel's first positions are tracked, and those of the steps' look-ahead beyond them.
constexpr int LOOK_AHEAD = 3;

template <class T>
struct Arguments {
    View<T> a, l, factors, updated;
    void *ipiv;
    bool wide_ipiv, reversed, hermitian;
    int64_t *info;
    int32_t *start, *positions, *sources;
    int top, stop, rows; // rows of each block
    Message<T> *messages;
    int *expired;
};

template <class T>
struct Shared {
    using Piece = typename Strips<T>::Piece;

    // First what has a fixed size, so that its addresses are constants.
    struct Fixed {
        Step<T> steps[2][SLOTS]; // after each choice, for even and odd steps
        Speculation<T> speculations[SLOTS];
        Candidates<T, SLOTS, MOST_PARTS, MOST_BLOCKS> candidates;
        T imax_terms[WARPS][DISTINCT]; // each warp's terms of L W^H in row imax
        T diagonals[SLOTS];
        Choice choice;
    } *fixed;
    Piece *w_rows; // W^H for the distinct columns, with their pieces in turn
    Strips<T> l;
    T *column_k, *slots;     // the block's rows of them
    int *positions, *row_at; // the second from the panel's first position on

    ANYWHERE Shared(Layout &layout, int rows, int width)
        : fixed(layout.take<Fixed>(1)), w_rows(layout.take<Piece>(DISTINCT * Strips<T>::count_for(width))),
          l(layout, rows, width), column_k(layout.take<T>(rows)), slots(layout.take<T>(SLOTS * rows)),
          positions(layout.take<int>(rows)), row_at(layout.take<int>(width + LOOK_AHEAD))
    {
    }

    DEVICE T &w_row(int distinct, int j) const
    {
        return w_rows[unsigned(j) / Strips<T>::WIDTH * DISTINCT + unsigned(distinct)]
            .at[unsigned(j) % Strips<T>::WIDTH];
    }
};

// Indices and leading dimensions are below 2^32, which saves half of the instructions.
template <class T>
DEVICE T *at(const View<T> &a, int i, int j)
{
    return a.data + (uint64_t(uint32_t(j)) * uint32_t(a.ld) + uint32_t(i));
}

// As one of its threads sees it.
template <class T>
struct Block {
    const Arguments<T> &p;
    const int width;
    const Shared<T> shared;
    typename Shared<T>::Fixed &fixed;
    const int top, owned; // its rows
    const int start;      // the panel's first position
    const Step<T> *step;
    int number = 0; // of the step
    Waiter waiter;

    // Wherever the slots are worked on side by side.
    const int own_slot = thread_index() % SLOTS;

    // One thread works out each choice. A pivot of order 2 takes longest, so it has a warp to itself.
    const bool speculates =
        thread_index() == (SPECULATING_WARP + (own_slot == slot_after(Choice::TWO_BY_TWO))) * WARP + own_slot;

    // Each of the panel's pivots stays in the registers of one thread, from the last thread down.
    const int own_pivot_number = THREADS - 1 - thread_index();
    Pivot<T> own_pivot = {};
    int own_pivot_column = 0;

    DEVICE explicit Block(const Arguments<T> &arguments)
        : p(arguments), width(int(p.l.cols)), shared(carve_shared<Shared<T>>(p.rows, width)),
          fixed(*shared.fixed), top(p.top + block_index() * p.rows),
          owned(smaller(p.rows, int(p.a.rows) - top)), start(*p.start), step(fixed.steps[0]),
          waiter(p.expired)
    {
    }

    DEVICE int pivot_count() const
    {
        return number - 1;
    }

    DEVICE Step<T> *next_steps() const
    {
        return fixed.steps[unsigned(number + 1) % 2];
    }

    // The column of p.updated that a slot has in this step.
    DEVICE int number_of(int slot) const
    {
        return number * SLOTS + slot;
    }

    DEVICE T &in_slot(int slot, int r) const
    {
        return shared.slots[slot * p.rows + r];
    }

    DEVICE T stored(int i, int j) const
    {
        return *at(p.a, larger(i, j), smaller(i, j));
    }

    // Element (i, j) of A - L W^H, from what is stored for it and that of the product.
    DEVICE T difference(int i, int j, T element, T product) const
    {
        const T value = mirrored(element, p.hermitian && i < j) - product;
        return p.hermitian && i == j ? real(value) : value;
    }

    DEVICE T adjoint(T element) const
    {
        return mirrored(element, p.hermitian);
    }
};

} // namespace bunch_kaufman
