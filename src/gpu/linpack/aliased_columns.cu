// R's rule for aliased columns, on the triangle of a QR factorization without pivots. That is right up to the
// first aliased column. From there on each column has a launch: it is tested, and if it is kept, its
// reflector clears the rows that the aliased ones have left below its place. A warp has a column of its own
// to update, and makes the test and the reflector for itself.
//
//     x x . x x
//       x . x x      . is aliased, so the next column has two rows to reduce
//         . r x
//           r x
//             x
#include "gpu/kernels/ipiv.cuh"
#include "kernels.h"

namespace
{

constexpr int THREADS = block_size(256), WARPS = THREADS / WARP;

struct Arguments {
    View<double> r;
    double tol, *lengths;
    int32_t *kept;

    explicit Arguments(const Aliasing &p)
        : r(view<double>(p.r)), tol(p.tol), lengths(elements<double>(p.lengths)),
          kept(elements<int32_t>(p.kept))
    {
    }

    // A column of zeros counts as one of length 1.
    DEVICE bool is_aliased(double left, double length) const
    {
        return !(left >= (length == 0 ? 1 : length) * tol);
    }

    DEVICE int end_of(int column) const
    {
        return smaller(column + 1, int(r.rows));
    }
};

// As a power of two, and the length in that unit.
struct Length {
    int exponent;
    double in_units;

    DEVICE Length(const double *x, int count)
    {
        uint32_t largest = 0;
        double squares = 0;

        for (int i = lane_index(); i < count; i += WARP)
            largest = larger(largest, biased_exponent(x[i]));
        exponent = exponent_above<double>(warp_max(largest), 0);
        for (int i = lane_index(); i < count; i += WARP)
            squares += measured(x[i]) * measured(x[i]);
        in_units = std::sqrt(warp_sum(squares));
    }

    DEVICE double measured(double x) const
    {
        return x * power_of_two<double>(-exponent);
    }

    DEVICE double value() const
    {
        return in_units * power_of_two<double>(exponent);
    }
};

DEVICE int own_warp()
{
    return block_index() * WARPS + warp_index();
}

struct Measuring {
    Arguments p;
    uint32_t *undecided;
};

__global__ void lengths_kernel(Measuring m)
{
    const Arguments &p = m.p;
    const int j = own_warp();

    if (j >= p.r.cols)
        return;
    const double length = Length(&p.r(0, j), p.end_of(j)).value();
    if (lane_index() > 0)
        return;
    p.lengths[j] = length;
    p.kept[j] = j;
    if (j < p.r.rows && p.is_aliased(std::fabs(p.r(j, j)), length))
        atomic_max(m.undecided, uint32_t(p.r.cols - j));
}

struct Step {
    Arguments p;
    int column;
};

// Once there are as many columns as rows, the others are kept without a test.
__global__ void aliasing_kernel(Step step)
{
    const Arguments &p = step.p;
    const int j = step.column, own = j + 1 + own_warp();
    const int top = smaller(p.kept[j], int(p.r.rows)), count = p.end_of(j) - top;
    const double *const x = &p.r(0, j) + top;
    const Length left(x, count);
    const bool is_kept = count == 0 || !p.is_aliased(left.value(), p.lengths[j]);

    if (own_warp() == 0 && lane_index() == 0)
        p.kept[j + 1] = p.kept[j] + is_kept;
    if (!is_kept || left.in_units == 0 || own >= p.r.cols)
        return;

    // H = I - v v^T / |v1|, for v = x / |x| + sign(x1) e1
    const auto v = [&](int i) {
        return left.measured(x[i]) / left.in_units + (i ? 0 : std::copysign(1., *x));
    };
    double *const y = &p.r(top, own), product = 0;

    for (int i = lane_index(); i < count; i += WARP)
        product += v(i) * y[i];
    product = warp_sum(product) / std::fabs(v(0));
    for (int i = lane_index(); i < count; i += WARP)
        y[i] -= v(i) * product;
}

struct Ordering {
    const int32_t *kept;
    int n;
    Ipiv jpvt, ipiv;
};

// A column that has left its place is where the interchanges so far have sent it.
__global__ void ordering_kernel(Ordering p)
{
    int64_t place = 0;

    for (int wanted = 1; wanted >= 0 && thread_index() == 0; wanted--)
        for (int j = 0; j < p.n; j++)
            if (p.kept[j + 1] - p.kept[j] == wanted) {
                int64_t from = j;
                while (from < place)
                    from = p.ipiv.get(from);
                const int64_t label = p.jpvt.get(from);

                p.jpvt.set(from, p.jpvt.get(place));
                p.jpvt.set(place, label);
                p.ipiv.set(place++, from);
            }
}

Grid warp_for_each(int64_t columns)
{
    return independent_blocks(divide_up(columns, WARPS), THREADS);
}

} // namespace

void measure_columns(Call *call, const Aliasing *p, Matrix undecided)
{
    launch(call, lengths_kernel, warp_for_each(p->r.cols), {Arguments(*p), elements<uint32_t>(undecided)});
}

void find_aliased_columns(Call *call, const Aliasing *p, int64_t first)
{
    for (int64_t j = first; j < p->r.cols; j++)
        launch(call, aliasing_kernel, warp_for_each(p->r.cols - j), {Arguments(*p), int(j)});
}

void put_aliased_columns_last(Call *call, const Aliasing *p, Matrix jpvt, Matrix ipiv)
{
    launch(call, ordering_kernel, independent_blocks(1, WARP),
           {elements<int32_t>(p->kept), int(p->r.cols), Ipiv(jpvt), Ipiv(ipiv)});
}
