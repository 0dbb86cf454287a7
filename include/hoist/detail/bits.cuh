// Values as their bits.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#ifdef __CUDACC__
#define HOIST_DEVICE __device__ __forceinline__
#define HOIST_ANYWHERE __host__ __device__ __forceinline__
#else
#define HOIST_DEVICE inline
#define HOIST_ANYWHERE inline
#endif

namespace hoist::detail
{

constexpr int WARP = 32;

// Two neighbours in memory, moved by as few instructions as can be.
template <class T>
struct alignas(sizeof(T) < 8 ? 8 : 16) Pair {
    T first, second;
};

// The unsigned type that holds a value of 4, 8 or 16 bytes.
template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, uint32_t,
                                std::conditional_t<sizeof(T) == 8, uint64_t, Pair<uint64_t>>>;

template <class To, class From>
HOIST_DEVICE To same_bits(From from)
{
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(static_cast<void *>(&to), &from, sizeof to);
    return to;
}

template <class T>
HOIST_DEVICE Bits<T> bits_of(T value)
{
    return same_bits<Bits<T>>(value);
}

template <class T>
HOIST_DEVICE T from_bits(Bits<T> bits)
{
    return same_bits<T>(bits);
}

} // namespace hoist::detail
