// A panel of geqp3. Before each column's steps, a grid barrier publishes each block's longest column.
//
// A norm is downdated by each row of R, until that has cancelled half the digits of its square since it was
// last computed (Drmac and Bujanovic, "On the failure of rank-revealing QR factorization software"). It is
// then stale, and its column is brought up to date.
#include "gpu/kernels/general_panel.cuh"
#include "gpu/kernels/ipiv.cuh"
#include "kernels.h"

namespace
{

// Norms are ordered like their bits, and a stale one is negative, so it comes first.
struct Candidate {
    uint64_t key;
    int64_t column;

    DEVICE void consider(Candidate other)
    {
        if (other.key > key || (other.key == key && other.column < column))
            *this = other;
    }

    DEVICE bool is_stale() const
    {
        return key >> 63;
    }
};

template <class T>
struct Arguments {
    PanelArguments<T> panel;
    T *tau;
    Ipiv jpvt;
    View<double> norms; // each, and its last computed value
    Candidate *candidates;
    int above, fixed;
};

template <class T>
class PivotedPanel
{
public:
    DEVICE explicit PivotedPanel(const Arguments<T> &arguments) : p(arguments), a(p.panel.a), s(p.panel) {}

    DEVICE void run()
    {
        Candidate own = best_of_thread(0);

        for (int j = 0; j < p.panel.width; j++) {
            const int longest = choose(j, own);

            reflect(j, j < p.fixed ? j : longest);
            own = finish_row(j);
        }
    }

private:
    using R = Real<T>;
    static constexpr double STALE = -1, ROOT_OF_ROUNDOFF = sizeof(R) == 4 ? 0x1p-12 : 0x1.6ap-27;

    const Arguments<T> &p;
    const View<T> &a;
    PanelSteps<T> s;

    template <class Visit>
    DEVICE void each_column_of_thread(int first, Visit visit) const
    {
        for (int64_t c = s.own_column_from(first) + thread_index() * block_count(); c < s.n;
             c += int64_t(PANEL_THREADS) * block_count())
            visit(c);
    }

    DEVICE static Candidate best_in_warp(Candidate own)
    {
        for (int mask = WARP / 2; mask > 0; mask /= 2)
            own.consider(shuffle_xor(own, mask));
        return own;
    }

    DEVICE Candidate best_of_thread(int j) const
    {
        Candidate best = {0, s.n};

        each_column_of_thread(j, [&](int64_t c) { best.consider({bits_of(p.norms(0, c)), c}); });
        return best;
    }

    DEVICE Candidate best_in_block(Candidate best) const
    {
        auto *const slots = reinterpret_cast<Candidate *>(s.shared.words);

        best = best_in_warp(best);
        if (lane_index() == 0)
            slots[warp_index()] = best;
        sync_block();
        return best_in_warp(slots[lane_index() % PANEL_WARPS]);
    }

    // Other blocks may not have written all of the last reflector yet, but this one has it in v.
    DEVICE void refresh(int j, int64_t c)
    {
        T *const x = &a(0, c);
        R squares = 0;

        if (j > 0)
            s.drop_copy(int(c));
        for (int i = thread_index(); i < s.m && j > 0; i += PANEL_THREADS) {
            if (i < j)
                continue;
            T due = s.v[i] * p.panel.right(j - 1, c);
            for (int k = 0; k < j - 1; k++)
                add_product(due, conjugate(p.panel.left(k, i)), p.panel.right(k, c));
            x[i] -= due;
        }
        sync_block();
        const int exponent = exponent_above<T>(larger(s.exponent_of(x, j, s.m), 1U) - 1, 0);
        for (int i = j + thread_index(); i < s.m; i += PANEL_THREADS)
            squares += real_dot(x[i] * power_of_two<T>(-exponent), x[i] * power_of_two<T>(-exponent));
        squares = real(block_sum<PANEL_WARPS>(T(squares), s.shared.dots));

        if (thread_index() < j)
            p.panel.right(thread_index(), c) = 0;
        // A NaN may be negative, even after a GPU's fabs, and would stay stale for ever.
        if (thread_index() < 2)
            p.norms(thread_index(), c) =
                squares >= 0 ? std::sqrt(double(squares)) * power_of_two<T>(exponent) : HUGE_VAL;
    }

