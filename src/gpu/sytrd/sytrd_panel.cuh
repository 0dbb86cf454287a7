// One panel of the reduction to tridiagonal form (LAPACK's latrd), in one launch.
//
// The matrix B that reflector i acts on is A - V W^H - W V^H, and is never formed. With x the scaled tail of
// column i, g column i + 1 of B and y = B x, the reflector is v = e_(i+1) + s x and B v = g + s y. So the
// product does not wait for the norm, and a column needs two grid barriers:
//
//   publish   each block writes its rows of x, and their largest exponent
//   -------   x is complete
//   multiply  A x by symv.cuh; the products of x with V, W, itself and column i + 1, each by one block
//   -------   all partial sums are complete
//   combine   each block computes its rows of v, of w and of the next column
//
// A block owns consecutive rows, and keeps V, W, the diagonal and the current column of them in shared
// memory.
//
// An Exchange turns a device's parts of A x into the whole.
#pragma once

#include "kernels.h"
#include "symv.cuh"

namespace latrd
{

using symv::THREADS;
using symv::WARPS;

// The threads that share the sums of one row. More of them would take longer to combine than they save.
constexpr int MOST_GROUPS = 16;

// V and W are interleaved: vector 2k is v_k and vector 2k + 1 is w_k. In V W^H + W V^H, each meets its
// partner.
DEVICE int partner(int vector)
{
    return vector ^ 1;
}

// With all columns on one device, its parts are the whole.
template <class T, class Share>
struct Exchange {
    // Offers the block's rows, each of which is part_of(row). The terms of y may be overwritten afterwards.
    template <class Part>
    DEVICE void offer_rows(const Share &, int, int, Part) const
    {
    }

    // What remains to be added of a part that has been offered.
    DEVICE static T unoffered(T part)
    {
        return part;
    }

    // Adds the offers for row r that fall to one of so many groups.
    DEVICE void add_offers(const Share &, int, int, int, int, T &) const {}

    // From the lanes' parts of x^H A x on this device, to their parts of the whole.
    DEVICE static Real<T> whole_form(const Share &, int, Real<T> part)
    {
        return part;
    }

    DEVICE void note_row(const Share &, int, int, T, T) const {}
};

template <class T, class Share>
struct Arguments {
    View<T> a, own, vwv; // of a, only the panel and the next column are used
    Real<T> *d, *e;
    T *tau;
    int width, rows, headroom, cached_tiles; // rows of each block
    T *x;
    T *dots;  // each vector^H x; then s; then (A x)(i+1)
    T *forms; // each block's share of x^H A x
    symv::Workspace<T, Share> sums;
    uint32_t *barrier, *exponents;
    int *expired;
    Exchange<T, Share> exchange;
};

template <class T>
struct Scalars {
    Reflector<T> h;
    Real<T> along_v; // w = tau B v + along_v v
    T first_w;       // its element i + 1
};

template <class T>
struct Shared {
    int groups;
    T *strip_sums, *warp_sums, *vectors, *column;
    Real<T> *diagonal;
    Pair<T> *terms;   // of g and of y, for each group and row
    Pair<T> *weights; // of each vector in g and in y
    Scalars<T> *scalars;

    // The last warp is left free for the scalars.
    ANYWHERE Shared(Layout &layout, int rows, int width)
        : groups(smaller(larger((THREADS<T> - WARP) / rows, 1), MOST_GROUPS))
    {
        strip_sums = layout.take<T>(WARPS<T> * symv::STRIP<T>);
        warp_sums = layout.take<T>(WARPS<T>);
        vectors = layout.take<T>(2 * width * rows);
        diagonal = layout.take<Real<T>>(rows);
        column = layout.take<T>(rows);
        terms = layout.take<Pair<T>>(groups * rows);
        weights = layout.take<Pair<T>>(2 * width);
        scalars = layout.take<Scalars<T>>(1);
    }
};

template <class T, class Share>
class Panel
{
public:
    DEVICE explicit Panel(const Arguments<T, Share> &arguments)
        : p(arguments), shared(carve_shared<Shared<T>>(p.rows, p.width)), top(share().block() * p.rows),
          owned(larger(smaller(p.rows, order() - top), 0))
    {
        for (int r = thread_index(); r < owned; r += THREADS<T>) {
            shared.diagonal[r] = share().owns(top + r) ? real(p.own(top + r, share().local(top + r))) : 0;
            shared.column[r] = p.a(top + r, 0);
        }
        // A larger matrix has used x before.
        for (int r = thread_index(); share().block() == 0 && r < symv::STRIP<T> * share().devices;
             r += THREADS<T>)
            p.x[order() + r] = 0;
    }

