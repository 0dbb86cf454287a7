// Up to 32 reflectors in a block's shared memory, applied to columns in any memory by the tensor cores. Those
// compute in double precision, whatever the scalar type is.
//
// The columns of V are in the order of their application, and H_j = I - f_j v_j v_j^H. Then C := C + V Z,
// where z_j = -f_j (v_j^H C + the sum of v_j^H v_i z_i over i < j). That is solved in groups of 8, from a
// triangle of 8 by 8 tiles: those of V^H V, and on the diagonal the tiles that solve for one group.
//
// A warp takes 16 columns of C, transposed, and needs no barrier for them. It reads them twice, TILES times 8
// rows at a time.
#pragma once

#include "batch.cuh"

template <class T, int TILES>
class BlockReflector
{
public:
    static constexpr int MOST_WIDTH = sizeof(T) > 8 ? 16 : 32;

    // width is a multiple of 8. With this leading dimension, four
    // rows of four columns lie in different banks.
    ANYWHERE BlockReflector(Layout &layout, int most_rows, int width)
        : ld(padded(most_rows) + 4), v(layout.take<T>(ld * width)),
          triangle(layout.take<Pair<T>>(tile_number(width / 8, 0) * WARP))
    {
    }

    DEVICE Strided<T> matrix() const
    {
        return {v, rows, count, 1, ld, false};
    }

    // V(i, j) := change(from(i, j), i, j), with zeros around it. from may be V itself.
    template <class Change>
    DEVICE void fill(const Strided<T> &from, Change change)
    {
        rows = from.rows;
        count = from.cols;
#pragma unroll 1
        for (int i = thread_index(); i < padded(rows); i += thread_count())
#pragma unroll 1
            for (int left = 0; left < count; left += COLUMNS) {
                const int end = i < rows ? count - left : 0;
                T values[COLUMNS] = {};
                from.load({i, left, 0, 1, end}, values);
#pragma unroll
                for (int j = 0; j < COLUMNS; j++)
                    if (left + j / 8 * 8 < count)
                        v[i + (left + j) * ld] = j < end ? change(values[j], i, left + j) : 0;
            }
    }

    // The caller fills the columns itself, down to filled_rows.
    DEVICE void reserve(int new_rows, int new_count, int filled_rows)
    {
        rows = new_rows;
        count = new_count;
#pragma unroll 1
        for (int i = filled_rows + thread_index(); i < padded(rows); i += thread_count())
            for (int j = 0; j < count; j++)
                v[i + j * ld] = 0;
        for (int i = count * ld + thread_index(); i < (count + 7) / 8 * 8 * ld; i += thread_count())
            v[i] = 0;
    }

    // From a published V, and f_j = factor(j). The barriers publish V^H V, free its diagonal tiles, and
    // publish what replaces them.
    template <class Factor>
    DEVICE void prepare(Factor factor)
    {
        const int group = thread_index() / 8, column = thread_index() % 8;
        const bool solves = 8 * group < count;
        T z[8];

#pragma unroll
        for (int j = 0; j < 8; j++)
            z[j] = 8 * group + j < count ? -factor(8 * group + j) : 0;
        for (int left = COLUMNS * warp_index(); left < count; left += COLUMNS * warp_count())
            store_products(left);
        sync_block();

#pragma unroll
        for (int j = 0; j < 8 && solves; j++) {
            T sum = Real<T>(j == column);
#pragma unroll
            for (int i = 0; i < j; i++)
                add_product(sum, tile(group, group)[8 * j + i], z[i]);
            z[j] = z[j] * sum;
        }
        sync_block();
#pragma unroll
        for (int j = 0; j < 8 && solves; j++)
            tile(group, group)[8 * j + column] = z[j];
        sync_block();
    }

    // To the columns of both matrices, which have V's rows. It ends with a barrier.
    DEVICE void apply(const Strided<T> &one, const Strided<T> &other = {}) const
    {
        const int split = (one.cols + COLUMNS - 1) / COLUMNS * COLUMNS;

        for (int left = COLUMNS * warp_index(); left < split + other.cols; left += COLUMNS * warp_count())
            warp_apply(left < split ? one.corner(0, left) : other.corner(0, left - split));
        sync_block();
    }

private:
    static constexpr int COLUMNS = 16, GROUPS = MOST_WIDTH / 8, PARTS = IS_COMPLEX<T> ? 2 : 1;

    // A lane's share of 16 by 8 real and imaginary parts.
    struct Fragment {
        Pair<double> parts[PARTS][2];
    };

    const int ld;
    T *const v;
    Pair<T> *const triangle;
    int rows = 0, count = 0;

    ANYWHERE static int padded(int height)
    {
        return (height + 8 * TILES - 1) / (8 * TILES) * (8 * TILES);
    }

    ANYWHERE static int tile_number(int j, int i)
    {
        return j * (j + 1) / 2 + i;
    }

