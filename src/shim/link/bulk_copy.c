/* The stores bypass the caches. They then need not read their lines first, and the device reads a pinned
 * buffer much faster from memory than from the processor's caches. */
#include "bulk_copy.h"

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>

enum {
    CACHE_LINE = 64,
    WAYS = 4, /* that are read side by side, as the processor's prefetcher stops at the end of each page */
    AHEAD = 2048,
};

static inline void copy_line(char *restrict to, const char *restrict from)
{
    __m128i line[CACHE_LINE / sizeof(__m128i)];

#pragma GCC unroll 4
    for (size_t i = 0; i < sizeof line / sizeof *line; i++)
        line[i] = _mm_loadu_si128((const __m128i_u *)from + i);
#pragma GCC unroll 4
    for (size_t i = 0; i < sizeof line / sizeof *line; i++)
        _mm_stream_si128((__m128i *)to + i, line[i]);
}

void bulk_copy(char *restrict to, const char *restrict from, size_t bytes)
{
    const size_t to_line = -(uintptr_t)to % CACHE_LINE, head = to_line < bytes ? to_line : bytes;
    const size_t way = (bytes - head) / CACHE_LINE / WAYS * CACHE_LINE, tail = head + WAYS * way;

    memcpy(to, from, head);
    for (size_t i = head; i < head + way; i += CACHE_LINE)
#pragma GCC unroll 4
        for (size_t k = 0; k < WAYS; k++) {
            __builtin_prefetch(from + k * way + i + AHEAD, 0, 2);
            copy_line(to + k * way + i, from + k * way + i);
        }
    memcpy(to + tail, from + tail, bytes - tail);
    _mm_sfence();
}
#else
void bulk_copy(char *restrict to, const char *restrict from, size_t bytes)
{
    memcpy(to, from, bytes);
}
#endif