    // tau(i) holds alpha until the reflector is known.
    DEVICE void publish(int i) const
    {
        uint32_t exponent = 0;
        for (int r = thread_index(); r < owned; r += THREADS<T>) {
            const T x = top + r > i + 1 ? shared.column[r] : 0;
            p.x[top + r] = x;
            exponent = larger(exponent, biased_exponent(x));
            if (top + r == i + 1)
                p.tau[i] = shared.column[r];
        }
        exponent = warp_max(exponent);
        if (lane_index() == 0 && exponent > 0)
            atomic_max(p.exponents + i, exponent);
    }

    DEVICE int exponent_of(int i) const
    {
        return exponent_above<T>(p.exponents[i], p.headroom);
    }

    DEVICE void multiply(int i, int exponent, symv::Sweep<T, Share> &sweep) const
    {
        const Real<T> factor = power_of_two<T>(-exponent);
        Real<T> form = sweep.multiply(p.x, factor, shared.strip_sums);

        // The first blocks have the most strips, so the last ones go first.
        for (int k = share().blocks() - 1 - share().block(); k < 2 * i + 2; k += share().blocks())
            store_dot(i, k, exponent);
        for (int r = thread_index(); r < owned; r += THREADS<T>) {
            const T x = own_x(i, r, factor);
            form += shared.diagonal[r] * real_dot(x, x);
        }
        const T total = block_sum<WARPS<T>>(T(form), shared.warp_sums);
        if (thread_index() == 0)
            p.forms[share().block()] = total;
    }

    // The first barrier publishes the weights and the scalars, the second the terms.
    DEVICE void combine(int i, int exponent) const
    {
        const Real<T> factor = power_of_two<T>(-exponent);

        if (warp_index() == WARPS<T> - 1)
            find_scalars(i);
        each_term([&](int r, int group, Pair<T> &terms) {
            terms.first = group == 0 && top + r > i ? p.a.symmetric(top + r, i + 1, true) : 0;
            terms.second = p.sums.gather(top + r, group, shared.groups);
        });
        sync_block();
        p.exchange.offer_rows(share(), i, owned, [&](int r) {
            T y = own_x(i, r, factor) * shared.diagonal[r];
            for (int group = 0; group < shared.groups; group++)
                y += shared.terms[group * p.rows + r].second;
            return y;
        });
        each_term([&](int r, int group, Pair<T> &terms) {
            Pair<T> sum = {terms.first, p.exchange.unoffered(terms.second)};
#pragma unroll 4
            for (int k = group; k < 2 * i; k += shared.groups) {
                add_product(sum.first, -shared.vectors[k * p.rows + r], shared.weights[k].first);
                add_product(sum.second, -shared.vectors[k * p.rows + r], shared.weights[k].second);
            }
            p.exchange.add_offers(share(), i, r, group, shared.groups, sum.second);
            terms = sum;
        });
        sync_block();
        for (int r = thread_index(); r < owned; r += THREADS<T>)
            finish_row(i, r, own_x(i, r, factor));
    }

private:
    const Arguments<T, Share> &p;
    const Shared<T> shared;
    const int top, owned;

    DEVICE const Share &share() const
    {
        return p.sums.tiling.share;
    }

    DEVICE int order() const
    {
        return int(p.a.rows);
    }

    DEVICE T own_x(int i, int r, Real<T> factor) const
    {
        return top + r > i + 1 ? shared.column[r] * factor : 0;
    }

    DEVICE const T *vector(int k) const
    {
        return &p.vwv(0, k / 2 + k % 2 * p.width);
    }

    template <class Visit>
    DEVICE void each_term(Visit visit) const
    {
        for (int k = thread_index(); k < shared.groups * p.rows; k += THREADS<T>)
            if (k % p.rows < owned)
                visit(k % p.rows, k / p.rows, shared.terms[k]);
    }

    DEVICE void store_dot(int i, int k, int exponent) const
    {
        const bool squares = k == 2 * i;
        const T *other = squares ? p.x : k < 2 * i ? vector(k) : &p.a(0, i + 1);
        const Real<T> factor = power_of_two<T>(-exponent), other_factor = squares ? factor : 1;
        const T alpha = squares && thread_index() == 0 ? p.tau[i] : 0;
        T dot = 0;

#pragma unroll 4
        for (int r = i + 2 + thread_index(); r < order(); r += THREADS<T>)
            add_product(dot, conjugate(other[r] * other_factor), p.x[r] * factor);
        dot = block_sum<WARPS<T>>(dot, shared.warp_sums);
        if (thread_index() == 0 && squares) {
            const Reflector<T> h = make_reflector(alpha, real(dot), exponent);
            p.e[i] = h.beta;
            p.tau[i] = h.tau;
            dot = h.scale;
        }
        if (thread_index() == 0)
            p.dots[k] = dot;
        sync_block();
    }

