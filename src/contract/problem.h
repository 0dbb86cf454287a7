/* A valid call that is not empty: its sizes, and its options, scalars and operands under LAPACK's names for
 * them, in lower case. It is plain data, so its bytes mean the same in another process. */
#ifndef HOIST_PROBLEM_H
#define HOIST_PROBLEM_H

#include <string.h>

#include "part.h"

enum { MOST_OPTIONS = 8, MOST_SCALARS = 4, MOST_OPERANDS = 10, ARGUMENT_NAME_BYTES = 8 };

/* A letter in upper case, or an integer that is no size. */
typedef struct {
    char name[ARGUMENT_NAME_BYTES];
    int64_t value;
} Option;

/* A real or a complex number, as the caller has it. */
typedef struct {
    char name[ARGUMENT_NAME_BYTES];
    Type type;
    char bytes[2 * sizeof(double)];
} Scalar;

/* An intent is a set of these. */
enum {
    READ = 1,
    WRITTEN = 2,
    FOUND_ROWS = 4, /* only as many are written as eigenvalues or singular values are found */
    FOUND_COLUMNS = 8,
    DOMINANT = 16, /* it has to be definite or well conditioned, as a dominant diagonal makes it */
};

/* A column-major array of the caller's. A vector is one column. */
typedef struct {
    char name[ARGUMENT_NAME_BYTES];
    Type type;
    int intent;
    int64_t rows, cols, ld;
    Part part;         /* that is used */
    uintptr_t address; /* in the caller's process */
} Operand;

typedef struct {
    int routine; /* its place in routines.def */
    Type type;
    bool hermitian;               /* false for the complex symmetric routines only */
    int64_t m, n, k, l, nb, nrhs; /* 0 if the routine has no such size */
    int option_count, scalar_count, operand_count;
    Option options[MOST_OPTIONS];
    Scalar scalars[MOST_SCALARS];
    Operand operands[MOST_OPERANDS];
} Problem;

/* What a problem does not have is zero, or empty. */

static inline int64_t option(const Problem *p, const char *name)
{
    for (int i = 0; i < p->option_count; i++)
        if (strcmp(p->options[i].name, name) == 0)
            return p->options[i].value;
    return 0;
}

static inline Scalar scalar(const Problem *p, const char *name)
{
    for (int i = 0; i < p->scalar_count; i++)
        if (strcmp(p->scalars[i].name, name) == 0)
            return p->scalars[i];
    return (Scalar){.type = p->type};
}

static inline Operand operand(const Problem *p, const char *name)
{
    for (int i = 0; i < p->operand_count; i++)
        if (strcmp(p->operands[i].name, name) == 0)
            return p->operands[i];
    return (Operand){.type = p->type, .ld = 1};
}

/* The options that many routines have. */

static inline bool is_upper(const Problem *p)
{
    return option(p, "uplo") == 'U';
}

static inline bool is_right(const Problem *p)
{
    return option(p, "side") == 'R';
}

static inline bool is_unit(const Problem *p)
{
    return option(p, "diag") == 'U';
}

static inline bool is_adjoint(const Problem *p)
{
    return option(p, "trans") == (is_complex(p->type) ? 'C' : 'T');
}

/* Reflectors are stored in rows. */
static inline bool is_lq(const Problem *p)
{
    return option(p, "storev") == 'R';
}

static inline bool wants_vectors(const Problem *p)
{
    return option(p, "jobz") == 'V';
}

/* Those of geev and geevx. A complex vector has no sign to choose, since its largest element is positive. */
static inline bool wants_real_general_vectors(const Problem *p)
{
    return !is_complex(p->type) && (option(p, "jobvl") == 'V' || option(p, "jobvr") == 'V');
}

static inline bool updates_z(const Problem *p)
{
    return option(p, "compz") == 'V';
}

/* That an eigenproblem may find. */
static inline int64_t most_eigenvalues(const Problem *p)
{
    return option(p, "range") == 'I' ? option(p, "iu") - option(p, "il") + 1 : p->n;
}

#endif
