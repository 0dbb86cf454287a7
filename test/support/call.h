/* Every routine behind one interface, so that a rule for all of them is tested on all of them. */
#ifndef HOIST_TEST_CALL_H
#define HOIST_TEST_CALL_H

#include "dense.h"

typedef enum {
    GEQRF,
    GELQF,
    GELS,
    ORGQR,
    ORGLQ,
    ORGTR,
    ORMQR,
    ORMLQ,
    ORMTR,
    SYTRD,
    LATRD,
    SYTRF,
    SYTF2,
    SYTRS,
    SYSV,
    SYEV,
    SYEVD,
    SYEVR,
    SYEVX,
    SYGV,
    SYGVD,
    SYGVX,
    SYGST,
    STEDC,
    TPQRT,
    TPLQT,
    TPMQRT,
    TPMLQT,
    ROUTINES
} Routine;

/* A call's routine and its scalar arguments. */
typedef struct {
    Routine routine;
    Precision precision;
    bool symmetric; /* and complex, so not Hermitian */
    char side, uplo, trans;
    int m, n, k, l, nb, nrhs;
    char jobz, range; /* jobz is also COMPZ */
    int itype, il, iu;
    double vl, vu, abstol;
} Shape;

typedef struct {
    char text[8];
} Name;

Name name_of(Shape shape);

/* One letter for each argument: m, n, k, l, (n)b, (n)r(hs), s(ide), u(plo), t(rans), (l)w(ork) and i(nfo); A,
 * B, V and T, each with its leading dimension; D, E, X for TAU, P for IPIV, and W(ORK). B is also C, and
 * latrd's W. Eigensolvers add j(obz), (ran)g(e), (it)y(pe), x for all from VL to M, F for IFAIL or ISUPPZ,
 * I(WORK) with its length z, and if they are complex R(WORK) with its length q. Their W is D, and their Z is
 * V. */
const char *signature_of(Routine routine);

bool takes(Shape shape, char argument);
bool has_complex_symmetric_form(Routine routine);
bool is_lq(Routine routine);
bool is_eigen(Routine routine);
bool wants_vectors(Shape shape);

/* With SIDE = L, UPLO = L, TRANS = N, JOBZ = V, RANGE = A and ITYPE = 1. */
Shape plain_shape(Routine routine, Precision precision);

/* With valid sizes for a matrix of about m by n, and as many reflectors as it can have. A range is the middle
 * half of the eigenvalues, or the positive ones. */
Shape sized(Shape shape, int m, int n);

/* The view is the matrix as the plainest routine of the family sees it: lower, QR and from the left. The
 * regions are in the view. */
typedef struct {
    Dense stored;
    int ld;
    bool adjoint, reversed;
    Region read, written;
} Array;

typedef enum {
    A,
    B,
    V,
    T,
    D,
    E,
    TAU,
    WORK,
    RWORK,
    IWORK, /* of ints, which take the room of floats */
    FACTORED,
    SLOTS
} Slot; /* sytrs's factors are those of FACTORED */

#define SLOT_LETTERS "ABVTDEXWRI" /* in a signature */

typedef struct {
    Shape shape;
    Array arrays[SLOTS];
    int *ipiv; /* or F; with a spare element */
    int lwork, lrwork, liwork, found, info;
} Call;

/* GUARDED has spare rows, and NaN wherever the routine must not read. TIGHT has neither, and a Hermitian
 * diagonal is real there. */
typedef enum { GUARDED, TIGHT } Storage;

/* On random input, with the least LWORK. */
Call new_call(Shape shape, Storage storage, uint64_t seed);

/* What the call reads in one of its arrays := the same part of another call's array */
void take_input(Call *call, Slot slot, const Call *producer, Slot from);

Dense view(const Call *call, Slot slot);

/* Those that a finished call has found, as they are stored. */
Dense eigenvalues_of(const Call *call);
Dense eigenvectors_of(const Call *call);

size_t stored_bytes(const Array *array);
size_t pivot_bytes(const Call *call);

/* Whether the call multiplies its view of B by Q^H, and not by Q. */
bool applies_adjoint(Shape shape);

Call copy_call(const Call *call);
void copy_arrays(const Call *from, Call *to);
void release_call(Call *call);

/* Through the symbol that dlsym finds with this handle. It passes no hidden string lengths. */
void run_in(void *handle, Call *call);

/* As a linked program would. */
void run(Call *call);

/* Through the name that ends in _64_, with copies of the integers that have 64 bits. */
void run_wide(Call *call);

/* Gives the call the workspace that a query asks for. */
void use_optimal_work(Call *call);

#endif
