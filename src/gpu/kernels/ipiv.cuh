// An IPIV like getrf's in either width, with rows from 0.
#pragma once

#include "common.cuh"

struct Ipiv {
    void *data;
    bool is_wide;

    explicit Ipiv(Matrix ipiv) : data(ipiv.data), is_wide(ipiv.type == INT64) {}

    DEVICE int64_t get(int64_t k) const
    {
        return (is_wide ? static_cast<const int64_t *>(data)[k] : static_cast<const int32_t *>(data)[k]) - 1;
    }

    DEVICE void set(int64_t k, int64_t row) const
    {
        if (is_wide)
            static_cast<int64_t *>(data)[k] = row + 1;
        else
            static_cast<int32_t *>(data)[k] = int32_t(row + 1);
    }
};

DEVICE int after_interchange(int place, int one, int other)
{
    return place == one ? other : place == other ? one : place;
}
