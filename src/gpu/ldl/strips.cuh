// A matrix in shared memory, laid out for products with four vectors at once. It lies in strips whose rows
// have 8 real numbers, and a warp multiplies a tile of 16 rows.
#pragma once

#include "gpu/kernels/common.cuh"

constexpr int TILE_ROWS = 16, TILE_VECTORS = 4;

template <class T>
class Strips
{
public:
    static constexpr int WIDTH = IS_COMPLEX<T> ? 4 : 8;

    // A strip's part of a row or of a vector.
    struct alignas(16) Piece {
        T at[WIDTH];
    };

    // Products take two strips at a time.
    ANYWHERE static int count_for(int columns)
    {
        return int(unsigned(columns + 2 * WIDTH - 1) / (2 * WIDTH) * 2);
    }

    // The last tile may reach beyond the rows, and gives meaningless results there.
    ANYWHERE Strips(Layout &layout, int rows, int columns)
        : height(rows), count(count_for(columns)), pieces(layout.take<Piece>(height * count + TILE_ROWS))
    {
    }

    DEVICE T &operator()(int i, int j) const
    {
        return pieces[unsigned(j) / WIDTH * unsigned(height) + unsigned(i)].at[unsigned(j) % WIDTH];
    }

    // The block's threads share the elements, in the order in which they lie.
    template <class Visit>
    DEVICE void each_element(Visit visit) const
    {
        for (int strip = 0; strip < count; strip++)
            for (int i = thread_index() / WIDTH; i < height; i += thread_count() / WIDTH)
                visit(i, strip * WIDTH + thread_index() % WIDTH);
    }

    // Lane 4 g + q gets rows top + g and top + g + 8 of the product with vector(q), whose pieces lie step
    // apart. Both factors must be zero from their columns to the end of count_for them.
    template <class Vector>
    DEVICE Pair<T> tile_product(int top, int columns, Vector vector, int step) const
    {
        const int g = lane_index() / TILE_VECTORS, q = lane_index() % TILE_VECTORS;
        const Piece *const row = pieces + top + g;

        if constexpr (std::is_same_v<Real<T>, double>)
            return on_tensor_cores(row, vector(g / 2), step, count_for(columns), g % 2, q);
        else
            return by_lanes(row, vector(q), step, count_for(columns));
    }

private:
    int height, count;
    Piece *pieces;

    DEVICE Pair<T> by_lanes(const Piece *row, const Piece *vector, int step, int strips) const
    {
        Pair<T> sums = {0, 0};
#pragma unroll 2
        for (int strip = 0; strip < strips; strip++, row += height, vector += step) {
            const Piece upper = row[0], lower = row[TILE_ROWS / 2], x = *vector;
#pragma unroll
            for (int j = 0; j < WIDTH; j++) {
                add_product(sums.first, upper.at[j], x.at[j]);
                add_product(sums.second, lower.at[j], x.at[j]);
            }
        }
        return sums;
    }

    // A vector takes two of the product's 8 columns: for the real and the imaginary parts.
    DEVICE Pair<T> on_tensor_cores(const Piece *row, const Piece *vector, int step, int strips,
                                   bool imaginary_part, int q) const
    {
        const auto pair = [q](const Piece *piece) {
            if constexpr (IS_COMPLEX<T>)
                return Pair<double>{piece->at[q].re, piece->at[q].im};
            else
                return reinterpret_cast<const Pair<double> *>(piece->at)[q];
        };
        Pair<double> sums[2][2] = {};
#pragma unroll 1
        for (int strip = 0; strip < strips; strip += 2)
#pragma unroll
            for (Pair<double>(&sum)[2] : sums) {
                Pair<double> x = pair(vector);
                if constexpr (IS_COMPLEX<T>)
                    x = imaginary_part ? Pair<double>{x.second, x.first} : Pair<double>{x.first, -x.second};
                add_tile_product(sum, {pair(row), pair(row + TILE_ROWS / 2)}, x);
                row += height;
                vector += step;
            }
        const auto total = [&](int half) {
            return from_parts<T>(sums[0][half].first + sums[1][half].first,
                                 sums[0][half].second + sums[1][half].second);
        };
        return {total(0), total(1)};
    }
};
