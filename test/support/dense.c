#include "dense.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        fprintf(stderr, "no memory for %zu elements of %zu bytes\n", count, size);
        exit(EXIT_FAILURE);
    }
    return memory;
}

Dense zeros(int m, int n)
{
    return (Dense){m, n, most(m, 1), allocate((size_t)most(m, 1) * (size_t)n, sizeof(double))};
}

Dense copy_of(Dense a)
{
    Dense copy = a;
    copy.data = memcpy(allocate(stored_bytes(a), 1), a.data, stored_bytes(a));
    return copy;
}

Dense transpose_of(Dense a)
{
    const Dense t = zeros(a.n, a.m);
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            *at(t, j, i) = *at(a, i, j);
    return t;
}

void release(Dense a)
{
    free(a.data);
}

/* Steele, Lea and Flood's SplitMix64. */
double uniform(uint64_t *state)
{
    uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return ((double)(int64_t)((z ^ z >> 31) >> 12) + 0.5) * 0x1p-51 - 1;
}

Dense random_matrix(int m, int n, uint64_t seed)
{
    const Dense a = zeros(m, n);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++)
            *at(a, i, j) = uniform(&seed);
    return a;
}

Dense low_rank_matrix(int m, int n, int rank, uint64_t seed)
{
    const Dense a = zeros(m, n), left = random_matrix(m, rank, seed), right = random_matrix(n, rank, seed);
    for (int j = 0; j < n; j++)
        for (int k = 0; k < rank; k++)
            for (int i = 0; i < m; i++)
                *at(a, i, j) += *at(left, i, k) * *at(right, j, k) * (k % 2 ? -1 : 1);
    release(left);
    release(right);
    return a;
}

void symmetrize(Dense a)
{
    enum { TILE = 16 };
    for (int first = 0; first < a.n; first += TILE)
        for (int i = first; i < a.n; i++)
            for (int j = first; j < least(first + TILE, i); j++)
                *at(a, j, i) = *at(a, i, j);
}

void reverse(Dense a)
{
    for (int j = 0; 2 * j < a.n; j++)
        for (int i = 0; i < (2 * j + 1 == a.n ? a.m / 2 : a.m); i++) {
            const double kept = *at(a, i, j);
            *at(a, i, j) = *at(a, a.m - 1 - i, a.n - 1 - j);
            *at(a, a.m - 1 - i, a.n - 1 - j) = kept;
        }
}

void reverse_pivots(int *ipiv, int n)
{
    for (int k = 0; 2 * k < n; k++) {
        const int first = ipiv[k], last = ipiv[n - 1 - k];
        ipiv[k] = (last < 0 ? -(n + 1) : n + 1) - last;
        ipiv[n - 1 - k] = (first < 0 ? -(n + 1) : n + 1) - first;
    }
}

void multiply_by(Dense a, double factor)
{
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            *at(a, i, j) *= factor;
}

bool same_bits(Dense a, Dense b)
{
    return stored_bytes(a) == stored_bytes(b) && memcmp((char *)a.data, (char *)b.data, stored_bytes(a)) == 0;
}

/* The range of a long double holds the square of every double. */
double frobenius_norm(Dense a)
{
    long double squares = 0;
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            squares += (long double)*at(a, i, j) * *at(a, i, j);
    return (double)sqrtl(squares);
}

double relative_distance(Dense a, Dense b)
{
    const Dense difference = zeros(a.m, a.n);
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            *at(difference, i, j) = *at(a, i, j) - *at(b, i, j);
    const double distance = frobenius_norm(difference);
    release(difference);
    return distance == 0 ? 0 : distance / frobenius_norm(b);
}
