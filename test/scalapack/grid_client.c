/* Usage: grid-client LIBRARY ROWS COLS N NB PRECISIONS [CASE]...
 * Each rank compares all that it has after a call through hoist with what it has after ScaLAPACK's own. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "distributed.h"

typedef enum {
    SUBMATRIX = 1, /* in the middle of a matrix that begins on the last rank. ScaLAPACK's eigensolvers mistake
                      those. */
    DEFINITE = 2,  /* A and B are Hermitian and dominant */
    HERMITIAN = 4, /* A is, and only B is dominant */
    FACTORED = 8,  /* by getrf */
    SINGULAR = 16, /* a late row and column are zero in A, or in B if only that is dominant */
    SHIFTED = 32,  /* it begins inside a block, which only PBLAS allows */
    PHASES = 64,   /* of B and C are free, and so is all of A */
    WITH_NAN = 128,
    SHORT_WORK = 256,
} Trait;

typedef struct {
    const char *name, *routine, *complex_routine;
    const char *arguments; /* a capital is a letter, and add_argument() has the other words */
    int traits;
} Case;

#define EXPERT "lower upper one k zero found nz s zero c work rwork iwork ipiv iclustr e info"

static const Case cases[] = {
    {"syev", "syev", "heev", "V L n a s c work rwork info", HERMITIAN | PHASES},
    {"syevd", "syevd", "heevd", "V U n a s c work rwork iwork info", HERMITIAN | PHASES},
    {"syevx", "syevx", "heevx", "V V L n a " EXPERT, HERMITIAN | PHASES},
    {"syevr", "syevr", "heevr", "V I L n a lower upper one k found nz s c work rwork iwork info",
     HERMITIAN | PHASES},
    {"sygvx", "sygvx", "hegvx", "one V I U n a b " EXPERT, HERMITIAN | PHASES},
    {"indefinite-sygvx", "sygvx", "hegvx", "one V A L n a b " EXPERT, HERMITIAN | SINGULAR | PHASES},
    {"sygst", "sygst", "hegst", "one U n a b s info", HERMITIAN | SUBMATRIX},
    {"syngst", "syngst", "hengst", "one L n a b s work info", HERMITIAN},
    {"sytrd", "sytrd", "hetrd", "L n a s e tau work info", HERMITIAN | SUBMATRIX},
    {"upper-sytrd", "sytrd", "hetrd", "U n a s e tau work info", HERMITIAN | SUBMATRIX},
    {"geqrf", "geqrf", NULL, "n k a tau work info", SUBMATRIX | SHIFTED},
    {"gels", "gels", NULL, "N n k k a b work info", SUBMATRIX},
    {"gesvd", "gesvd", NULL, "V V n k a s b c work scratch info", PHASES},
    {"potrf", "potrf", NULL, "L n a info", DEFINITE | SUBMATRIX},
    {"upper-potrf", "potrf", NULL, "u n a info", DEFINITE | SUBMATRIX},
    {"indefinite-potrf", "potrf", NULL, "L n a info", DEFINITE | SINGULAR | PHASES | SUBMATRIX},
    {"potrs", "potrs", NULL, "U n k a b info", DEFINITE | SUBMATRIX},
    {"potri", "potri", NULL, "L n a info", DEFINITE | SUBMATRIX},
    {"trtri", "trtri", NULL, "U N n a info", DEFINITE | SUBMATRIX},
    {"getrf", "getrf", NULL, "n k a ipiv info", SUBMATRIX},
    {"wide-getrf", "getrf", NULL, "k n a ipiv info", SUBMATRIX},
    {"singular-getrf", "getrf", NULL, "n n a ipiv info", SUBMATRIX | SINGULAR},
    {"getrs", "getrs", NULL, "C n k a ipiv b info", FACTORED | SUBMATRIX},
    {"getri", "getri", NULL, "n a ipiv work iwork info", FACTORED},
    {"gesv", "gesv", NULL, "n k a ipiv b info", SUBMATRIX},
    {"singular-gesv", "gesv", NULL, "n k a ipiv b info", SUBMATRIX | SINGULAR},
    {"gemm", "gemm", NULL, "C N k n n alpha a b alpha c", SUBMATRIX | SHIFTED},
    {"syrk", "syrk", NULL, "U T k n alpha a alpha c", SUBMATRIX | SHIFTED},
    {"herk", "syrk", "herk", "L N n k alpha a alpha c", SUBMATRIX | SHIFTED},
    {"trmm", "trmm", NULL, "R U N U k n alpha a b", SUBMATRIX | SHIFTED},
    {"trsm", "trsm", NULL, "L L C N n k alpha a b", DEFINITE | SUBMATRIX | SHIFTED},

    /* These run only if they are named, since they stay with ScaLAPACK. */
    {"misaligned-potrf", "potrf", NULL, "L n a info", DEFINITE | SUBMATRIX | SHIFTED},
    {"geqrf-short-on-one-rank", "geqrf", NULL, "n k a tau work info", SHORT_WORK},
    {"geqrf-of-nan", "geqrf", NULL, "n k a tau work info", WITH_NAN},
};