    // By rows.
    DEVICE T *tile(int j, int i) const
    {
        return reinterpret_cast<T *>(triangle + tile_number(j, i) * WARP);
    }

    DEVICE static int g()
    {
        return lane_index() / 4;
    }

    DEVICE static int q()
    {
        return lane_index() % 4;
    }

    DEVICE static Pair<double> part_of(Pair<T> x, int part)
    {
        return {part ? imaginary(x.first) : real(x.first), part ? imaginary(x.second) : real(x.second)};
    }

    DEVICE static Pair<T> narrowed(const Fragment &x, int half)
    {
        const Pair<double> re = x.parts[0][half], im = x.parts[PARTS - 1][half];
        return {from_parts<T>(Real<T>(re.first), Real<T>(im.first)),
                from_parts<T>(Real<T>(re.second), Real<T>(im.second))};
    }

    // c += a b^T
    DEVICE static void multiply_add(Fragment &c, const Fragment &a, Pair<T> b)
    {
        add_tile_product(c.parts[0], a.parts[0], part_of(b, 0));
        if constexpr (IS_COMPLEX<T>) {
            add_tile_product(c.parts[1], a.parts[0], part_of(b, 1));
            add_tile_product(c.parts[0], a.parts[1], part_of({-b.first, -b.second}, 1));
            add_tile_product(c.parts[1], a.parts[1], part_of(b, 0));
        }
    }

    // Of C^T, from row top of C on. A lane's two neighbours stand for rows q and q + 4, so that each access
    // takes whole sectors.
    DEVICE static void load(Fragment (&x)[TILES], const Strided<T> &c, int top)
    {
        T own[2][2 * TILES] = {};
#pragma unroll
        for (int half = 0; half < 2; half++)
            c.load(c.every(4, top + q(), g() + 8 * half), own[half]);
#pragma unroll
        for (int t = 0; t < TILES; t++)
#pragma unroll
            for (int i = 0; i < 2 * PARTS; i++)
                x[t].parts[i / 2][i % 2] = part_of({own[i % 2][2 * t], own[i % 2][2 * t + 1]}, i / 2);
    }

    DEVICE static void store(const Fragment (&x)[TILES], const Strided<T> &c, int top)
    {
#pragma unroll
        for (int half = 0; half < 2; half++) {
            T own[2 * TILES];
#pragma unroll
            for (int i = 0; i < 2 * TILES; i++)
                own[i] = i % 2 ? narrowed(x[i / 2], half).second : narrowed(x[i / 2], half).first;
            c.store(c.every(4, top + q(), g() + 8 * half), own);
        }
    }

    // w += (V^H c)^T
    DEVICE void project(const Strided<T> &c, Fragment (&w)[GROUPS]) const
    {
#pragma unroll 1
        for (int top = 0; top < rows; top += 8 * TILES) {
            Fragment x[TILES];
            load(x, c, top);
#pragma unroll
            for (int j = 0; j < GROUPS && 8 * j < count; j++) {
                const T *const own = v + top + q() + (8 * j + g()) * ld;
#pragma unroll
                for (int t = 0; t < TILES; t++)
                    multiply_add(w[j], x[t], {conjugate(own[8 * t]), conjugate(own[8 * t + 4])});
            }
        }
    }

    // Columns left to left + 15 of V^H V.
    DEVICE void store_products(int left) const
    {
        Fragment w[GROUPS] = {};

        project(matrix().corner(0, left), w);
#pragma unroll
        for (int j = 0; j < GROUPS && 8 * j < count; j++)
#pragma unroll
            for (int half = 0; half < 2 && left / 8 + half <= j; half++) {
                T *const own = tile(j, left / 8 + half) + 16 * q() + g();
                own[0] = narrowed(w[j], half).first;
                own[8] = narrowed(w[j], half).second;
            }
    }

    DEVICE void warp_apply(const Strided<T> &c) const
    {
        Fragment z[GROUPS] = {};

        project(c, z);
#pragma unroll
        for (int j = 0; j < GROUPS && 8 * j < count; j++) {
            Fragment w = z[j];
            z[j] = {};
#pragma unroll
            for (int i = 0; i <= j; i++)
                multiply_add(i < j ? w : z[j], i < j ? z[i] : w,
                             triangle[tile_number(j, i) * WARP + lane_index()]);
        }
#pragma unroll 1
        for (int top = 0; top < rows; top += 8 * TILES) {
            Fragment x[TILES];
            load(x, c, top);
#pragma unroll
            for (int j = 0; j < GROUPS && 8 * j < count; j++) {
                const T *const own = v + top + g() / 2 + g() % 2 * 4 + (8 * j + 2 * q()) * ld;
#pragma unroll
                for (int t = 0; t < TILES; t++)
                    multiply_add(x[t], z[j], {own[8 * t], own[8 * t + ld]});
            }
            store(x, c, top);
        }
    }
};