    // v^H B v = g(i+1) + 2 Re(s y(i+1)) + |s|^2 x^H y, and each block works these three out for itself.
    DEVICE void find_scalars(int i) const
    {
        const Reflector<T> h = {p.e[i], p.tau[i], p.dots[2 * i]};
        Real<T> g = real(p.a(i + 1, i + 1)), g_lost = 0, form = 0;
        T y = p.dots[2 * i + 1], y_lost = 0;

#pragma unroll 5
        for (int block = lane_index(); block < share().blocks(); block += WARP)
            form += real(p.forms[block]);
        form = p.exchange.whole_form(share(), i, form);
#pragma unroll 2
        for (int k = 2 * lane_index(); k < 2 * i; k += 2 * WARP) {
            const Pair<T> v = {vector(k)[i + 1], p.dots[k]}, w = {vector(k + 1)[i + 1], p.dots[k + 1]};
            shared.weights[partner(k)] = {conjugate(v.first), v.second};
            shared.weights[partner(k + 1)] = {conjugate(w.first), w.second};
            g_lost += 2 * real_dot(v.first, w.first);
            y_lost += v.first * w.second + w.first * v.second;
            form -= 2 * real_dot(v.second, w.second);
        }
        g -= warp_sum(g_lost);
        y -= warp_sum(y_lost);
        form = warp_sum(form);

        const T first = h.scale * y;
        const Real<T> along_v =
            -real_dot(h.tau, h.tau) / 2 * (g + 2 * real(first) + real_dot(h.scale, h.scale * form));
        if (lane_index() == 0)
            *shared.scalars = {h, along_v, h.tau * (first + g) + along_v};
    }

    DEVICE void finish_row(int i, int r, T x) const
    {
        const Scalars<T> s = *shared.scalars;
        const int row = top + r;
        T g = 0, y = p.exchange.unoffered(x * shared.diagonal[r]), v = 0, w = 0;

#pragma unroll 4
        for (int group = 0; group < shared.groups; group++) {
            g += shared.terms[group * p.rows + r].first;
            y += shared.terms[group * p.rows + r].second;
        }
        if (row > i) {
            v = row == i + 1 ? 1 : s.h.scale * x;
            w = s.h.tau * (g + s.h.scale * y) + v * s.along_v;
            p.a(row, i) = row == i + 1 ? s.h.beta : v;
        } else if (row == i) {
            p.a(i, i) = p.d[i] = real(shared.column[r]);
        }
        p.vwv(row, i) = p.vwv(row, i + 2 * p.width) = shared.vectors[2 * i * p.rows + r] = v;
        p.vwv(row, i + p.width) = shared.vectors[(2 * i + 1) * p.rows + r] = w;
        p.exchange.note_row(share(), i, row, v, w);
        shared.column[r] = g - v * conjugate(s.first_w) - w;
    }
};

template <class T, class Share>
DEVICE void reduce_columns(const Arguments<T, Share> &p)
{
    const Panel<T, Share> panel(p);
    symv::Sweep<T, Share> sweep(p.own, p.sums, p.cached_tiles);
    GridBarrier barrier(p.barrier, p.expired);

    for (int i = 0; i < p.width; i++) {
        panel.publish(i);
        barrier.pass(p.sums.tiling.share.blocks());
        const int exponent = panel.exponent_of(i);
        panel.multiply(i, exponent, sweep);
        barrier.pass(p.sums.tiling.share.blocks());
        panel.combine(i, exponent);
    }
}

// Where each part of the workspace starts.
struct Offsets {
    int64_t dots, forms, sums;

    Offsets(int64_t n, int64_t width, int64_t blocks, int devices)
        : dots(n + int64_t(SYTRD_PADDING) * devices), forms(dots + 2 * width), sums(forms + blocks)
    {
    }
};

template <class T, class Share>
int64_t work_elements(Share share, int64_t n, int64_t width, int64_t blocks)
{
    return Offsets(n, width, blocks, share.devices).sums +
           symv::Tiling<T, Share>(share, n, blocks).workspace();
}

template <class T>
size_t shared_bytes(int64_t n, int64_t width, int64_t blocks)
{
    return bytes_for<Shared<T>>(int(divide_up(n, blocks)), int(width));
}

template <class T, class Share>
Arguments<T, Share> arguments_for(const Call *call, const SytrdPanel &panel, Matrix own, Share share,
                                  int64_t blocks)
{
    const Tridiagonal &rest = panel.rest;
    const int64_t n = rest.a.rows;
    const int width = int(panel.vwv.cols / 3);
    const Offsets offsets(n, width, blocks, share.devices);
    T *const memory = elements<T>(panel.work);
    uint32_t *const counters = elements<uint32_t>(panel.counters);

    return {view<T>(rest.a),
            view<T>(own),
            view<T>(panel.vwv),
            elements<Real<T>>(rest.d),
            elements<Real<T>>(rest.e),
            elements<T>(rest.tau),
            width,
            int(divide_up(n, blocks)),
            headroom_for(n),
            int(TUNED(sytrd_cached_tiles)),
            memory,
            memory + offsets.dots,
            memory + offsets.forms,
            {memory + offsets.sums, {share, n, blocks}},
            counters + width,
            counters,
            expiry_flag(call),
            {}};
}

} // namespace latrd
