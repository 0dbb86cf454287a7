// The eigenvalues of all nodes at one depth of divide and conquer, in four kernels without barriers: rank the
// rows by d, deflate them, solve the secular equation, and find the z for which the computed roots are exact,
// as Gu and Eisenstat do. Vectors from that z are orthogonal however close the roots are.
#include "merge.cuh"

namespace
{

template <class R>
constexpr double ROUNDOFF = sizeof(R) == 4 ? 0x1p-24 : 0x1p-53;

template <class R>
struct WithVector {
    Level<R> level;
    void *vector;
};

// T is the sum of its diagonal, less |e| on both sides of each e, and of |e| z z^T with z = (1, sign e).
template <class R>
__global__ void tear_kernel(WithVector<R> arguments)
{
    const Level<R> &p = arguments.level;

    if (const int i = block_index() * MERGE_THREADS + thread_index(); i < p.n) {
        const double left = i > 0 ? p.e[i - 1] : 0, right = i + 1 < p.n ? p.e[i] : 0;
        p.values[i] = static_cast<const R *>(arguments.vector)[i] - std::fabs(left) - std::fabs(right);
        p.halves(i, 0) = 1;
    }
}

template <class R>
DEVICE int rank_of(const Level<R> &p, Node node, int row)
{
    const double own = p.values[row];
    int count = 0;

#pragma unroll 4
    for (int i = node.first + p.lane(); i < node.end; i += p.lanes)
        count += i < row ? p.values[i] <= own : p.values[i] < own;
    return int(p.sum(count));
}

template <class R>
__global__ void rank_kernel(Level<R> p)
{
    const int row = p.item();
    if (row >= p.n)
        return;

    const Node node = p.node(row);
    const int rank = rank_of(p, node, row);
    const double z = row < node.middle ? p.halves(node.middle - 1, row - node.first)
                                       : p.halves(node.middle, row - node.middle) *
                                             std::copysign(R(1), p.e[node.middle - 1]);
    if (p.lane() == 0)
        p.ranked[node.first + rank] = {p.values[row], z, row};
}

template <class R>
__global__ void sort_kernel(WithVector<R> arguments)
{
    const Level<R> &p = arguments.level;
    const int row = p.item();
    if (row >= p.n)
        return;

    const int rank = rank_of(p, p.node(row), row);
    if (p.lane() == 0) {
        p.ranked[rank].row = row;
        static_cast<double *>(arguments.vector)[rank] = p.values[row];
    }
}

// Goes through a node's rows in ascending order.
template <class R>
class Deflation
{
public:
    DEVICE Deflation(const Level<R> &level, Node node) : p(level), first(node.first)
    {
        const double coupling = node.middle < node.end ? std::fabs(p.e[node.middle - 1]) : 0;
        const double norm = larger(larger(-p.ranked[first].d, p.ranked[node.end - 1].d), 2 * coupling);
        const int exponent = exponent_above<double>(biased_exponent(norm), 0);

        unit = power_of_two<double>(exponent);
        per_unit = power_of_two<double>(-exponent);
        rho = coupling * per_unit;
        tolerance = 4 * ROUNDOFF<R> * (norm * per_unit);
    }

    // Either way, what is dropped from the matrix is below the tolerance.
    DEVICE void take(const Ranked &next, int rank)
    {
        const double d = next.d * per_unit, z = next.z, gap = d - pole, total = squares + z * z;
        const bool is_negligible = rho * std::fabs(z) <= tolerance;
        const bool joins =
            gap * gap * squares * (z * z) <= tolerance * tolerance * total * total && last >= 0;

        if (!is_negligible) {
            if (joins) {
                rotate_last_out(d, z, int(next.row));
            } else {
                close_group();
                pole = d;
                squares = z * z;
            }
            last = int(next.row);
        }
        p.members[next.row] = {z, 0, 0, rank, is_negligible ? Member::NONE : groups, Member::NONE};
    }

    DEVICE void finish()
    {
        close_group();
        p.summaries[first] = {unit, groups};
    }

private:
    const Level<R> &p;
    const int first;
    double unit, per_unit, rho, tolerance;
    int groups = 0, last = -1;
    double pole = 0, squares = 0; // of the open group

