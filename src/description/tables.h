/* After this, including a family's .def file defines its Descriptions. */
#ifndef HOIST_TABLES_H
#define HOIST_TABLES_H

#include "description.h"
#include "grammar.h"

#define PARAMETER_ENTRY(P, i, name, how, kind_, rest, extent) {#name, .kind = kind_, UNPACK rest},
#define VALUE(P, i, name, how, kind, rest, extent) __attribute__((unused)) const int64_t name = values[i];
#define EXTENT(P, i, name, how, kind, rest, extent) JOIN(EXTENT_FROM_, COUNT_OF extent)(i, UNPACK extent)
#define EXTENT_FROM_1(i, ...)
#define EXTENT_FROM_4(i, ...) request->extents[i] = (Extent){__VA_ARGS__};
#define COMPLEX_NAME(name, precisions) APPLY(COMPLEX_NAME_OF, name, UNPACK precisions)
#define COMPLEX_NAME_OF(name, interface, names, other) (sizeof #other > 1 ? #other : #name)
#define VARIANTS(interface, names, other) VARIANTS_OF_##names
#define VARIANTS_OF_DOUBLE_NAME 1
#define VARIANTS_OF_REAL_NAMES 2
#define VARIANTS_OF_ONE_NAME 4
#define VARIANTS_OF_TWO_NAMES 4
#define VARIANTS_OF_THREE_NAMES 6

#define ROUTINE(name, precisions, algorithm, cost, arguments, ...)                                           \
    static void evaluate_##name(const int64_t *values, Request *request)                                     \
    {                                                                                                        \
        __attribute__((unused)) const bool is_complex =                                                      \
            real_type(request->problem.type) != request->problem.type;                                       \
        __attribute__((unused)) const bool is_hermitian = request->problem.hermitian;                        \
        EACH(VALUE, , arguments)                                                                             \
        EACH(EXTENT, , arguments)(void)(__VA_ARGS__);                                                        \
    }                                                                                                        \
    static const Parameter name##_parameters[] = {EACH(PARAMETER_ENTRY, , arguments)};                       \
    const Description name##_description = {                                                                 \
        #name, COMPLEX_NAME(name, precisions),    name##_parameters, COUNT_OF arguments, evaluate_##name,    \
        cost,  APPLY(VARIANTS, UNPACK precisions)};

#endif
