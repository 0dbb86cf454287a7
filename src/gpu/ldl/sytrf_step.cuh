// One step of the Bunch-Kaufman panel: the columns that it works on, and what each choice of pivot would do.
// The names are those of LAPACK's sytf2: k is the current column, and imax the row of its largest element,
// colmax.
#pragma once

#include "candidates.cuh"
#include "gpu/kernels/pivots.cuh"

namespace bunch_kaufman
{

// A panel's first step only brings column k up to date, and chooses NONE.
enum class Choice { NONE, KEEP, INTERCHANGE, TWO_BY_TWO };

// A step updates four columns, each in a slot: column imax, and for each choice the column that would be k
// after it.
//
//     slot       0       1                2                       3
//     column     imax    after KEEP       after INTERCHANGE       after TWO_BY_TWO
//     of A       imax    k + 1            k + 1, or k if that     k + 2, or k + 1 if that
//                                         is imax                 is imax
constexpr int IMAX_SLOT = 0, SLOTS = 4;

ANYWHERE constexpr int slot_after(Choice choice)
{
    return int(choice);
}

// IMAX_SLOT stands for NONE.
DEVICE Choice choice_before(int slot)
{
    return Choice(slot);
}

// Columns of A among the slots. That after KEEP is always one of the others.
constexpr int DISTINCT = 3;

// What a pivot does to the positions of rows. Without an interchange, the two rows are NO_ROW.
struct alignas(16) Interchange {
    int first, order; // the pivot's positions
    int arriving, leaving,
        target; // one row comes to the pivot's last position, and the other goes to its place

    DEVICE int position_of(int row, int position) const
    {
        return row == arriving ? first + order - 1 : row == leaving ? target : position;
    }
};

// What is known when a step begins.
template <class T>
struct alignas(16) Step {
    int columns[SLOTS]; // of A. imax is k itself if the diagonal is large enough.
    int position, k;    // that of row k, and the row
    int k_number;       // its column in Arguments::updated
    int imax_position;
    T diagonal, colmax; // with their signs

    DEVICE int imax() const
    {
        return columns[IMAX_SLOT];
    }

    // Then the choice is KEEP, and only its slot is used.
    DEVICE bool needs_no_imax() const
    {
        return imax() == k;
    }

    // Number 0 is imax.
    DEVICE int distinct_column(int number) const
    {
        constexpr int SLOT_OF[DISTINCT] = {IMAX_SLOT, slot_after(Choice::INTERCHANGE),
                                           slot_after(Choice::TWO_BY_TWO)};
        return columns[SLOT_OF[number]];
    }

    DEVICE int distinct_number(int slot) const
    {
        const Choice choice = choice_before(slot);

        if (choice == Choice::KEEP)
            return columns[slot_after(Choice::KEEP)] != imax();
        return int(choice == Choice::INTERCHANGE) + 2 * int(choice == Choice::TWO_BY_TWO);
    }

    DEVICE Interchange interchange(Choice choice) const
    {
        if (choice == Choice::NONE || choice == Choice::KEEP)
            return {position, choice == Choice::KEEP, NO_ROW, NO_ROW, position};
        if (choice == Choice::INTERCHANGE)
            return {position, 1, imax(), k, imax_position};
        return {position, 2, imax(), columns[slot_after(Choice::KEEP)], imax_position};
    }
};

// A block of D: [first] or [first below^H; below last].
template <class T>
struct Pivot {
    int order, numbers[2]; // of its columns in Arguments::updated
    T first, below, last;
    TwoByTwo<T> two_by_two;

    // w D^-1. Quotients, not reciprocals: that of a subnormal pivot is infinite.
    DEVICE Pair<T> divide(Pair<T> w) const
    {
        if (order == 2)
            return two_by_two.divide_row(w);
        return {first == T(0) ? w.first : quotient(w.first, first), 0};
    }
};

// A row's elements in the pivot's columns.
template <class T>
DEVICE Pair<T> in_pivot(Choice choice, T in_k, T in_imax)
{
    return {choice == Choice::INTERCHANGE ? in_imax : in_k, choice == Choice::TWO_BY_TWO ? in_imax : 0};
}

// What a choice would do.
template <class T>
struct Speculation {
    Interchange interchange;
    Pair<T> multipliers; // the column in its slot gains column k and column imax times these
    Pivot<T> pivot;
};

} // namespace bunch_kaufman
