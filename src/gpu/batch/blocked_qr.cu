// Batched QR, least squares and products with Q by panels, with one block for each item. The item stays where
// it is, and a panel's reflectors go to shared memory as a BlockReflector.
//
// A panel is factored in registers, as a Tile, with one barrier for each column; or, if it is too tall for
// that, in the BlockReflector's own memory. The barrier that ends each application publishes the item to the
// block, and frees the reflectors.
#include "block_reflector.cuh"
#include "tile.cuh"

namespace
{

template <class T, int TILES>
struct Shared {
    BlockReflector<T, TILES> reflector;
    T *tau;

    ANYWHERE Shared(Layout &layout, int rows, int width, int taus)
        : reflector(layout, rows, width), tau(layout.take<T>(taus))
    {
    }
};

// c := Q c or Q^H c, with the first count columns of v. visit(k) may change the columns of v from k on, once
// their reflectors have been read, and returns the first column of c that those apply to.
template <class T, int TILES, class Visit>
DEVICE void multiply_by_q(BlockReflector<T, TILES> &h, int width, const Strided<T> &v, const Strided<T> &tau,
                          bool adjoint, const Strided<T> &c, Visit visit)
{
    const int last = (tau.rows + width - 1) / width * width - width;

    for (int k = adjoint ? 0 : last; k >= 0 && k <= last; k += adjoint ? width : -width) {
        const int count = smaller(width, tau.rows - k);
        const auto column = [=](int j) { return adjoint ? j : count - 1 - j; };
        const Strided<T> ordered = {v.place(k, k + column(0)),          v.rows - k,  count, v.row_step,
                                    adjoint ? v.col_step : -v.col_step, v.conjugated};

        h.fill(ordered, [&](T element, int i, int j) { return unit_lower(element, i, column(j)); });
        sync_block();
        const int left = visit(k);
        h.prepare([&](int j) { return mirrored(tau.get(k + column(j)), adjoint); });
        h.apply(c.corner(k, left));
    }
}

DEVICE int all_columns(int)
{
    return 0;
}

// c := Q^H c, one reflector after another, from a published V that is filled down to row M. It has no
// barrier. A warp takes a column; the last warps go first, as the others may have a BlockReflector to
// prepare.
template <int M, class T>
DEVICE void reflect_singly(const Strided<T> &v, const T *tau, const Strided<T> &c)
{
    for (int j = warp_count() - 1 - warp_index(); j < c.cols; j += warp_count()) {
        Tile<T, Tiling<WARP, 1, M / WARP, 1>> column;

        column.load(column.a, c.column(j));
#pragma unroll 4
        for (int k = 0; k < v.cols; k++) {
            T own[M / WARP];
            column.template read_column<0>(v.column(k).data, own);
            column.template reflect<0, 0>(-1, own, -conjugate(tau[k]));
        }
        column.store(column.a, c.column(j));
    }
}

// Each of these factors a panel, and publishes its reflectors and their tau. It also multiplies sides(), of
// at most FEW_SIDES columns, by Q^H: for so few, the tensor cores do not repay their preparation. In double
// complex there are no registers for that.

template <class S>
struct InRegisters : S {
    template <class T>
    static constexpr int FEW_SIDES = sizeof(T) > 8 ? 0 : 2 * S::THREADS / WARP;

    // An item's last panels are short, and rows of zeros would take as long as any.
    template <class T, int TILES, class Sides>
    DEVICE static void factor(const Strided<T> &panel, T *tau, BlockReflector<T, TILES> &h, Sides sides)
    {
        if constexpr (S::M <= 128 && sizeof(T) <= 8)
            if (panel.rows <= S::M / 2)
                return factor_as<typename S::Shorter>(panel, tau, h, sides);
        factor_as<S>(panel, tau, h, sides);
    }

