// The pivot search of a step: the largest element in each slot, across all blocks, and the choice that
// follows.
#pragma once

#include "sytrf_block.cuh"

namespace bunch_kaufman
{

// Of equal elements, LAPACK takes the one with the lowest index in the caller's matrix.
DEVICE int rank_of(int position, bool reversed)
{
    return reversed ? position + 1 : NO_ROW - position;
}

DEVICE int position_with(int rank, bool reversed)
{
    return reversed ? rank - 1 : NO_ROW - rank;
}

// Applies a choice's pivot to the column in its slot, publishes that, and finds the largest element below the
// pivot.
template <class T>
DEVICE void finish_slot(const Block<T> &b, int slot, int part)
{
    const int column = b.step->columns[slot];
    const Interchange interchange = b.fixed.speculations[slot].interchange;
    const Pair<T> multipliers = b.fixed.speculations[slot].multipliers;
    Candidate<T> best = Candidate<T>::none();

#pragma unroll 1
    for (int r = part * WARP + lane_index(); r < b.owned; r += MOST_PARTS * WARP) {
        const int row = b.top + r, position = interchange.position_of(row, b.shared.positions[r]);
        T value = b.in_slot(slot, r);
        if (slot != IMAX_SLOT) {
            add_product(value, b.shared.column_k[r], multipliers.first);
            add_product(value, b.in_slot(IMAX_SLOT, r), multipliers.second);
            value = b.p.hermitian && row == column ? real(value) : value;
            b.in_slot(slot, r) = value;
        }
        publish(at(b.p.updated, row, b.number_of(slot)), value);
        if (position >= interchange.first + interchange.order && row != column)
            best = best.or_better({value, rank_of(position, b.p.reversed), row});
    }
    if (best.is_best_in_warp())
        b.fixed.candidates.of_parts[part][slot] = best;
}

template <class T>
DEVICE void search_slots(const Block<T> &b)
{
    const int part = warp_index() / SLOTS;

    if (part * WARP >= b.owned)
        return;
#pragma unroll
    for (int turn = 0; turn < SLOTS; turn += WARPS)
        finish_slot(b, turn + warp_index() % SLOTS, part);
}

// The columns of later steps are nearly always the next ones in memory.
template <class T>
DEVICE void prefetch_columns(const Block<T> &b)
{
    constexpr int DISTANCE = 5; // beyond all that the next step can want
    const int r = b.own_pivot_number / 2 * PER_SECTOR<T>,
              j = b.step->position + DISTANCE + b.own_pivot_number % 2;

    if (r < b.owned && b.top + r >= j)
        prefetch(at(b.p.a, b.top + r, j));
}

// Two sets of messages take turns: a block can only start the exchange after next when all have finished
// this one.
template <class T>
DEVICE void exchange_candidates(Block<T> &b)
{
    const int sender = thread_index() / SLOTS, slot = b.own_slot;
    const auto message_of = [&](int block) {
        return b.p.messages + unsigned((block * 2 + (b.number & 1)) * MESSAGE_STEP<T> + slot);
    };

    if (sender == MOST_BLOCKS - 1)
        b.fixed.candidates.best_of_parts(slot).message(b.number).send(message_of(block_index()));
    prefetch_columns(b);
    if (sender >= block_count())
        return;
    const T *const on_diagonal = at(b.p.updated, b.step->columns[slot], b.number_of(slot));
    Candidate<T> candidate = Candidate<T>::none();
    T diagonal = 0;
    b.waiter.until([&] {
        const Message<T> message = Message<T>::peek(message_of(sender));
        if (sender == 0)
            diagonal = peek(on_diagonal);
        return candidate.take(message, b.number) && is_written(diagonal);
    });
    b.fixed.candidates.of_blocks[slot][sender] = candidate;
    if (sender == 0)
        b.fixed.diagonals[slot] = diagonal;
}

// rowmax is the largest element of column imax, off its diagonal.
template <class T>
DEVICE Choice choose(const Block<T> &b, Real<T> rowmax)
{
    const Step<T> &step = *b.step;
    const Real<T> imax_diagonal = size_of(b.fixed.speculations[slot_after(Choice::INTERCHANGE)].pivot.first);

    if (step.needs_no_imax() || is_large_enough(size_of(step.diagonal), size_of(step.colmax), rowmax))
        return Choice::KEEP;
    return is_large_enough(imax_diagonal, rowmax) ? Choice::INTERCHANGE : Choice::TWO_BY_TWO;
}

// By a warp. That of IMAX_SLOT makes the choice, while each other one sets up the step that would follow its
// own.
template <class T>
DEVICE void conclude_slot(const Block<T> &b, int slot)
{
    const Interchange interchange = b.fixed.speculations[slot].interchange;
    const int position = interchange.first + interchange.order, k = b.step->columns[slot];
    const auto row_at = [&](int place) {
        const int unmoved = b.shared.row_at[place - b.start];
        return place == interchange.target ? interchange.leaving : unmoved;
    };
    const int second = row_at(position + 1), third = row_at(position + 2);
    const T diagonal = b.fixed.diagonals[slot];
    const Candidate<T> best = b.fixed.candidates.best_of_blocks(slot);

    if (!best.is_best_in_warp())
        return;
    if (slot == IMAX_SLOT && b.number > 0) {
        b.fixed.choice = choose(b, size_of(best.value));
        return;
    }
    const bool needs_no_imax =
        position + 1 >= int(b.p.a.rows) || is_large_enough(size_of(diagonal), size_of(best.value));
    const int imax = needs_no_imax ? k : best.row;
    b.next_steps()[slot] = {
        .columns = {imax, second, second == imax ? k : second, third == imax ? second : third},
        .position = position,
        .k = k,
        .k_number = b.number_of(slot),
        .imax_position = position_with(best.rank, b.p.reversed),
        .diagonal = diagonal,
        .colmax = best.value};
}

template <class T>
DEVICE void conclude_step(const Block<T> &b)
{
#pragma unroll
    for (int turn = 0; turn < SLOTS; turn += WARPS)
        if (turn + warp_index() < SLOTS)
            conclude_slot(b, turn + warp_index());
}

} // namespace bunch_kaufman
