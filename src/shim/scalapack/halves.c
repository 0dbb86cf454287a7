/* Integers are passed in 64 bits, whose first half is the same number in 32. */
#include "halves.h"

#include "routines/numbers.h"

typedef struct {
    const GridCall *call;
    CallPart *call_part;
    int64_t first; /* the order of A11, in whole blocks */
} Halves;

static int64_t first_half(const GridCall *call)
{
    const Operand *const a = &call->request.problem.operands[0];
    const int64_t block = call->distributions[0].cols.block, order = min(a->rows, a->cols);

    return order > block ? max(order / 2 / block, 1) * block : 0;
}

bool has_halves(const GridCall *call)
{
    return (call->routine->number == ROUTINE_potrf || call->routine->number == ROUTINE_getrf) &&
           first_half(call) > 0;
}

static Given item(const Halves *h, Role role)
{
    return h->call->given[item_of_role(h->call->routine, role)];
}

#define INTEGER_OF(value)                                                                                    \
    {                                                                                                        \
        {                                                                                                    \
            &(int64_t){value}                                                                                \
        }                                                                                                    \
    }
#define LETTER_OF(text)                                                                                      \
    {                                                                                                        \
        {                                                                                                    \
            (void *)(text)                                                                                   \
        }                                                                                                    \
    }
/* From A(i, j) on. */
#define FROM(h, i, j)                                                                                        \
    {                                                                                                        \
        {                                                                                                    \
            item(h, ROLE_MATRIX).at[ARRAY_AT], &(int64_t){(h)->call->distributions[0].rows.start + (i) + 1}, \
                &(int64_t){(h)->call->distributions[0].cols.start + (j) + 1},                                \
                item(h, ROLE_MATRIX).at[DESCRIPTOR_AT]                                                       \
        }                                                                                                    \
    }

/* 1 or -1. It serves as a real number too. */
static Given unit(const Halves *h, int sign)
{
    static float narrow[2][2] = {{1, 0}, {-1, 0}};
    static double wide[2][2] = {{1, 0}, {-1, 0}};

    return (Given){{real_type(h->call->routine->type) == REAL32 ? (void *)narrow[sign < 0] : wide[sign < 0]}};
}

/* Of the last part. */
static int64_t info(const Halves *h)
{
    return integer(arguments_of(h->call, h->call->routine->count - 1), 0);
}

static void factor_diagonal_block(const Halves *h, int64_t k, int64_t order)
{
    h->call_part(h->call, ROUTINE_potrf,
                 (Given[]){h->call->given[0], INTEGER_OF(order), FROM(h, k, k), item(h, ROLE_INFO)});
}

static int64_t cholesky(const Halves *h)
{
    const bool upper = is_upper(&h->call->request.problem);
    const int64_t n1 = h->first, n2 = h->call->request.problem.n - n1;
    const Given uplo = h->call->given[0], off_diagonal = FROM(h, upper ? 0 : n1, upper ? n1 : 0);

    factor_diagonal_block(h, 0, n1);
    if (info(h) != 0)
        return info(h);
    /* L21 = A21 L11^-H, and A22 := A22 - L21 L21^H */
    h->call_part(h->call, ROUTINE_trsm,
                 (Given[]){LETTER_OF(upper ? "L" : "R"), uplo, LETTER_OF("C"), LETTER_OF("N"),
                           INTEGER_OF(upper ? n1 : n2), INTEGER_OF(upper ? n2 : n1), unit(h, 1),
                           FROM(h, 0, 0), off_diagonal});
    h->call_part(h->call, ROUTINE_syrk,
                 (Given[]){uplo, LETTER_OF(upper ? "C" : "N"), INTEGER_OF(n2), INTEGER_OF(n1), unit(h, -1),
                           off_diagonal, unit(h, 1), FROM(h, n1, n1)});
    factor_diagonal_block(h, n1, n2);
    return info(h) != 0 ? n1 + info(h) : 0;
}

