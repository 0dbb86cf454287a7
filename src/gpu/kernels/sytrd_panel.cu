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
#include "symv.cuh"
#include "waiting.cuh"

namespace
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

template <class T>
struct Arguments {
    View<T> a, vwv;
    Real<T> *d, *e;
    T *tau;
    int width, rows, headroom, cached_tiles; // rows of each block
    T *x;
    T *dots;  // each vector^H x; then s; then (A x)(i+1)
    T *forms; // each block's share of x^H A x
    symv::Workspace<T> sums;
    uint32_t *barrier, *exponents;
    int *expired;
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

template <class T>
class Panel
{
public:
    DEVICE explicit Panel(const Arguments<T> &arguments)
        : p(arguments), shared(carve_shared<Shared<T>>(p.rows, p.width)), top(block_index() * p.rows),
          owned(larger(smaller(p.rows, order() - top), 0))
    {
        for (int r = thread_index(); r < owned; r += THREADS<T>) {
            shared.diagonal[r] = real(p.a(top + r, top + r));
            shared.column[r] = p.a(top + r, 0);
        }
        // A larger matrix has used x before.
        for (int r = thread_index(); block_index() == 0 && r < symv::STRIP<T>; r += THREADS<T>)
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

    DEVICE void multiply(int i, int exponent, symv::Sweep<T> &sweep) const
    {
        const Real<T> factor = power_of_two<T>(-exponent);
        Real<T> form = sweep.multiply(p.x, factor, shared.strip_sums);

        // The first blocks have the most strips, so the last ones go first.
        for (int k = block_count() - 1 - block_index(); k < 2 * i + 2; k += block_count())
            store_dot(i, k, exponent);
        for (int r = thread_index(); r < owned; r += THREADS<T>) {
            const T x = own_x(i, r, factor);
            form += shared.diagonal[r] * real_dot(x, x);
        }
        const T total = block_sum<WARPS<T>>(T(form), shared.warp_sums);
        if (thread_index() == 0)
            p.forms[block_index()] = total;
    }

    // The first barrier publishes the weights and the scalars, the second the terms.
    DEVICE void combine(int i, int exponent) const
    {
        const Real<T> factor = power_of_two<T>(-exponent);

        if (warp_index() == WARPS<T> - 1)
            find_scalars(i);
        each_share([&](int r, int group, Pair<T> &terms) {
            terms.first = group == 0 && top + r > i ? p.a.symmetric(top + r, i + 1, true) : 0;
            terms.second = p.sums.gather(top + r, group, shared.groups);
        });
        sync_block();
        each_share([&](int r, int group, Pair<T> &terms) {
            Pair<T> sum = terms;
#pragma unroll 4
            for (int k = group; k < 2 * i; k += shared.groups) {
                add_product(sum.first, -shared.vectors[k * p.rows + r], shared.weights[k].first);
                add_product(sum.second, -shared.vectors[k * p.rows + r], shared.weights[k].second);
            }
            terms = sum;
        });
        sync_block();
        for (int r = thread_index(); r < owned; r += THREADS<T>)
            finish_row(i, r, own_x(i, r, factor));
    }

private:
    const Arguments<T> &p;
    const Shared<T> shared;
    const int top, owned;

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
    DEVICE void each_share(Visit visit) const
    {
        for (int share = thread_index(); share < shared.groups * p.rows; share += THREADS<T>)
            if (share % p.rows < owned)
                visit(share % p.rows, share / p.rows, shared.terms[share]);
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
        for (int block = lane_index(); block < block_count(); block += WARP)
            form += real(p.forms[block]);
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
        T g = 0, y = x * shared.diagonal[r], v = 0, w = 0;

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
        shared.column[r] = g - v * conjugate(s.first_w) - w;
    }
};

template <class T>
__global__ void __launch_bounds__(THREADS<T>, 1) sytrd_panel_kernel(const __grid_constant__ Arguments<T> p)
{
    const Panel<T> panel(p);
    symv::Sweep<T> sweep(p.a, p.sums, p.cached_tiles);
    GridBarrier barrier(p.barrier, p.expired);

    for (int i = 0; i < p.width; i++) {
        panel.publish(i);
        barrier.pass();
        const int exponent = panel.exponent_of(i);
        panel.multiply(i, exponent, sweep);
        barrier.pass();
        panel.combine(i, exponent);
    }
}

int rows_per_block(const Call *call, int64_t n)
{
    return int(divide_up(n, tuning(call)->multiprocessors));
}

// Where each part of the workspace starts.
struct Offsets {
    int64_t dots, forms, sums;

    Offsets(const Call *call, int64_t n, int64_t width)
        : dots(n + SYTRD_PADDING), forms(dots + 2 * width), sums(forms + tuning(call)->multiprocessors)
    {
    }
};

} // namespace

int64_t sytrd_panel_width(const Call *call, Type type, int64_t n)
{
    int width = 0;
    with_scalar(type, [&]<class T>(T) {
        constexpr int RUN = symv::Run<T>::LENGTH;
        // A panel leaves at least one column.
        width = int(smaller(tuning(call)->sytrd_block, sytrd_tail_order(call, type))) / RUN * RUN;
        while (width > 0 &&
               bytes_for<Shared<T>>(rows_per_block(call, n), width) > size_t(card(call)->shared_bytes))
            width -= width > 16 ? 16 : RUN;
    });
    return width;
}

int64_t sytrd_panel_work(const Call *call, Type type, int64_t n, int64_t width)
{
    int64_t elements = Offsets(call, n, width).sums;
    with_scalar(
        type, [&]<class T>(T) { elements += symv::Tiling<T>(n, tuning(call)->multiprocessors).workspace(); });
    return elements;
}

int64_t sytrd_panel_counters(int64_t width)
{
    return width + 1;
}

void sytrd_panel(Call *call, const Tridiagonal *problem, Matrix vwv, Matrix work, Matrix counters)
{
    const int64_t n = problem->a.rows, blocks = tuning(call)->multiprocessors;
    const int width = int(vwv.cols / 3), rows = rows_per_block(call, n);
    const Offsets offsets(call, n, width);

    with_scalar(work.type, [&]<class T>(T) {
        T *memory = elements<T>(work);
        launch(call, sytrd_panel_kernel<T>,
               cooperating_blocks(blocks, THREADS<T>, bytes_for<Shared<T>>(rows, width)),
               {view<T>(problem->a), view<T>(vwv), elements<Real<T>>(problem->d),
                elements<Real<T>>(problem->e), elements<T>(problem->tau), width, rows, headroom_for(n),
                int(tuning(call)->sytrd_cached_tiles), memory, memory + offsets.dots, memory + offsets.forms,
                symv::Workspace<T>(memory + offsets.sums, symv::Tiling<T>(n, blocks)),
                elements<uint32_t>(counters) + width, elements<uint32_t>(counters), expiry_flag(call)});
    });
}
