// A step of the Bunch-Kaufman panel: the columns that it begins with, and what each of its outcomes does.
#pragma once

#include "candidates.cuh"
#include "gpu/kernels/pivots.cuh"

// The outcomes: a pivot of order 1 where it stands, the partner's diagonal element in its place, or both rows
// together. They also number a step's columns: the partner's, and the next first one after each outcome. A
// panel's first step only evaluates a column, and its outcome is PARTNER.
enum { PARTNER, STAY, INTERCHANGE, ORDER_TWO, OUTCOMES };

constexpr int SOURCES = 3; // the distinct columns of A among them

// What a pivot does to the positions. Without an interchange, the two rows are NO_ROW.
struct alignas(16) Move {
    int first, order; // the pivot's positions
    int arriving, leaving, target;

    DEVICE int position_of(int row, int position) const
    {
        return row == arriving ? first + order - 1 : row == leaving ? target : position;
    }
};

// The state at the start of a step.
template <class T>
struct alignas(16) Head {
    // The partner is the row of the first column's largest element, or else its own row
    // if the diagonal is large enough.
    int columns[OUTCOMES];
    int position, row, number; // of the first column; its number is in evaluated
    int target;                // the partner's position
    T diagonal, largest;

    // Then the outcome is STAY, and the other columns are not used.
    DEVICE bool is_alone() const
    {
        return columns[PARTNER] == row;
    }

    DEVICE int source(int i) const
    {
        return columns[i == 0 ? PARTNER : i + 1];
    }

    DEVICE int source_for(int outcome) const
    {
        return outcome == STAY ? columns[STAY] != columns[PARTNER] : larger(outcome - 1, 0);
    }

    DEVICE Move move(int outcome) const
    {
        if (outcome < INTERCHANGE)
            return {position, outcome, NO_ROW, NO_ROW, position};
        return {position, outcome - 1, columns[PARTNER], outcome == INTERCHANGE ? row : columns[STAY],
                target};
    }
};

template <class T>
struct Pivot {
    int order, numbers[2]; // of its columns in evaluated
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
DEVICE Pair<T> in_pivot(int outcome, T in_first, T in_partner)
{
    return {outcome == INTERCHANGE ? in_partner : in_first, outcome == ORDER_TWO ? in_partner : 0};
}

// What an outcome would do.
template <class T>
struct Effect {
    Move move;
    Pair<T> shares; // of the first column and the partner's, to be added to the next
    Pivot<T> pivot;
};