/* p?lapiv takes IPIV as a column that each column of the grid has, with a spare block on each rank. */
static void interchange(const Halves *h, Range rows, Range columns)
{
    typedef void Lapiv(const char *, const char *, const char *, int64_t *, int64_t *, void *, void *, void *,
                       void *, void *, void *, int64_t *, void *, int64_t *, size_t, size_t, size_t);
    static const char *const names[] = {"pslapiv_", "pdlapiv_", "pclapiv_", "pzlapiv_"};
    const Grid *const grid = &h->call->grid;
    const Axis axis = h->call->distributions[0].rows;
    const Given a = FROM(h, rows.first, columns.first);
    const int64_t length = integer_at((Arguments){a.at, h->call->next.width}, DESCRIPTOR_AT, M_) +
                           axis.block * grid->extent.along[GRID_ROWS];
    const int64_t values[DLEN_] = {BLOCK_CYCLIC,
                                   grid->context,
                                   length,
                                   1,
                                   axis.block,
                                   1,
                                   axis.source,
                                   grid->own.along[GRID_COLUMNS],
                                   count_below(grid, grid->own, axis, length)};
    int64_t descriptor[DLEN_], unused = 0;

    for (int i = 0; i < DLEN_; i++)
        set_integer((Arguments){(void *[]){descriptor}, h->call->next.width}, 0, i, values[i]);
    ((Lapiv *)find_beside(h->call->next.function, names[h->call->routine->type]))(
        "F", "R", "C", &(int64_t){rows.end - rows.first}, &(int64_t){columns.end - columns.first},
        a.at[ARRAY_AT], a.at[ROW_AT], a.at[COLUMN_AT], a.at[DESCRIPTOR_AT], item(h, ROLE_PIVOTS).at[0],
        a.at[ROW_AT], &(int64_t){1}, descriptor, &unused, 1, 1, 1);
}

static int64_t factor_columns(const Halves *h, int64_t k, int64_t count)
{
    h->call_part(h->call, ROUTINE_getrf,
                 (Given[]){INTEGER_OF(h->call->request.problem.m - k), INTEGER_OF(count), FROM(h, k, k),
                           item(h, ROLE_PIVOTS), item(h, ROLE_INFO)});
    return info(h) != 0 ? k + info(h) : 0;
}

static int64_t lu(const Halves *h)
{
    const int64_t m = h->call->request.problem.m, n = h->call->request.problem.n, n1 = h->first;
    const int64_t first_zero = factor_columns(h, 0, n1);

    /* U12 = L11^-1 A12, and A22 := A22 - L21 U12 */
    interchange(h, (Range){0, n1}, (Range){n1, n});
    h->call_part(h->call, ROUTINE_trsm,
                 (Given[]){LETTER_OF("L"), LETTER_OF("L"), LETTER_OF("N"), LETTER_OF("U"), INTEGER_OF(n1),
                           INTEGER_OF(n - n1), unit(h, 1), FROM(h, 0, 0), FROM(h, 0, n1)});
    h->call_part(h->call, ROUTINE_gemm,
                 (Given[]){LETTER_OF("N"), LETTER_OF("N"), INTEGER_OF(m - n1), INTEGER_OF(n - n1),
                           INTEGER_OF(n1), unit(h, -1), FROM(h, n1, 0), FROM(h, 0, n1), unit(h, 1),
                           FROM(h, n1, n1)});
    const int64_t later_zero = factor_columns(h, n1, n - n1);
    interchange(h, (Range){n1, min(m, n)}, (Range){0, n1});
    return first_zero != 0 ? first_zero : later_zero;
}

void factor_by_halves(const GridCall *call, CallPart *call_part)
{
    const Halves halves = {call, call_part, first_half(call)};
    set_integer(arguments_of(call, call->routine->count - 1), 0, 0,
                call->routine->number == ROUTINE_potrf ? cholesky(&halves) : lu(&halves));
}