    DEVICE void rotate_last_out(double d, double z, int row)
    {
        const double total = squares + z * z, inverse = inverse_root(squares * total);
        const double shift = (d - pole) * (z * z * reciprocal(total));

        p.members[last].along = z * inverse;
        p.members[last].across = -squares * inverse;
        p.members[last].next = row;
        p.values[last] = (d - shift) * unit;
        pole += shift;
        squares = total;
    }

    DEVICE void close_group()
    {
        if (last < 0)
            return;
        p.poles[first + groups] = {pole, rho * squares};
        p.owners[first + groups++] = last;
    }
};

// A node's first item does all of it. The loads of a few rows go ahead of the stores.
template <class R>
__global__ void deflate_kernel(Level<R> p)
{
    constexpr int AHEAD = 8;
    const Node node = p.node(p.item());
    if (p.item() >= p.n || p.item() != node.first || p.lane() > 0)
        return;

    Deflation<R> deflation(p, node);
    Ranked next[AHEAD];
    const auto load = [&](int i) { return p.ranked[smaller(i, node.end - 1)]; };
#pragma unroll
    for (int k = 0; k < AHEAD; k++)
        next[k] = load(node.first + k);
    for (int i = node.first; i < node.end; i += AHEAD)
#pragma unroll
        for (int k = 0; k < AHEAD; k++) {
            const Ranked row = next[k];
            next[k] = load(i + k + AHEAD);
            if (i + k < node.end)
                deflation.take(row, i + k);
        }
    deflation.finish();
}

// Root g lies between poles g and g + 1, or after the last. Each step solves a model with two poles that
// matches f and f': the origin, and its neighbour across the root or, for the last root, before it.
template <class R>
class Secular
{
public:
    DEVICE Secular(const Level<R> &level, int first, int count, int number)
        : p(level), poles(p.poles + first), groups(count), g(number)
    {
    }

    DEVICE Root solve()
    {
        const bool is_last = g == groups - 1;
        Root x = {poles[g].place, is_last ? total_weight() : (poles[g + 1].place - poles[g].place) / 2};
        if (groups == 1)
            return x;

        Value f = evaluate(x);
        const bool from_right = !is_last && f.value < 0;
        const Pole origin = poles[g + from_right];
        const double neighbour = poles[is_last ? g - 1 : g + !from_right].place, side = from_right ? -1 : 1;
        // The size of the offset is between these. The origin's term is no larger than all others are at the
        // start.
        double near = origin.weight / (2 * f.size), far = x.offset * (is_last ? 2 : 1);
        bool fixed_weight = true;

        x = {origin.place, side * x.offset};
        for (int step = 0; step < MOST_STEPS; step++) {
            (side * f.value > 0 ? far : near) = side * x.offset;
            const double own_slope = fixed_weight ? origin.weight / (x.offset * x.offset)
                                     : from_right ? f.right_slope
                                                  : f.left_slope;
            const double next =
                side * (x.offset + correction(f, -x.offset, x.below(neighbour), own_slope, is_last));
            const bool is_inside = next > near && next < far;

            if (std::fabs(f.value) <= 8 * ROUNDOFF<double> * f.size ||
                far - near <= 8 * ROUNDOFF<double> * far)
                return {x.origin, is_inside ? side * next : x.offset};
            x.offset = side * (is_inside && (step < MODEL_STEPS || step % 2) ? next : std::sqrt(near * far));

            // The model's other form gives the origin all poles on its side, which suits a light one beside
            // heavy ones.
            const double before = f.value;
            f = evaluate(x);
            fixed_weight ^= !is_inside || std::fabs(f.value) > std::fabs(before) / 10;
        }
        return x;
    }

private:
    // After the first steps, every other one halves the logarithm of far / near, which can be done 60 times
    // at most.
    static constexpr int MODEL_STEPS = 12, MOST_STEPS = MODEL_STEPS + 2 * 64;

    // f, the sum of the sizes of its terms, and f' from the poles on each side.
    struct Value {
        double value, size, left_slope, right_slope;
    };

    const Level<R> &p;
    const Pole *const poles;
    const int groups, g;

    DEVICE double total_weight() const
    {
        double total = 0;
        for (int i = p.lane(); i < groups; i += p.lanes)
            total += poles[i].weight;
        return p.sum(total);
    }

