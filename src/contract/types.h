/* Elements and numbers. */
#ifndef HOIST_TYPES_H
#define HOIST_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

/* The element type of an array. The number is its size in bits. */
typedef enum { REAL32, REAL64, COMPLEX64, COMPLEX128, INT32, INT64 } Type;

typedef struct {
    int64_t first, end;
} Range;

static inline bool is_complex(Type type)
{
    return type == COMPLEX64 || type == COMPLEX128;
}

static inline Type real_type(Type type)
{
    return type == COMPLEX64 ? REAL32 : type == COMPLEX128 ? REAL64 : type;
}

static inline int64_t element_size(Type type)
{
    return type == COMPLEX128 ? 16 : type == REAL32 || type == INT32 ? 4 : 8;
}

/* It saturates. */
static inline int64_t times(int64_t a, int64_t b)
{
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

#ifndef __cplusplus
static inline int64_t min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}
#endif

#endif