enum { CASES = sizeof cases / sizeof *cases, UNNAMED_CASES = CASES - 3 };
enum { A, B, C, MATRICES };
enum { S, E, TAU, VECTORS };

static Grid grid;
static int n, k, block;

/* A call's arguments. Its vectors and integers are ample. */
typedef struct {
    const Case *c;
    Precision precision;
    int start, length, work_length;
    Distributed matrices[MATRICES];
    Dense vectors[VECTORS], scalars; /* the last has alpha, and then real ones: 0 and two bounds */
    int *ipiv, *iclustr, one, found, nz, info;
    char *work[3];
    void *arguments[40];
    int count;
} State;

static Dense new_column(Precision precision, int length)
{
    return (Dense){
        precision, length, 1, 1, length, false, allocate((size_t)length, element_bytes(precision))};
}

static Number element(const State *s, int matrix, int i, int j)
{
    const int traits = s->c->traits, seed = matrix + MATRICES * grid.number, late = n - 1 - n / 4;
    const bool is_hermitian = traits & (DEFINITE | HERMITIAN),
               is_dominant = traits & DEFINITE || (is_hermitian && matrix == B);
    const Number own = random_element(s->precision, seed, i, j);

    if (traits & SINGULAR && matrix == (traits & HERMITIAN ? B : A) &&
        (i == s->start + late || j == s->start + late))
        return 0;
    if (traits & WITH_NAN && i == n - 1 && j == k - 1)
        return NAN;
    return is_hermitian
               ? own + conj(random_element(s->precision, seed, j, i)) + (is_dominant && i == j ? 3 * n : 0)
               : own;
}

static void spell(const State *s, const char *routine, char name[16])
{
    snprintf(name, 16, "p%c%s_", PRECISION_LETTERS[s->precision], routine);
}

static void fill(State *s, const Case *c, Precision precision)
{
    const bool is_inner = c->traits & SUBMATRIX;
    const int start = (is_inner ? block : 0) + (c->traits & SHIFTED ? 1 : 0),
              order = start + n + (is_inner ? 3 : 0);
    char name[16];

    *s = (State){c,
                 precision,
                 start,
                 order + block + 2 * grid.rows * grid.cols,
                 8 * (order + block + 64) * (order + block + 64),
                 .one = 1};
    for (int m = A; m < MATRICES; m++) {
        Distributed *const a = &s->matrices[m];

        *a = new_distributed(&grid, precision, order, order, block, is_inner * (grid.rows - 1),
                             is_inner * (grid.cols - 1));
        for (int j = 0; j < a->local.n; j++)
            for (int i = 0; i < a->local.m; i++)
                set(a->local, i, j, element(s, m, global_row(&grid, a, i), global_column(&grid, a, j)));
    }
    for (int v = S; v < VECTORS; v++)
        s->vectors[v] = new_column(v == TAU ? precision : real_precision(precision), s->length);
    s->scalars = new_column(real_precision(precision), 5);
    for (int i = 0; i < 5; i++)
        set(s->scalars, i, 0, (double[]){0.75, -0.5, 0, -1.5, 2.5}[i]);
    s->ipiv = allocate((size_t)s->length, sizeof(int));
    s->iclustr = allocate((size_t)s->length, sizeof(int));
    for (int i = 0; i < 3; i++)
        s->work[i] = allocate((size_t)s->work_length, element_bytes(precision));
    s->start++;
    spell(s, "getrf", name);
    if (c->traits & FACTORED)
        call_own(name, ARGUMENTS(&n, &n, s->matrices[A].local.data, &s->start, &s->start,
                                 s->matrices[A].descriptor, s->ipiv, &s->info));
}

