// The left-looking half of a step: its four columns as A - L W^H, and what each choice of pivot would add to
// them.
#pragma once

#include "sytrf_block.cuh"

namespace bunch_kaufman
{

// Loads that are under way while the rows of W arrive.
template <class T>
struct Prefetched {
    Pair<T> in_tile;
    // Of a thread that speculates: row imax of A on the diagonal and in its slot's column, and column k in
    // that row.
    Pair<T> in_row_imax;
    T in_column_k;
};

template <class T>
DEVICE Pair<T> load_tile(const Block<T> &b, int tile)
{
    const int r = tile * TILE_ROWS + lane_index() / SLOTS, column = b.step->columns[b.own_slot];
    return {b.stored(b.top + smaller(r, b.owned - 1), column),
            b.stored(b.top + smaller(r + TILE_ROWS / 2, b.owned - 1), column)};
}

template <class T>
DEVICE Prefetched<T> start_loads(const Block<T> &b)
{
    Prefetched<T> loaded = {};

    if (warp_index() * TILE_ROWS < b.owned)
        loaded.in_tile = load_tile(b, warp_index());
    if (b.speculates && b.number > 0) {
        const int imax = b.step->imax(), next = b.step->columns[b.own_slot];
        loaded.in_row_imax = {b.stored(imax, imax), b.stored(imax, next)};
        loaded.in_column_k = peek(at(b.p.updated, next, b.step->k_number));
    }
    return loaded;
}

// W in the thread's own pivot's columns, and in the rows that have the numbers of the distinct columns.
template <class T>
DEVICE void fetch_w(Block<T> &b, Pair<T> (&w)[DISTINCT])
{
    const Pivot<T> &pivot = b.own_pivot;
    const int rows[DISTINCT] = {b.step->distinct_column(0), b.step->distinct_column(1),
                                b.step->distinct_column(2)};

    b.waiter.until([&] {
        bool written = true;
#pragma unroll
        for (int i = 0; i < DISTINCT; i++)
            w[i] = {peek(at(b.p.updated, rows[i], pivot.numbers[0])),
                    pivot.order == 2 ? peek(at(b.p.updated, rows[i], pivot.numbers[1])) : 0};
#pragma unroll
        for (const Pair<T> &pair : w)
            written &= is_written(pair.first) && is_written(pair.second);
        return written;
    });
#pragma unroll
    for (int i = 0; i < DISTINCT; i++) {
        b.shared.w_row(i, b.own_pivot_column) = b.adjoint(w[i].first);
        if (pivot.order == 2)
            b.shared.w_row(i, b.own_pivot_column + 1) = b.adjoint(w[i].second);
    }
}

// Those rows of W for all pivots, and their products with row imax of L, which is W(imax, :) D^-1.
template <class T>
DEVICE void gather_rows_of_w(Block<T> &b, const Speculation<T> &latest)
{
    if ((b.own_pivot_number & -WARP) >= b.pivot_count())
        return;
    if (b.own_pivot_number == b.pivot_count() - 1) {
        b.own_pivot = latest.pivot;
        b.own_pivot_column = latest.interchange.first - b.start;
    }
    const bool needs_no_imax = b.step->needs_no_imax();
    Pair<T> w[DISTINCT] = {};
    if (b.own_pivot_number < b.pivot_count())
        fetch_w(b, w);
    if (needs_no_imax)
        return;

    const Pair<T> l = b.own_pivot.divide(w[0]);
    T products[DISTINCT];
    rejoin_lanes();
#pragma unroll
    for (int i = 0; i < DISTINCT; i++)
        products[i] = lanes_sum<WARP>(l.first * b.adjoint(w[i].first) + l.second * b.adjoint(w[i].second));
#pragma unroll
    for (int i = 0; i < DISTINCT; i++)
        if (lane_index() == 0)
            b.fixed.imax_terms[b.own_pivot_number / WARP][i] = products[i];
}

// Row imax of L W^H, on the diagonal and in one of the distinct columns.
template <class T>
DEVICE Pair<T> products_in_row_imax(const Block<T> &b, int distinct)
{
    const int terms = b.step->needs_no_imax() ? 0 : b.pivot_count();
    Pair<T> sums = {0, 0};

#pragma unroll 1
    for (int warp = 0; warp * WARP < terms; warp++) {
        sums.first += b.fixed.imax_terms[warp][0];
        sums.second += b.fixed.imax_terms[warp][distinct];
    }
    return sums;
}

// Finds the pivot of the thread's choice, and its row of L where the next column k would have its diagonal.
template <class T>
DEVICE void speculate(Block<T> &b, const Prefetched<T> &loaded)
{
    const Step<T> &step = *b.step;
    const Choice choice = choice_before(b.own_slot);
    const int imax = step.imax(), next = step.columns[b.own_slot];
    const Pair<T> products = products_in_row_imax(b, step.distinct_number(b.own_slot));
    const T last = b.difference(imax, imax, loaded.in_row_imax.first, products.first);
    const T in_imax = b.adjoint(b.difference(imax, next, loaded.in_row_imax.second, products.second));
    const T in_k = is_written(loaded.in_column_k) ? loaded.in_column_k
                                                  : b.waiter.value_at(at(b.p.updated, next, step.k_number));

    const Interchange interchange = step.interchange(choice);
    Pivot<T> pivot = {
        interchange.order, {step.k_number, b.number_of(IMAX_SLOT)}, step.diagonal, step.colmax, last, {}};
    if (choice == Choice::INTERCHANGE) {
        pivot.numbers[0] = b.number_of(IMAX_SLOT);
        pivot.first = last;
    }
    if (choice == Choice::TWO_BY_TWO)
        pivot.two_by_two = {pivot.first, pivot.below, pivot.last, b.p.hermitian};

    const Pair<T> l = pivot.divide(in_pivot(choice, in_k, in_imax));
    Pair<T> multipliers = {-b.adjoint(l.first), -b.adjoint(l.second)};
    if (choice == Choice::INTERCHANGE)
        multipliers = {0, multipliers.first};
    b.fixed.speculations[b.own_slot] = {interchange, multipliers, pivot};
}

// slots := A - L W^H, in the block's rows
template <class T>
DEVICE void update_slots(const Block<T> &b, const Prefetched<T> &loaded)
{
    const Step<T> &step = *b.step;
    const int column = step.columns[b.own_slot];
    const auto w_row = [&](int slot) { return b.shared.w_rows + step.distinct_number(slot); };

    // The two columns of a pivot have to agree where they cross.
    const int known_row = b.own_slot == IMAX_SLOT && !step.needs_no_imax() ? step.k : NO_ROW;
    const T known = b.adjoint(step.colmax);
    const auto keep = [&](int r, T element, T product) {
        const T value = b.top + r == known_row ? known : b.difference(b.top + r, column, element, product);
        if (r < b.owned)
            b.in_slot(b.own_slot, r) = value;
    };
#pragma unroll 1
    for (int tile = warp_index(); tile * TILE_ROWS < b.owned; tile += WARPS) {
        const int r = tile * TILE_ROWS + lane_index() / SLOTS;
        const Pair<T> elements = tile < WARPS ? loaded.in_tile : load_tile(b, tile);
        const Pair<T> sums =
            b.shared.l.tile_product(tile * TILE_ROWS, step.position - b.start, w_row, DISTINCT);
        keep(r, elements.first, sums.first);
        keep(r + TILE_ROWS / 2, elements.second, sums.second);
    }
}

} // namespace bunch_kaufman