    template <class Used, class T, int TILES, class Sides>
    DEVICE static void factor_as(const Strided<T> &panel, T *tau, BlockReflector<T, TILES> &h, Sides sides)
    {
        const int steps = smaller(panel.rows, panel.cols);
        Tile<T, Used> tile;

        h.reserve(panel.rows, steps, Used::M);
        tile.load(tile.a, panel);
        Tile<T, Used>::template each_step<false>(steps, [&]<int I, int J>(int k) {
            T *const shared_v = h.matrix().column(k).data;
            T v[Used::ROWS];

            tile.template make_column<I, J>(k, shared_v,
                                            [&](const Reflector<T> &made) { tau[k] = made.tau; });
            if (S::member() < I * S::DOWN)
                shared_v[S::member()] = 0;
            sync_block();
            tile.template read_column<I>(shared_v, v);
            tile.template reflect<I, J>(k, v, -conjugate(tau[k]));
        });
        tile.store(tile.a, panel);
        if constexpr (FEW_SIDES<T> > 0)
            reflect_singly<Used::M>(h.matrix(), tau, sides());
    }
};

struct InSharedMemory : Group<block_size(384)> {
    static constexpr int M = 0;
    template <class T>
    static constexpr int FEW_SIDES = 0;

    template <class T, int TILES, class Sides>
    DEVICE static void factor(const Strided<T> &panel, T *tau, BlockReflector<T, TILES> &h, Sides)
    {
        h.fill(panel, [](T element, int, int) { return element; });
        sync_block();

        const Strided<T> v = h.matrix();
        block_qr(v, tau, {});
        h.fill(v, [&](T element, int i, int j) {
            panel.set(i, j, element);
            return unit_lower(element, i, j);
        });

        sync_block();
    }
};

// The registers that a thread may have, and the tiles of C that it loads at a time. The panel's registers are
// free between panels, so those can be many.
struct Budget {
    int registers, tiles;
};

// Three blocks with the tallest panel in registers fit on a multiprocessor, or two in double complex. With
// the shortest, as many fit as shared memory allows.
enum PanelKind { SHORTEST_PANEL, TALLER_PANEL, PANEL_IN_SHARED_MEMORY, PANEL_KINDS };
enum ElementKind { REAL, SINGLE_COMPLEX, DOUBLE_COMPLEX, ELEMENT_KINDS };

// clang-format off
constexpr Budget FACTOR_BUDGETS[PANEL_KINDS][ELEMENT_KINDS] = {
    //  real      single complex   double complex
    {{128, 4},    {168, 4},        {255, 4}}, // SHORTEST_PANEL
    {{168, 8},    {168, 4},        {255, 4}}, // TALLER_PANEL
    {{168, 8},    {168, 4},        {168, 4}}, // PANEL_IN_SHARED_MEMORY
};
// clang-format on

constexpr int MULTIPLY_TILES_OF[ELEMENT_KINDS] = {4, 2, 2};

constexpr PanelKind kind_of_panel(int rows_in_registers)
{
    if (rows_in_registers == 0)
        return PANEL_IN_SHARED_MEMORY;
    return rows_in_registers == 64 ? SHORTEST_PANEL : TALLER_PANEL;
}

template <class T>
constexpr ElementKind ELEMENT_KIND = REAL;
template <>
constexpr ElementKind ELEMENT_KIND<Complex<float>> = SINGLE_COMPLEX;
template <>
constexpr ElementKind ELEMENT_KIND<Complex<double>> = DOUBLE_COMPLEX;

template <class T, class Panel>
constexpr int FACTOR_REGISTERS = FACTOR_BUDGETS[kind_of_panel(Panel::M)][ELEMENT_KIND<T>].registers;
template <class T, class Panel>
constexpr int FACTOR_TILES = FACTOR_BUDGETS[kind_of_panel(Panel::M)][ELEMENT_KIND<T>].tiles;
template <class T>
constexpr int MULTIPLY_TILES = MULTIPLY_TILES_OF[ELEMENT_KIND<T>];

template <class T, class Panel>
__global__ void __launch_bounds__(Panel::THREADS, Panel::blocks_with(FACTOR_REGISTERS<T, Panel>))
    factor_kernel(const __grid_constant__ BatchArguments p)
{
    const int width = p.panel_width, steps = p.operands[BATCH_TAU].rows;
    const bool solves = p.problem.routine == BATCH_GELS, least_squares = is_least_squares(p.problem);
    const auto operand = [&](BatchSlot slot) { return item_of<T>(p, slot, block_index()); };
    auto shared = carve_shared<Shared<T, FACTOR_TILES<T, Panel>>>(p.panel_rows, width, steps);
    const int sides = solves && least_squares ? p.operands[BATCH_B].cols : 0;
    const int few_sides = sides <= Panel::template FEW_SIDES<T> ? sides : 0;

    for (int k = 0; k < steps; k += width) {
        Panel::factor(operand(BATCH_A).corner(k, k, width), shared.tau + k, shared.reflector,
                      [&] { return operand(BATCH_B).corner(k, 0, few_sides); });

        const Strided<T> a = operand(BATCH_A), b = operand(BATCH_B);
        if (k + width < a.cols || sides > few_sides) {
            shared.reflector.prepare([&](int j) { return k + j < steps ? conjugate(shared.tau[k + j]) : 0; });
            shared.reflector.apply(a.corner(k, smaller(k + width, a.cols)),
                                   b.corner(k, 0, sides - few_sides));
        }
    }
    store_tau(p, block_index(), shared.tau, thread_index(), thread_count());
    sync_block();

    const Strided<T> a = operand(BATCH_A), b = operand(BATCH_B);
    const int info = solves ? solve_with_r<sizeof(T) < 16 ? 32 : 16>(least_squares, a, b) : 0;
    if (solves && !least_squares && info == 0)
        multiply_by_q(shared.reflector, width, a, {shared.tau, steps, 1, 1, 0, false}, false, b, all_columns);
    if (thread_index() == 0)
        store_info(p, block_index(), info);
}

// Zero rows do not count. The barriers publish the warps' findings, and free shared memory again.
template <class T>
DEVICE bool has_graded_rows(const Strided<T> &v)
{
    Pair<uint32_t> *const found = reinterpret_cast<Pair<uint32_t> *>(shared_memory());
    uint32_t most = 0, least_inverted = 0;

#pragma unroll 2
    for (int i = GRADING_SAMPLE + thread_index(); i < v.rows; i += thread_count()) {
        T row[GRADING_SAMPLE] = {};
        uint32_t exponent = 0;

        v.load({i, 0, 0, 1, v.cols}, row);
#pragma unroll
        for (const T element : row)
            exponent = larger(exponent, biased_exponent(element));
        most = larger(most, exponent);
        least_inverted = larger(least_inverted, exponent ? ~exponent : 0);
    }
    const Pair<uint32_t> of_warp = {warp_max(most), warp_max(least_inverted)};
    if (lane_index() == 0)
        found[warp_index()] = of_warp;
    sync_block();
    for (int w = 0; w < warp_count(); w++) {
        most = larger(most, found[w].first);
        least_inverted = larger(least_inverted, found[w].second);
    }
    sync_block();
    return most > 0 && most - ~least_inverted > MOST_ROW_GRADING;
}

// LAPACK's ormqr applies so many reflectors one by one, which keeps more digits of graded rows.
constexpr int FEW_REFLECTORS = 32;

template <class T>
__global__ void __launch_bounds__(block_size(128), 4)
    multiply_by_few_kernel(const __grid_constant__ BatchArguments p)
{
    const auto operand = [&](BatchSlot slot) { return item_of<T>(p, slot, block_index()); };
    const bool is_graded = has_graded_rows(operand(BATCH_A)), adjoint = p.problem.adjoint != p.problem.right;
    const Strided<T> v = operand(BATCH_A), tau = operand(BATCH_TAU), c = operand(BATCH_B);

    if (is_graded) {
        for (int column = warp_index(); column < c.cols; column += warp_count())
            warp_apply_q(v, tau.data, tau.rows, adjoint, c.column(column));
    } else {
        auto shared = carve_shared<Shared<T, MULTIPLY_TILES<T>>>(p.panel_rows, p.panel_width, 0);
        multiply_by_q(shared.reflector, p.panel_width, v, tau, adjoint, c, all_columns);
    }
    if (thread_index() == 0)
        store_info(p, block_index(), 0);
}

// orgqr puts columns of the identity in the place of each panel's reflectors, and at first also after them.
template <class T>
__global__ void __launch_bounds__(block_size(128), 4)
    multiply_kernel(const __grid_constant__ BatchArguments p)
{
    const bool generates = p.problem.routine == BATCH_ORGQR;
    const Strided<T> a = item_of<T>(p, BATCH_A, block_index()), tau = item_of<T>(p, BATCH_TAU, block_index());
    auto shared = carve_shared<Shared<T, MULTIPLY_TILES<T>>>(p.panel_rows, p.panel_width, 0);
    int end = a.cols;

    multiply_by_q(shared.reflector, p.panel_width, a, tau, p.problem.adjoint != p.problem.right,
                  generates ? a : item_of<T>(p, BATCH_B, block_index()), [&](int k) {
                      if (!generates)
                          return 0;
                      for (int i = thread_index(); i < a.rows; i += thread_count())
                          for (int j = k; j < end; j++)
                              a.set(i, j, Real<T>(i == j));
                      return end = k;
                  });
    if (thread_index() == 0)
        store_info(p, block_index(), 0);
}

// With the widest panel that fits, in multiples of 8 columns.
template <class T, int TILES>
bool use_if_it_fits(Plan &plan, void (*kernel)(BatchArguments), int threads, int taus)
{
    BatchArguments &p = plan.p;
    const int64_t wanted = smaller<int64_t>(p.problem.nb > 0 ? p.problem.nb : plan.limits.batch_block,
                                            p.operands[BATCH_TAU].rows);

    for (p.panel_width = int(smaller<int64_t>(round_up(wanted, 8), BlockReflector<T, TILES>::MOST_WIDTH));
         p.panel_width > 0; p.panel_width -= 8) {
        const size_t bytes = bytes_for<Shared<T, TILES>>(p.panel_rows, p.panel_width, taus);
        if (bytes <= size_t(plan.limits.shared_bytes))
            return plan.use(kernel, independent_blocks(p.count, threads, bytes));
    }
    return false;
}

template <class T, class Panel>
bool factor_if_it_fits(Plan &plan)
{
    const int rows = plan.p.operands[BATCH_A].rows;

    if (Panel::M > 0 && rows > smaller<int64_t>(Panel::M, plan.limits.batch_panel_rows))
        return false;
    plan.p.panel_rows = larger(rows, Panel::M);
    return use_if_it_fits<T, FACTOR_TILES<T, Panel>>(plan, factor_kernel<T, Panel>, Panel::THREADS,
                                                     plan.p.operands[BATCH_TAU].rows);
}

template <class T, class... S>
bool plan_factor(Plan &plan)
{
    return (factor_if_it_fits<T, InRegisters<S>>(plan) || ...) || factor_if_it_fits<T, InSharedMemory>(plan);
}

// A warp for each 16 columns, or for each 64 rows of the reflectors.
template <class T>
bool plan_multiply(Plan &plan)
{
    BatchArguments &p = plan.p;
    const bool generates = p.problem.routine == BATCH_ORGQR;
    const int columns = p.operands[generates ? BATCH_A : BATCH_B].cols, k = p.operands[BATCH_TAU].rows;
    const auto kernel =
        !generates && k > 1 && k <= FEW_REFLECTORS ? multiply_by_few_kernel<T> : multiply_kernel<T>;

    p.panel_rows = p.operands[BATCH_A].rows;
    const int64_t threads = WARP * larger(divide_up(columns, 16), divide_up(p.panel_rows, 64));
    return use_if_it_fits<T, MULTIPLY_TILES<T>>(plan, kernel, int(smaller<int64_t>(threads, block_size(128))),
                                                0);
}

} // namespace

// A thread has at most 512 bytes of a panel.
bool plan_blocked_qr(Plan &plan)
{
    const BatchProblem &problem = plan.p.problem;

    if (plan.p.operands[BATCH_A].rows > plan.limits.shared_bytes)
        return false;
    return with_scalar(problem.type, [&]<class T>(T) {
        if (problem.routine == BATCH_ORGQR || problem.routine == BATCH_ORMQR)
            return plan_multiply<T>(plan);
        if constexpr (sizeof(T) > 8)
            return plan_factor<T, Tiling<8, 4, 8, 4>, Tiling<16, 4, 8, 4>, Tiling<32, 4, 8, 4>>(plan);
        else
            return plan_factor<T, Tiling<8, 8, 8, 4>, Tiling<8, 8, 16, 4>, Tiling<32, 4, 8, 8>>(plan);
    });
}
