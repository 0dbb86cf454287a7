// Batches, with one block for each item. If the item fits in shared memory it is copied there and back;
// otherwise the block works on it where it is.
#include "batch.cuh"
#include "block_symmetric.cuh"

namespace
{

constexpr int MOST_THREADS = block_size(512);

// An odd leading dimension spreads a row over all banks.
ANYWHERE int staged_ld(const Operand &operand)
{
    return operand.rows() | 1;
}

// Threads run along whichever way the caller's elements are neighbours.
template <class T>
DEVICE void copy(const Strided<T> &from, const Strided<T> &to, const Strided<T> &callers, bool lower_only)
{
    const bool by_columns = callers.row_step == 1 || callers.row_step == -1;
    const int length = larger(by_columns ? from.rows : from.cols, 1);

#pragma unroll 4
    for (int k = thread_index(); k < from.rows * from.cols; k += thread_count()) {
        const int i = by_columns ? k % length : k / length, j = by_columns ? k / length : k % length;
        if (i >= j || !lower_only)
            to.set(i, j, from.get(i, j));
    }
}

// A column becomes that of Q just before the previous reflector reaches it, when no warp needs its own any
// more.
template <class T>
DEVICE void block_orgqr(const Strided<T> &a, const T *tau, int count)
{
    for (int j = count - 1; j >= -1; j--) {
        for (int c = j + 1 + warp_index(); c < a.cols; c += warp_count()) {
            const Strided<T> x = a.column(c);
            if (c == j + 1 || j == count - 1)
                for (int i = lane_index(); i < a.rows; i += WARP)
                    x.set(i, 0,
                          i < c || c >= count ? T(Real<T>(i == c))
                          : i == c            ? T(1) - tau[c]
                                              : -tau[c] * x.get(i));
            if (j >= 0)
                warp_reflect(a.column(j), j, tau[j], x);
        }
        sync_block();
    }
}

// Malformed pivots give NaNs and INFO = -1.
template <class T>
DEVICE int block_sytrs(const Symmetric<T> &a, const Pivots &pivots, const Strided<T> &b)
{
    const bool well_formed = pivots.are_well_formed();

    for (int c = warp_index(); c < b.cols; c += warp_count()) {
        if (well_formed)
            warp_sytrs(a, pivots, b.column(c));
        for (int i = lane_index(); i < b.rows && !well_formed; i += WARP)
            b.set(i, c, Real<T>(NAN));
    }
    sync_block();
    return well_formed ? 0 : -1;
}

template <class T>
DEVICE void store_tridiagonal(const BatchArguments &p, int64_t item, const Symmetric<T> &a)
{
    const Strided<Real<T>> d = p.operands[BATCH_D].item<Real<T>>(item),
                           e = p.operands[BATCH_E].item<Real<T>>(item);

    for (int i = thread_index(); i < d.rows; i += thread_count()) {
        a.set(i, i, a.get(i, i));
        d.set(i, 0, real(a.get(i, i)));
        if (i < e.rows)
            e.set(i, 0, real(a.get(i + 1, i)));
    }
    sync_block();
}

// Returns INFO.
template <class T, Operation OPERATION>
DEVICE int compute(const BatchArguments &p, int64_t item, const Strided<T> &a, const Strided<T> &b, T *tau)
{
    const Problem &problem = p.problem;
    const Symmetric<T> triangle = {a, problem.hermitian};
    const Pivots pivots = {p.operands[BATCH_IPIV].item<int32_t>(item).data, a.rows, problem.upper};
    T *work = tau + p.operands[BATCH_TAU].rows();

    if constexpr (OPERATION == OPERATION_gels)
        return block_gels(is_least_squares(problem), a, tau, b);
    if constexpr (OPERATION == OPERATION_sytrf)
        return block_sytrf(triangle, pivots, work);
    if constexpr (OPERATION == OPERATION_sytrs)
        return block_sytrs(triangle, pivots, b);
    if constexpr (OPERATION == OPERATION_geqrf)
        block_qr(a, tau, b);
    if constexpr (OPERATION == OPERATION_orgqr)
        block_orgqr(a, tau, int(problem.k));
    if constexpr (OPERATION == OPERATION_ormqr) {
        for (int c = warp_index(); c < b.cols; c += warp_count())
            warp_apply_q(a, tau, a.cols, problem.adjoint != problem.right, b.column(c));
        sync_block();
    }
    if constexpr (OPERATION == OPERATION_sytrd) {
        block_sytrd(triangle, tau, work);
        store_tridiagonal(p, item, triangle);
    }
    return 0;
}

template <class T, Operation OPERATION>
__global__ void __launch_bounds__(MOST_THREADS) batch_kernel(const __grid_constant__ BatchArguments p)
{
    constexpr BatchSlot SLOTS[] = {BATCH_A, BATCH_B, BATCH_TAU};

    for (int64_t item = block_index(); item < p.count; item += block_count()) {
        T *free = p.workspace ? static_cast<T *>(p.workspace) + item * p.vector_elements
                              : reinterpret_cast<T *>(shared_memory());
        T *const tau = free;
        Strided<T> callers[3], used[3];

        free += p.vector_elements;
#pragma unroll
        for (int k = 0; k < 3; k++) {
            const Operand &operand = p.operands[SLOTS[k]];
            callers[k] = used[k] = operand.item<T>(item);
            if (SLOTS[k] != BATCH_TAU && p.workspace)
                continue;
            used[k] = {SLOTS[k] == BATCH_TAU ? tau : free,
                       operand.rows(),
                       operand.cols(),
                       1,
                       staged_ld(operand),
                       false};
            if (!p.workspace && SLOTS[k] != BATCH_TAU)
                free += staged_ld(operand) * operand.cols();
            if (operand.array.read)
                copy(callers[k], used[k], callers[k], operand.array.triangle);
        }
        sync_block();

        const int info = compute<T, OPERATION>(p, item, used[0], used[1], tau);
#pragma unroll
        for (int k = 0; k < 3; k++)
            if (p.operands[SLOTS[k]].array.written && callers[k].data && callers[k].data != used[k].data)
                copy(used[k], callers[k], callers[k], p.operands[SLOTS[k]].array.triangle);

        if (thread_index() == 0)
            store_info(p, item, info);
        sync_block();
    }
}

BatchArguments describe(const Batch *batch)
{
    const Problem &problem = batch->problem;
    const int64_t work = problem.operation == OPERATION_sytrf   ? 2 * problem.n
                         : problem.operation == OPERATION_sytrd ? problem.n
                                                                : 0;
    BatchArguments p = {
        problem, batch->count, {}, int(larger<int64_t>(batch->arrays[BATCH_TAU].rows + work, 1)), nullptr};

    for (int slot = 0; slot < BATCH_ARRAYS; slot++)
        p.operands[slot] = {batch->arrays[slot], false, problem.upper && slot != BATCH_IPIV};
    p.operands[BATCH_A].adjoint = problem.operation == OPERATION_gels && problem.m < problem.n;
    p.operands[BATCH_B].adjoint = problem.right;
    return p;
}

int64_t staged_elements(const BatchArguments &p)
{
    const Operand &a = p.operands[BATCH_A], &b = p.operands[BATCH_B];
    return int64_t(staged_ld(a)) * a.cols() + int64_t(staged_ld(b)) * b.cols() + p.vector_elements;
}

bool is_staged(const Call *call, const BatchArguments &p)
{
    const int64_t bytes = smaller<int64_t>(card(call)->shared_bytes, tuning(call)->batch_shared_bytes);
    return staged_elements(p) <= bytes / element_size(p.problem.type);
}

template <class T, Operation... OPERATIONS>
void launch_one_of(Call *call, Grid grid, const BatchArguments &p)
{
    ((p.problem.operation == OPERATIONS ? launch(call, batch_kernel<T, OPERATIONS>, grid, p) : void()), ...);
}

} // namespace

int64_t batch_workspace(const Call *call, const Batch *batch)
{
    const BatchArguments p = describe(batch);
    return is_staged(call, p) ? 0 : p.vector_elements;
}

void batch_kernels(Call *call, const Batch *batch, void *workspace)
{
    BatchArguments p = describe(batch);
    if (batch_register_qr(call, p))
        return;

    const bool staged = is_staged(call, p);
    const int64_t warps = smaller<int64_t>(divide_up(staged_elements(p), tuning(call)->batch_warp_elements),
                                           MOST_THREADS / WARP);

    p.workspace = staged ? nullptr : workspace;
    with_scalar(p.problem.type, [&]<class T>(T) {
        const Grid grid = independent_blocks(smaller<int64_t>(p.count, INT32_MAX), int(warps) * WARP,
                                             staged ? size_t(staged_elements(p)) * sizeof(T) : 0);
        launch_one_of<T, OPERATION_geqrf, OPERATION_orgqr, OPERATION_ormqr, OPERATION_gels, OPERATION_sytrf,
                      OPERATION_sytrs, OPERATION_sytrd>(call, grid, p);
    });
}
