// The eigenvalues of all nodes at one depth of divide and conquer, in four kernels without block barriers:
// rank the rows by d, deflate them, solve the secular equation, and find the z for which the computed roots
// are exact, as Gu and Eisenstat do. Vectors from that z are orthogonal however close the roots are.
#include "kernels.h"
#include "merge.cuh"

namespace
{

template <class R>
constexpr double ROUNDOFF = sizeof(R) == 4 ? 0x1p-24 : 0x1p-53;

template <class R>
struct Sorting {
    Level<R> level;
    double *sorted;
};

// Element i of e is the off-diagonal of rho z z^T, with z = (left, right sign e), and the diagonal gives up
// the rest of that. The larger of the two is 1. If the rows differ in size, each gives up a part in
// proportion, so the smaller keeps its digits. Both are powers of two, and rho is no more than e or the
// larger row.
struct Tear {
    double rho, left, right;
};

template <class R>
DEVICE Tear tear_at(const Level<R> &p, int i)
{
    constexpr int MOST_EXPONENT = 40;
    if (i < 0 || i + 1 >= p.n)
        return {};

    const double e = std::fabs(p.e[i]);
    const int first = int(biased_exponent(double(p.d[i]))), second = int(biased_exponent(double(p.d[i + 1])));
    const int large = larger(first, second),
              room = smaller(large - int(biased_exponent(e)) - 1, MOST_EXPONENT);
    const int exponent = larger(smaller((large - smaller(first, second)) / 2, room), 0);
    const double less = power_of_two<double>(-exponent);

    return {e * power_of_two<double>(exponent), first < second ? less : 1, first < second ? 1 : less};
}

// Row i of a bidiagonal matrix is (left, right) times a power of two, whose square is rho.
template <class R>
DEVICE Tear bidiagonal_row(const Level<R> &p, int i)
{
    constexpr int LEAST_EXPONENT = -430;
    const double d = i + 1 < p.n ? p.d[i] : 0, e = i + 1 < p.n ? p.e[i] : 0;
    const int exponent =
        larger(exponent_above<double>(larger(biased_exponent(d), biased_exponent(e)), 0), LEAST_EXPONENT);

    return {power_of_two<double>(2 * exponent), d * power_of_two<double>(-exponent),
            e * power_of_two<double>(-exponent)};
}

// With the signs that z has.
template <class R>
DEVICE Tear coupling_of(const Level<R> &p, Node node)
{
    if (node.middle == node.end)
        return {};
    if (p.kind != EIGENVECTORS)
        return bidiagonal_row(p, node.middle - 1);

    const Tear tear = tear_at(p, node.middle - 1);
    return {tear.rho, tear.left, std::copysign(tear.right, double(p.e[node.middle - 1]))};
}

template <class R>
DEVICE double torn_diagonal(const Level<R> &p, int i)
{
    const Tear above = tear_at(p, i - 1), below = tear_at(p, i);
    return p.d[i] - above.rho * above.right * above.right - below.rho * below.left * below.left;
}

// The marks of null vectors rank the second half's first, so that is the one that stays null.
template <class R>
__global__ void tear_kernel(Level<R> p)
{
    if (const int i = block_index() * MERGE_THREADS + thread_index(); i < p.n) {
        p.values[i] = p.kind == EIGENVECTORS ? torn_diagonal(p, i) : -1.0 - i;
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
    const Tear tear = coupling_of(p, node);
    const double z = row < node.middle ? p.halves(node.middle - 1, row - node.first) * tear.left
                                       : p.halves(node.middle, row - node.middle) * tear.right;
    if (p.lane() == 0)
        p.ranked[node.first + rank] = {p.values[row], z, row};
}

template <class R>
__global__ void sort_kernel(Sorting<R> arguments)
{
    const Level<R> &p = arguments.level;
    const int row = p.item();
    if (row >= p.n)
        return;

    const int rank = rank_of(p, p.node(row), row);
    if (p.lane() == 0) {
        p.ranked[rank].row = row;
        arguments.sorted[rank] = p.values[row];
    }
}

// Goes through a node's rows in ascending order. A row may change by a rounding error of its own d, so small
// eigenvalues keep their digits beside huge ones. The unit is the coupling's: what stays is then below
// 1 / ROUNDOFF, and the tolerance has a floor that keeps the squares of the secular equation in range.
//
// For singular values, which are SQUARED, the floor is on z and d themselves. So only the two null vectors
// are in the first group.
template <class R, bool SQUARED>
class Deflation
{
public:
    DEVICE Deflation(const Level<R> &level, Node node)
        : p(level), first(node.first), coupling_row(node.middle < node.end ? node.middle - 1 : -1)
    {
        const double coupling = coupling_of(p, node).rho;
        const int exponent = exponent_above<double>(biased_exponent(coupling), 0);

        unit = power_of_two<double>(exponent);
        per_unit = power_of_two<double>(-exponent);
        rho = coupling * per_unit;
    }

    // Each lane has the next row, if it exists. Either way, what is dropped from the matrix is below the
    // tolerance of each row that it belongs to.
    DEVICE void take(const Ranked &next, int rank, bool exists)
    {
        const bool must_stay = SQUARED && next.row == coupling_row;
        const double d = !SQUARED     ? next.d * per_unit
                         : next.d < 0 ? 0
                                      : larger(next.d * per_unit, FLOOR * FLOOR);
        const double z = must_stay ? std::copysign(larger(std::fabs(next.z), FLOOR), next.z) : next.z;
        const bool is_negligible =
            SQUARED ? !must_stay && rho * z * z <= larger(2 * ROUNDOFF<R> * tolerance(d), FLOOR * FLOOR)
                    : rho * std::fabs(z) <= tolerance(d);
        int group = Member::NONE;

        if (exists)
            p.members[next.row] = {z, 0, 0, rank, Member::NONE, Member::NONE};
        if (p.lanes > 1)
            sync_warp();
        for (uint32_t waiting = vote(exists && !is_negligible); waiting;)
            waiting = place_up_to_a_join({d, z * z, int(next.row)}, z, waiting, group);
        if (exists)
            p.members[next.row].group = group;
    }

    DEVICE void finish() const
    {
        if (p.lane() > 0)
            return;
        close(open, groups - 1);
        p.summaries[first] = {unit, groups};
    }

private:
    static constexpr double FLOOR = 0x1p-80;

    struct Group {
        double pole, squares;
        int last;
    };

    const Level<R> &p;
    const int first, coupling_row;
    double unit, per_unit, rho;
    int groups = 0;
    Group open = {0, 0, -1};

    DEVICE uint32_t vote(bool is_true) const
    {
        return p.lanes > 1 ? warp_vote(is_true) : is_true;
    }

    // That of the highest of some lanes, or else the open one.
    DEVICE Group latest(Group own, uint32_t lanes) const
    {
        const int lane = int(biased_exponent(double(lanes | 1)) - biased_exponent(1.0));
        const Group found =
            p.lanes > 1 ? Group{shuffle(own.pole, lane), shuffle(own.squares, lane), shuffle(own.last, lane)}
                        : own;

        return lanes ? found : open;
    }

    // Of the waiting lanes' rows, those before the first that joins its predecessor each open a group.
    // Returns the lanes after that one.
    DEVICE uint32_t place_up_to_a_join(Group own, double z, uint32_t waiting, int &group)
    {
        const uint32_t bit = 1U << p.lane(), before = waiting & (bit - 1);
        const Group previous = latest(own, before);
        const double gap = own.pole - previous.pole, total = previous.squares + own.squares;
        const double shared = smaller(tolerance(own.pole), tolerance(previous.pole));
        const uint32_t joining =
            vote((waiting & bit) && previous.last >= 0 &&
                 gap * gap * previous.squares * own.squares <= shared * shared * total * total);
        const uint32_t placed = waiting & (joining ^ (joining - 1));

        if (placed & joining & bit) {
            group = groups + lane_count(before) - 1;
            own = rotate_last_out(previous, own, z);
        } else if (placed & bit) {
            group = groups + lane_count(before);
            close(previous, group - 1);
        }
        groups += lane_count(placed & ~joining);
        open = latest(own, placed);
        return waiting & ~placed;
    }

    DEVICE static double tolerance(double d)
    {
        return larger(2 * ROUNDOFF<R> * std::fabs(d), SQUARED ? 0 : 0x1p-156);
    }

    // The two values move towards each other by the lighter one's share, and the heavier stays the pole.
    DEVICE Group rotate_last_out(Group group, Group row, double z) const
    {
        const double total = group.squares + row.squares, inverse = inverse_root(group.squares * total);
        const double shift =
            (row.pole - group.pole) * (smaller(row.squares, group.squares) * reciprocal(total));
        const double low = group.pole + shift, high = row.pole - shift;
        const bool is_heavier = row.squares > group.squares;

        p.members[group.last].along = z * inverse;
        p.members[group.last].across = -group.squares * inverse;
        p.members[group.last].next = row.last;
        if (!SQUARED || row.pole > 0)
            p.values[group.last] = (is_heavier ? low : high) * unit;
        return {is_heavier ? high : low, total, row.last};
    }

    DEVICE void close(Group group, int number) const
    {
        if (number < 0)
            return;
        p.poles[first + number] = {group.pole, rho * group.squares};
        p.owners[first + number] = group.last;
    }
};

// A node's first item does all of it. The next rows are loaded ahead of the stores.
template <class R, bool SQUARED>
__global__ void deflate_kernel(Level<R> p)
{
    const Node node = p.node(p.item());
    if (p.item() >= p.n || p.item() != node.first)
        return;

    Deflation<R, SQUARED> deflation(p, node);
    const auto load = [&](int i) { return p.ranked[smaller(i + p.lane(), node.end - 1)]; };
    Ranked next = load(node.first);

    for (int i = node.first; i < node.end; i += p.lanes) {
        const Ranked row = next;

        next = load(i + p.lanes);
        deflation.take(row, i + p.lane(), i + p.lane() < node.end);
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

            // No evaluation checks the last step, so it must be short enough for f to be linear. Where f is
            // only rounding error, the model's root may be anywhere.
            if (std::fabs(f.value) <= 8 * ROUNDOFF<double> * f.size ||
                far - near <= 8 * ROUNDOFF<double> * far) {
                const bool is_short = std::fabs(next - side * x.offset) <= 0x1p-26 * next;
                return {x.origin, is_inside && is_short ? side * next : x.offset};
            }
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
    const Pole numerator =
        g == Member::NONE ? Pole{-0x1p60, 0} : Pole{own.place, p.members[row].z * std::sqrt(ratio)};
    if (p.lane() == 0)
        p.numerators[row] = numerator;
    if (p.lane() == 0 && p.kind != EIGENVECTORS)
        p.left_numerators[row] = {numerator.place,
                                  numerator.weight * std::sqrt(own.place * coupling_of(p, p.node(row)).rho /
                                                               p.summaries[first].unit)};
}

} // namespace

void tear_apart(Call *call, const Merges *merges)
{
    with_real(merges->e.type, [&]<class R>(R) {
        const Level<R> p(*merges);
        launch(call, tear_kernel<R>, independent_blocks(divide_up(p.n, MERGE_THREADS), MERGE_THREADS), p);
    });
}

void merge_spectra(Call *call, const Merges *merges)
{
    with_real(merges->e.type, [&]<class R>(R) {
        const Level<R> p(*merges);
        launch(call, rank_kernel<R>, p.grid(p.n), p);
        launch(call, p.kind == EIGENVECTORS ? deflate_kernel<R, false> : deflate_kernel<R, true>, p.grid(p.n),
               p);
        launch(call, secular_kernel<R>, p.grid(p.n), p);
        launch(call, numerator_kernel<R>, p.grid(p.n), p);
    });
}

void sort_spectrum(Call *call, const Merges *merges, Matrix sorted)
{
    with_real(merges->e.type, [&]<class R>(R) {
        const Level<R> p(*merges);
        launch(call, sort_kernel<R>, p.grid(p.n), {p, elements<double>(sorted)});
    });
}