static void release(State *s)
{
    for (int i = 0; i < 3; i++) {
        free(s->matrices[i].local.data);
        free(s->vectors[i].data);
        free(s->work[i]);
    }
    free(s->scalars.data);
    free(s->ipiv);
    free(s->iclustr);
}

static void *scalar(const State *s, int i)
{
    return part(s->scalars, i, 0, 1, 1).data;
}

#define IN_MATRIX(m) {s->matrices[m].local.data, &s->start, &s->start, s->matrices[m].descriptor}

static void add_argument(State *s, char *word)
{
    const bool is_short = s->c->traits & SHORT_WORK && grid.row == grid.rows - 1 && grid.col == 0;
    void *const real_work = is_complex(s->precision) ? s->work[1] : NULL;
    const struct {
        const char *word;
        void *at[4];
    } words[] = {{"a", IN_MATRIX(A)},
                 {"b", IN_MATRIX(B)},
                 {"c", IN_MATRIX(C)},
                 {"n", {&n}},
                 {"k", {&k}},
                 {"one", {&s->one}},
                 {"s", {s->vectors[S].data}},
                 {"e", {s->vectors[E].data}},
                 {"tau", {s->vectors[TAU].data}},
                 {"alpha", {scalar(s, 0)}},
                 {"zero", {scalar(s, 2)}},
                 {"lower", {scalar(s, 3)}},
                 {"upper", {scalar(s, 4)}},
                 {"ipiv", {s->ipiv}},
                 {"iclustr", {s->iclustr}},
                 {"found", {&s->found}},
                 {"nz", {&s->nz}},
                 {"info", {&s->info}},
                 {"work", {s->work[0], is_short ? &s->one : &s->work_length}},
                 {"rwork", {real_work, &s->work_length}},
                 {"scratch", {real_work}},
                 {"iwork", {s->work[2], &s->work_length}}};

    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strcmp(word, words[i].word) == 0) {
            for (int j = 0; j < 4 && words[i].at[j]; j++)
                s->arguments[s->count++] = words[i].at[j];
            return;
        }
    s->arguments[s->count++] = word;
}

static void run(State *s, void (*call)(const char *name, void *const *arguments))
{
    char name[16], text[128], *rest = text;

    snprintf(text, sizeof text, "%s", s->c->arguments);
    for (char *word; (word = strsep(&rest, " "));)
        add_argument(s, word);
    spell(s, is_complex(s->precision) && s->c->complex_routine ? s->c->complex_routine : s->c->routine, name);
    call(name, s->arguments);
}

/* A NaN must be in both. */
static double difference(Dense own, Dense theirs, bool in_size)
{
    double largest = 0;

    for (int j = 0; j < own.n; j++)
        for (int i = 0; i < own.m; i++) {
            const Number x = get(own, i, j), y = get(theirs, i, j);
            const double error = (in_size ? fabs(cabs(x) - cabs(y)) : cabs(x - y)) / (1 + cabs(y));
            largest = fmax(largest, isnan(cabs(x)) != isnan(cabs(y)) ? INFINITY : error);
        }
    return largest;
}

/* ScaLAPACK takes the rest of IPIV for workspace, and with UPLO = U the element before TAU's first. */
static void forget_workspace(const State *own, State *theirs)
{
    const Distributed *const a = &own->matrices[A];
    const int first = own->start - 1,
              pivots = strstr(own->c->arguments, " k a ipiv info") || strstr(own->c->arguments, "k n a ipiv")
                           ? k
                           : n;

    for (int i = 0; i < own->length && strstr(own->c->arguments, "a ipiv"); i++)
        if (global_row(&grid, a, i) < first || global_row(&grid, a, i) >= first + pivots)
            theirs->ipiv[i] = own->ipiv[i];
    for (int j = 0; j < a->local.n && strstr(own->c->arguments, "U n a s e tau"); j++)
        if (global_column(&grid, a, j) == first)
            set(theirs->vectors[TAU], j, 0, 0);
}

