/* What a description in routines.def becomes: a table of parameters, and a function for its formulas. */
#ifndef HOIST_DESCRIPTION_H
#define HOIST_DESCRIPTION_H

#include "arguments.h"
#include "cost.h"

typedef enum {
    KIND_SIZE,
    KIND_CHOICE, /* an integer that the log shows */
    KIND_LETTER,
    KIND_INDEX,
    KIND_SCALAR,
    KIND_OPERAND,
    KIND_LD,     /* of the parameter before it */
    KIND_WORK,   /* an array that the GPU has no use for */
    KIND_LENGTH, /* of the parameter before it */
    KIND_FOUND,
    KIND_INFO
} Kind;

/* The routine's own type, the real one of its precision, or the caller's INTEGER. Only a scalar can be the
 * last. */
typedef enum { NUMBERS, REALS, INTEGERS, REALS_IF_HERMITIAN } Elements;

typedef struct Parameter {
    char name[ARGUMENT_NAME_BYTES];
    Kind kind;
    bool is_real_only, is_complex_only;
    Elements elements;   /* of a scalar or an array */
    size_t field;        /* a size's offset in a Problem */
    const char *letters; /* the valid ones */
    char range;          /* if it is set, the argument may only be read where RANGE is this */
    const struct Parameter
        *result; /* a further operand that overwrites this one, with the extent of its LD */
    /* Sets an array that follows from the problem and its other results, after an offload. */
    void (*fill)(Arguments arguments, int index, const Problem *problem, int64_t found);
} Parameter;

/* Of an array in one call. */
typedef struct {
    int intent;
    int64_t rows, cols;
    Part part;
} Extent;

typedef struct {
    Problem problem;
    Extent extents[MOST_ARGUMENTS]; /* of the arguments that are arrays */
    bool is_valid, is_empty;
} Request;

typedef struct {
    const char *name, *complex_name; /* without the precision's letter */
    const Parameter *parameters;     /* of all precisions together, so each may have gaps */
    int count;
    /* From a value for each argument. Sizes are not negative there, and scalars are integers in their order.
     */
    void (*evaluate)(const int64_t *values, Request *request);
    Cost (*cost)(const Problem *problem);
    int variants; /* the first so many of d, s, c, z, and c and z for symmetric matrices */
} Description;

/* The value of a scalar that is a NaN. */
#define UNORDERED INT64_MIN

/* A routine in one precision. */
typedef struct {
    int number; /* its place in routines.def */
    const Description *description;
    Type type;
    bool hermitian;
} Variant;

static inline bool has_parameter(Variant routine, int index)
{
    const Parameter *const parameter = &routine.description->parameters[index];
    return is_complex(routine.type) ? !parameter->is_real_only : !parameter->is_complex_only;
}

/* The index of the first such parameter, or -1. */
static inline int parameter_of_kind(const Description *description, Kind kind)
{
    for (int i = 0; i < description->count; i++)
        if (description->parameters[i].kind == kind)
            return i;
    return -1;
}

static inline Type element_type(Elements elements, Type type, Width width)
{
    if (elements == INTEGERS)
        return width == ILP64 ? INT64 : INT32;
    return elements == REALS ? real_type(type) : type;
}

/* Under a name of at most seven letters. */
static inline void add_option(Problem *p, const char *name, int64_t value)
{
    p->options[p->option_count] = (Option){.value = value};
    memcpy(p->options[p->option_count++].name, name, strlen(name));
}

#endif