    // The terms and their slopes, towards the root, so that the small ones come first.
    DEVICE Pair<double> sum_terms(Root x, int start, int count, int direction) const
    {
        double terms = 0, slopes = 0;
#pragma unroll 4
        for (int i = p.lane(); i < count; i += p.lanes) {
            const Pole pole = poles[start + direction * i];
            const double inverse = reciprocal(x.below(pole.place)), term = pole.weight * inverse;
            terms += term;
            slopes += term * inverse;
        }
        return {p.sum(terms), p.sum(slopes)};
    }

    DEVICE Value evaluate(Root x) const
    {
        const Pair<double> left = sum_terms(x, 0, g + 1, 1),
                           right = sum_terms(x, groups - 1, groups - 1 - g, -1);
        return {1 + left.first + right.first, 1 - left.first + right.first, left.second, right.second};
    }

    // The root of c h^2 - a h + b that lies between the model's poles, or after them.
    DEVICE static double correction(Value f, double to_origin, double to_neighbour, double own_slope,
                                    bool is_last)
    {
        const double slope = f.left_slope + f.right_slope, product = to_origin * to_neighbour;
        const double a = (to_origin + to_neighbour) * f.value - product * slope, b = product * f.value;
        const double c = f.value - to_origin * own_slope - to_neighbour * (slope - own_slope);
        const double root = (is_last ? -1 : 1) * std::sqrt(std::fabs(a * a - 4 * b * c));

        return (a > 0) != is_last ? 2 * b / (a + root) : (a - root) / (2 * c);
    }
};

template <class R>
__global__ void secular_kernel(Level<R> p)
{
    if (p.item() >= p.n)
        return;

    const int first = p.node(p.item()).first, g = p.item() - first;
    const Summary summary = p.summaries[first];
    if (g >= summary.groups)
        return;

    const Root root = Secular<R>(p, first, int(summary.groups), g).solve();
    if (p.lane() == 0) {
        p.roots[p.item()] = root;
        p.values[p.owners[p.item()]] = (root.origin + root.offset) * summary.unit;
    }
}

// The weight of pole g would be the product of root_j - pole_g, over that of pole_j - pole_g for j other than
// g.
template <class R>
__global__ void numerator_kernel(Level<R> p)
{
    const int row = p.item();
    if (row >= p.n)
        return;

    const int first = p.node(row).first, g = p.members[row].group;
    const int groups = g == Member::NONE ? 0 : int(p.summaries[first].groups);
    const Pole own = g == Member::NONE ? Pole{} : p.poles[first + g];
    double ratio = 1;
#pragma unroll 4
    for (int j = p.lane(); j < groups; j += p.lanes)
        ratio *= p.roots[first + j].below(own.place) *
                 reciprocal(j == g ? -own.weight : own.place - p.poles[first + j].place);
    for (int mask = p.lanes / 2; mask > 0; mask /= 2)
        ratio *= shuffle_xor(ratio, mask);

    // A deflated row gets a pole that no root is near.
    if (p.lane() == 0)
        p.numerators[row] =
            g == Member::NONE ? Pole{-16, 0} : Pole{own.place, p.members[row].z * std::sqrt(ratio)};
}

} // namespace

void tear_apart(Call *call, Matrix d, const Merges *merges)
{
    with_real(d.type, [&]<class R>(R) {
        launch(call, tear_kernel<R>, independent_blocks(divide_up(d.rows, MERGE_THREADS), MERGE_THREADS),
               {Level<R>(call, *merges), d.data});
    });
}

void merge_spectra(Call *call, const Merges *merges)
{
    with_real(merges->e.type, [&]<class R>(R) {
        const Level<R> p(call, *merges);
        launch(call, rank_kernel<R>, p.grid(p.n), p);
        launch(call, deflate_kernel<R>, p.grid(p.n), p);
        launch(call, secular_kernel<R>, p.grid(p.n), p);
        launch(call, numerator_kernel<R>, p.grid(p.n), p);
    });
}

void sort_spectrum(Call *call, const Merges *merges, Matrix sorted)
{
    with_real(merges->e.type, [&]<class R>(R) {
        const Level<R> p(call, *merges);
        launch(call, sort_kernel<R>, p.grid(p.n), {p, sorted.data});
    });
}