    DEVICE int choose(int j, Candidate own)
    {
        Candidate best = best_in_block(own);

        for (int left = s.n; best.is_stale() && left > 0; left--) {
            refresh(j, best.column);
            sync_block();
            best = best_in_block(best_of_thread(j));
        }
        if (thread_index() == 0)
            p.candidates[block_index()] = best;
        s.barrier.pass();
#pragma unroll 5
        for (int b = lane_index(); b < block_count(); b += WARP)
            best.consider(p.candidates[b]);
        return int(smaller<int64_t>(best_in_warp(best).column, s.n - 1));
    }

    DEVICE void take_column(const Line<T> &column, int pivot) const
    {
        const int j = column.head;
        const T factor = lane_index() < j ? p.panel.right(lane_index(), pivot) : T(0);
        const int step = block_count() * PANEL_THREADS,
                  top = block_index() * PANEL_THREADS + thread_index() - p.above;
        const bool swaps = top < j && pivot != j;
        // The first of the finished rows are loaded along with the rest.
        const T left = swaps ? a(top, j) : T(0), right = swaps ? a(top, pivot) : T(0);

        column.each_own(j, [&](int i) {
            const T taken = lane_index() == 0 ? a(i, pivot) : T(0),
                    displaced = lane_index() == 0 ? a(i, j) : T(0);
            const T element = taken - s.due_in_row(i, j, factor);

            if (lane_index() == 0) {
                p.panel.column[i] = element;
                a(i, pivot) = displaced;
            }
        });
        if (!swaps)
            return;
        a(top, j) = right;
        a(top, pivot) = left;
        for (int i = top + step; i < j; i += step) {
            const T kept = a(i, j);
            a(i, j) = a(i, pivot);
            a(i, pivot) = kept;
        }
    }

    // The pivot's place gets the records of column j. Others read its own until the reflector's barrier.
    DEVICE void reflect(int j, int pivot)
    {
        const Line<T> column = s.column_at(j, j);
        const bool has_pivot = pivot != j && s.own_column_from(pivot) == pivot;
        const T due = has_pivot && thread_index() < j ? p.panel.right(thread_index(), j) : T(0);
        const double norm = has_pivot && thread_index() < 2 ? p.norms(thread_index(), j) : 0;

        take_column(column, pivot);
        const Reflection<T> r = s.reflector(column, [](R) {});
        if (has_pivot) {
            if (thread_index() < j)
                p.panel.right(thread_index(), pivot) = due;
            if (thread_index() < 2)
                p.norms(thread_index(), pivot) = norm;
            s.drop_copy(pivot);
            sync_block();
        }
        if (block_index() == 0 && thread_index() == 0)
            p.tau[j] = r.h.tau;
        s.template reflect_columns<false>(column, r);
        sync_block();
        // This thread seldom has a column to finish.
        if (has_pivot && thread_index() == PANEL_THREADS - 1) {
            const int64_t kept = p.jpvt.get(j);
            p.jpvt.set(j, p.jpvt.get(pivot));
            p.jpvt.set(pivot, kept);
        }
    }

    // Returns the thread's candidate for the next pivot.
    DEVICE Candidate finish_row(int j) const
    {
        Candidate best = {0, s.n};

        each_column_of_thread(j + 1, [&](int64_t c) {
            const T element = conjugate(p.panel.row[c]);
            const double computed = p.norms(1, c);
            double norm = p.norms(0, c);

            a(j, c) = element;
            if (norm > 0) {
                const double re = real(element) / norm, im = imaginary(element) / norm,
                             rest = 1 - (re * re + im * im), ratio = norm / computed;
                p.norms(0, c) = norm =
                    rest * ratio * ratio > ROOT_OF_ROUNDOFF ? norm * std::sqrt(rest) : STALE;
            }
            best.consider({bits_of(norm), c});
        });
        return best;
    }
};

template <class T>
__global__ void __launch_bounds__(PANEL_THREADS, 1) geqp3_panel_kernel(const __grid_constant__ Arguments<T> p)
{
    PivotedPanel<T>(p).run();
}

} // namespace

void geqp3_panel(Call *call, const GeneralPanel *panel, const Pivoting *pivoting)
{
    with_scalar(panel->a.type, [&]<class T>(T) {
        Arguments<T> p = {{call, *panel},
                          elements<T>(pivoting->tau),
                          Ipiv(pivoting->jpvt),
                          view<double>(pivoting->norms),
                          elements<Candidate>(pivoting->candidates),
                          int(pivoting->above),
                          int(pivoting->fixed)};
        const Grid grid = PanelSteps<T>::plan(call, p.panel, 1);
        launch(call, geqp3_panel_kernel<T>, grid, p);
    });
}
