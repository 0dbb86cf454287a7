/* Every routine behind one interface, so that a rule for all of them is tested on all of them. */
#ifndef HOIST_TEST_CALL_H
#define HOIST_TEST_CALL_H

#include "dense.h"

typedef enum {
#define RECORD(NAME) NAME,
#include "routines/records.def"
#undef RECORD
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
    char transb, diag, norm; /* trans is also TRANSA */
    Number alpha, beta;
    double anorm, rcond;
    char jobu, jobvt, vect;        /* jobu is also gesdd's JOBZ, and COMPQ */
    char job, compz, howmny, sort; /* compz is also JOBVS, and trsen's COMPQ */
    char balanc, jobvl, jobvr, sense;
    int ilo, ihi, mm; /* geevx returns the first two */
} Shape;

typedef struct {
    char text[8];
} Name;

Name name_of(Shape shape);

/* A, B, V and T each come with their leading dimension. B is also C, and latrd's W. An eigensolver's W is D,
 * its Z is V, and its SELECTION is all from VL to M. IFAIL is also ISUPPZ. In BLAS, C is V. An estimator's
 * RCOND is D. Only complex routines have RWORK and LRWORK, and only real ones WI. With the trait REAL_IWORK,
 * only real ones have IWORK and LIWORK.
 *
 * In the nonsymmetric eigenproblem, W is also WR, VL is B, and VR, Z, Q and VS are V. trsen's S and SEP are
 * RCONDE and RCONDV. Its M, trevc3's M and gees's SDIM are RANK. SELECT is an array, and SELECTOR a function.
 */
typedef enum {
    NO_ARGUMENT,
    ARG_A,
    ARG_B,
    ARG_V,
    ARG_T,
    ARG_D,
    ARG_E,
    ARG_TAU,
    ARG_W,
    ARG_WI,
    ARG_SCALE,
    ARG_ABNRM,
    ARG_RCONDE,
    ARG_RCONDV,
    ARG_WORK,
    ARG_RWORK,
    ARG_IWORK,
    ARG_IPIV,
    ARG_IFAIL,
    ARG_SELECT,
    ARG_SELECTOR,
    ARG_BWORK,
    ARG_SIDE,
    ARG_UPLO,
    ARG_TRANS,
    ARG_TRANSB,
    ARG_DIAG,
    ARG_NORM,
    ARG_JOBZ,
    ARG_JOBU,
    ARG_JOBVT,
    ARG_VECT,
    ARG_RANGE,
    ARG_JOB,
    ARG_COMPZ,
    ARG_HOWMNY,
    ARG_SORT,
    ARG_BALANC,
    ARG_JOBVL,
    ARG_JOBVR,
    ARG_SENSE,
    ARG_ITYPE,
    ARG_M,
    ARG_N,
    ARG_K,
    ARG_L,
    ARG_NB,
    ARG_NRHS,
    ARG_ILO,
    ARG_IHI,
    ARG_MM,
    ARG_SELECTION,
    ARG_ALPHA,
    ARG_BETA,
    ARG_ANORM,
    ARG_RCOND,
    ARG_RANK,
    ARG_TAUP,
    ARG_UNUSED,
    ARG_LWORK,
    ARG_LRWORK,
    ARG_LIWORK,
    ARG_INFO,
    ARGUMENTS
} Argument;

bool takes(Shape shape, Argument argument);

/* NULL unless the argument is an option letter. */
char *letter_in(Shape *shape, Argument argument);

/* All of a routine's option letters, in the order of its arguments. */
Name options_of(Shape shape);
Shape with_options(Shape shape, const char *letters);

