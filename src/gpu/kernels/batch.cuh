// What the kernels for batches share. They see each item as the plainest case of its routine: column-major,
// lower, tall for gels, and multiplied from the left.
#pragma once

#include <hoist/detail/block_qr.cuh>

#include "common.cuh"

// How an item of an array is seen.
struct Operand {
    BatchArray array;
    bool adjoint, reversed;

    ANYWHERE int rows() const
    {
        return int(adjoint ? array.cols : array.rows);
    }

    ANYWHERE int cols() const
    {
        return int(adjoint ? array.rows : array.cols);
    }

    template <class T>
    DEVICE Strided<T> item(int64_t number) const
    {
        if (!array.data || array.rows == 0 || array.cols == 0)
            return {nullptr, rows(), cols(), 0, 0, false};
        T *data = array.pointers ? static_cast<T *const *>(array.data)[number]
                                 : static_cast<T *>(array.data) + number * array.stride;
        Strided<T> a = {data,
                        int(array.rows),
                        int(array.cols),
                        array.row_major ? array.ld : 1,
                        array.row_major ? 1 : array.ld,
                        false};
        if (reversed)
            a = {data + (a.rows - 1) * a.row_step + (a.cols - 1) * a.col_step,
                 a.rows,
                 a.cols,
                 -a.row_step,
                 -a.col_step,
                 false};
        return adjoint ? a.adjoint() : a;
    }
};

struct BatchArguments {
    Problem problem;
    int64_t count;
    Operand operands[BATCH_ARRAYS];
    int vector_elements; // tau, and after it the symmetric routines' work
    void *workspace;     // holds those for each item, unless the items go to shared memory
};

ANYWHERE bool is_least_squares(const Problem &problem)
{
    return (problem.m < problem.n) == problem.adjoint;
}

DEVICE void store_info(const BatchArguments &p, int64_t item, int info)
{
    const BatchArray &infos = p.operands[BATCH_INFO].array;
    if (infos.data && infos.type == INT64)
        static_cast<int64_t *>(infos.data)[item] = info;
    else if (infos.data)
        static_cast<int32_t *>(infos.data)[item] = info;
}

// False if it has no kernel for the batch.
bool batch_register_qr(Call *call, const BatchArguments &p);