/* An eigensolver's further elements are workspace to ScaLAPACK. */
static const char *first_difference(const State *own, const State *theirs)
{
    const bool has_phases = own->c->traits & PHASES, selects = strstr(own->c->arguments, "found");
    const double tolerance = 100.0 * n * n * epsilon(own->precision);

    if (own->info != theirs->info || own->found != theirs->found || own->nz != theirs->nz)
        return "INFO, M or NZ";
    if (own->one != 1 || difference(own->scalars, theirs->scalars, false) > 0)
        return "an input";
    if (memcmp(own->ipiv, theirs->ipiv, sizeof(int) * (size_t)own->length) != 0 ||
        own->iclustr[0] != theirs->iclustr[0])
        return "IPIV, IFAIL or ICLUSTR";
    for (int v = S; v < (selects ? E : VECTORS); v++)
        if (difference(part(own->vectors[v], 0, 0, selects ? own->found : own->length, 1), theirs->vectors[v],
                       false) > tolerance)
            return (const char *[]){"the first vector", "E", "TAU"}[v];
    for (int m = has_phases ? B : A; m < MATRICES && !(has_phases && own->info > 0); m++) {
        Dense stored = own->matrices[m].local;

        stored.m++;
        while (selects && m == C && stored.n > 0 &&
               global_column(&grid, &own->matrices[m], stored.n - 1) >= own->found)
            stored.n--;
        if (difference(stored, theirs->matrices[m].local, has_phases) > tolerance)
            return (const char *[]){"A", "B", "C"}[m];
    }
    return NULL;
}

/* Every rank has a message to the first under way. ScaLAPACK's own routines would take it for theirs. */
static bool run_beside_messages(State *s)
{
    bool are_intact = true;

    if (grid.row + grid.col > 0)
        call_own("igesd2d_", ARGUMENTS(&grid.context, INT(1), INT(1), INT(grid.row + grid.rows * grid.col),
                                       INT(1), INT(0), INT(0)));
    run(s, call_interposed);
    for (int rank = 1, message = 0; rank < grid.rows * grid.cols && grid.row + grid.col == 0; rank++) {
        call_own("igerv2d_", ARGUMENTS(&grid.context, INT(1), INT(1), &message, INT(1), INT(rank % grid.rows),
                                       INT(rank / grid.rows)));
        are_intact &= message == rank;
    }
    return are_intact;
}

static bool agrees(const Case *c, Precision precision)
{
    State own, theirs;
    const char *fault = NULL;

    fill(&own, c, precision);
    fill(&theirs, c, precision);
    if (!getenv("TEST_PENDING") || grid.row < 0)
        run(&own, call_interposed);
    else if (!run_beside_messages(&own))
        fault = "a pending message";
    run(&theirs, call_own);
    if (grid.row >= 0)
        forget_workspace(&own, &theirs);
    fault = fault ? fault : first_difference(&own, &theirs);
    if (fault)
        printf("%c %s on (%d, %d) of %d x %d, n=%d nb=%d: %s differs. INFO is %d, and ScaLAPACK's %d\n",
               PRECISION_LETTERS[precision], c->name, grid.row, grid.col, grid.rows, grid.cols, n, block,
               fault, own.info, theirs.info);
    release(&own);
    release(&theirs);
    return !fault;
}

static bool is_chosen(int number, int argc, char **argv)
{
    for (int i = 7; i < argc; i++)
        if (strcmp(argv[i], cases[number].name) == 0)
            return true;
    return argc == 7 && number < UNNAMED_CASES;
}

static int number_in(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

/* A rank outside the grids makes one call, which ScaLAPACK refuses. */
int main(int argc, char **argv)
{
    bool passes = true;

    if (argc < 7)
        return EXIT_FAILURE;
    setvbuf(stdout, NULL, _IOLBF, 0);
    grid = open_grids(argv[1], number_in(argv[2]), number_in(argv[3]));
    n = number_in(argv[4]);
    k = n - n / 8 - 1;
    block = number_in(argv[5]);
    if (grid.row < 0)
        passes = agrees(&(Case){"potrf outside", "potrf", NULL, "L n a info", 0}, DOUBLE);
    for (Precision p = 0; p < PRECISIONS && grid.row >= 0; p++)
        for (int i = 0; i < CASES && strchr(argv[6], PRECISION_LETTERS[p]); i++)
            passes &= !is_chosen(i, argc, argv) || agrees(&cases[i], p);
    close_grids();
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
