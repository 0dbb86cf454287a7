// The search for the largest element of columns whose rows are divided among the blocks of a launch.
#pragma once

#include "gpu/kernels/waiting.cuh"

// A message's tag holds the number of the exchange, a rank and a row.
constexpr int INDEX_BITS = 20, NO_ROW = (1 << INDEX_BITS) - 1;

// Of equal elements, the one with the higher rank is taken. Ranks go from 1 to NO_ROW.
template <class T>
struct alignas(16) Candidate {
    T value;
    int rank, row;

    DEVICE static Candidate none()
    {
        return {0, 0, NO_ROW};
    }

    // Magnitudes are compared by their bits, so that even NaNs have an order.
    DEVICE uint64_t size() const
    {
        if constexpr (IS_COMPLEX<T>)
            return bits_of(size_of(value));
        else
            return Bits<T>(bits_of(value) << 1);
    }

    // Without branches, which would take longer.
    DEVICE Candidate or_better(Candidate other) const
    {
        const bool larger_size = other.size() > size(), tie = other.size() == size(),
                   higher = other.rank > rank;
        const bool yields = larger_size || (tie && higher);
        return {yields ? other.value : value, yields ? other.rank : rank, yields ? other.row : row};
    }

    // True in one lane.
    DEVICE bool is_best_in_warp() const
    {
        const uint32_t high = uint32_t(size() >> (8 * sizeof(Real<T>) - 32)), low = uint32_t(size());
        bool best = high == warp_max(high);
        if (const uint32_t lanes = warp_vote(best); (lanes & (lanes - 1)) == 0)
            return best;
        best &= low == warp_max(best ? low : 0);
        best &= uint32_t(rank) == warp_max(best ? uint32_t(rank) : 0);
        return lane_index() == lowest_lane(warp_vote(best));
    }

    DEVICE Message<T> message(int exchange) const
    {
        return {value, (uint64_t(exchange) << INDEX_BITS | uint32_t(rank)) << INDEX_BITS | uint32_t(row)};
    }

    // False, with no change, if the message belongs to another exchange.
    DEVICE bool take(const Message<T> &message, int exchange)
    {
        const uint64_t tag = message.tag();
        if (tag >> 2 * INDEX_BITS != uint64_t(exchange))
            return false;
        *this = {message.value(), int(tag >> INDEX_BITS & NO_ROW), int(tag & NO_ROW)};
        return true;
    }
};

// A block's candidates for several columns, in shared memory. Those that nobody stores stay none.
template <class T, int COLUMNS, int PARTS, int BLOCKS>
struct Candidates {
    Candidate<T> of_parts[PARTS][COLUMNS];
    Candidate<T> of_blocks[COLUMNS][BLOCKS + 1]; // the spare one spreads the columns over the banks

    // By COLUMNS * BLOCKS threads.
    DEVICE void clear()
    {
        const int column = thread_index() % COLUMNS, i = thread_index() / COLUMNS;
        of_blocks[column][i] = Candidate<T>::none();
        if (i < PARTS)
            of_parts[i][column] = Candidate<T>::none();
    }

    DEVICE Candidate<T> best_of_parts(int column) const
    {
        return fold<PARTS>(&of_parts[0][column], COLUMNS, Better{});
    }

    // Among those that fall to this lane.
    DEVICE Candidate<T> best_of_blocks(int column) const
    {
        return fold<larger(BLOCKS / WARP, 1)>(&of_blocks[column][lane_index() % BLOCKS], WARP, Better{});
    }

    struct Better {
        DEVICE Candidate<T> operator()(Candidate<T> a, Candidate<T> b) const
        {
            return a.or_better(b);
        }
    };
};