typedef enum {
    NO_TRAIT = 0,
    IN_ROWS = 1 << 0,           /* its reflectors are, as in LQ */
    GIVEN_REFLECTORS = 1 << 1,  /* A and TAU hold those of a Q */
    FORMS_Q = 1 << 2,           /* of m by n */
    HERMITIAN_A = 1 << 3,       /* or symmetric */
    COMPLEX_SYMMETRIC = 1 << 4, /* its real name is a complex routine too */
    DEFINITE_A = 1 << 5,
    DEFINITE_B = 1 << 6,
    UPPER_IS_ADJOINT = 1 << 7, /* of the lower case, and not that reversed */
    EIGEN = 1 << 8,
    GIVEN_PIVOTS = 1 << 9, /* or a SELECT that it leaves alone */
    UNCHECKED = 1 << 10,   /* LAPACK does not look for invalid arguments */
    /* What hoist has for it. */
    PROBED = 1 << 11,
    BATCHED = 1 << 12,
    MULTI_GPU = 1 << 13,
    OUT_OF_CORE = 1 << 14,
    THROUGH_NANS = 1 << 15, /* it computes with them, and does not forward the call */
    /* How it is called. */
    AS_STORED = 1 << 16, /* its views are neither reversed nor adjoint */
    ANY_TRANS = 1 << 17, /* N, T and C are all valid */
    NOT_IN_REFERENCE = 1 << 18,
    ESTIMATOR = 1 << 19,
    REAL_ONLY = 1 << 20,
    REAL_IWORK = 1 << 21,
} Trait;

bool has(Routine routine, Trait trait);
bool exists_in(Routine routine, Precision precision);
bool wants_vectors(Shape shape);

/* What becomes of a side's singular vectors: A, S, V or I if they have an array, O if they overwrite A, or N.
 */
int job_for_side(Shape shape, bool right);

/* Reflectors are stored in rows. */
bool is_in_rows(Shape shape);

/* Without the imaginary parts that the routine does not take. */
Number alpha_of(Shape shape);
Number beta_of(Shape shape);

/* With SIDE = L, UPLO = L, TRANS = N, DIAG = N, NORM = O, JOBZ = V, RANGE = A, ITYPE = 1, ALPHA = 1 and BETA
 * = 0. */
Shape plain_shape(Routine routine, Precision precision);

/* With valid sizes for a matrix of about m by n, and as many reflectors as it can have. A range is the middle
 * half of the eigenvalues, or the positive ones. ILO and IHI take in the whole matrix. */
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
    W,
    WI,
    SCALE,
    ABNRM,
    RCONDE,
    RCONDV,
    WORK,
    RWORK,
    IWORK, /* or BWORK; of ints, which take the room of floats */
    FACTORED,
    SLOTS
} Slot; /* sytrs's factors are those of FACTORED */

/* That which passes the slot's array. */
Argument argument_for(Slot slot);

/* gees's SELECT. Its result is a LOGICAL of either width. A complex routine passes only the first argument.
 */
typedef int64_t Selector(const void *re, const void *im);

typedef struct {
    Shape shape;
    Array arrays[SLOTS];
    int *ipiv; /* or IFAIL, or SELECT; with a spare element */
    Selector *selector;
    int lwork, lrwork, liwork, found, info;
} Call;

enum { MOST_LISTED = 22 };

/* What the tests know of a routine. It is written from LAPACK's documentation, and not from hoist's
 * description. */
typedef struct {
    const char *family, *name, *complex_name;
    Argument arguments[MOST_LISTED];
    unsigned traits;
    /* Sets the shapes and regions of the arrays, and returns the least LWORK. */
    int (*lay_out)(Call *call, Shape shape);
    /* May be NULL. It makes random input valid. */
    void (*prepare)(Call *call, uint64_t *state);
    double (*residual)(const Call *before, const Call *after);
    /* The path of netlib's testers that calls it, or their input file, and that for the Hermitian one if it
     * has another. */
    const char *netlib, *hermitian_netlib;
    /* If it is set, each operation of a call of this order is made to fail. It crosses a small panel. */
    int fault_order;
    /* May be NULL. It scales the problem behind input that is no plain data, and keeps that valid. */
    void (*scale)(Call *call, double factor);
    /* May be NULL. The pairs of JOBU and JOBVT that take turns, with spaces between them. */
    const char *jobs;
    /* May be NULL. The same for all its option letters together, where not every choice is to have a turn. */
    const char *options;
    /* May be NULL. It is for results that cannot be compared with the reference's element by element. */
    double (*distance)(const Call *before, const Call *after, const Call *reference);
} Record;

const Record *record_of(Routine routine);

/* GUARDED has spare rows, and NaN wherever the routine must not read. TIGHT has neither, and a Hermitian
 * diagonal is real there. RAGGED is GUARDED with a random number of spare rows, which may be none. */
typedef enum { GUARDED, TIGHT, RAGGED } Storage;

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
