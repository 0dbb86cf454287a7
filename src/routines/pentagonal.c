/* Handlers of the triangular-pentagonal routines. The log calls the block size nb, also where LAPACK says MB.
 */
#include "cost.h"

/* Of k reflectors of a given length, whose last l rows are a trapezoid. */
static int64_t pentagon_area(const Problem *p, int64_t length, int64_t k)
{
    return plus(times(length - p->l, k), times(p->l, k - p->l / 2));
}

Cost tpqrt_cost(const Problem *p)
{
    const Rates rates = {FAMILY_TPQRT, .cpu_rate = 120, .cpu_per_element = 4, .gpu_rate = 30000,
                         .gpu_per_step = 3000};
    const int64_t area = pentagon_area(p, p->m - p->k + p->n, p->k);
    const int64_t moved = plus(times(2, area), times(p->k, p->k));
    return predict(p->type, rates, (Work){volume(2, area, p->k, 1), area, moved, p->k});
}

static Reason describe_factorization(Arguments arguments, Request *request, bool lq)
{
    enum { M, N, L, NB, A, LDA, B, LDB, T, LDT, WORK, INFO };
    static const Signature signature = {
        {{"m", M, NUMBER}, {"n", N, NUMBER}, {"l", L, NUMBER}, {"nb", NB, NUMBER}},
        0,
        INFO,
        .cost = tpqrt_cost};
    Problem *p = &request->problem;

    bool valid = read_size(arguments, M, &p->m) && read_size(arguments, N, &p->n) &&
                 read_size(arguments, L, &p->l) && read_size(arguments, NB, &p->nb);
    p->k = lq ? p->m : p->n;
    valid = valid && p->l <= min(p->m, p->n) && p->nb >= 1 && (p->nb <= p->k || p->k == 0) &&
            read_array(arguments, A, p->k, &p->a) && read_array(arguments, B, p->m, &p->b) &&
            read_array(arguments, T, p->nb, &p->t);
    return verdict(arguments, request, &signature, (Findings){valid, .empty = p->m == 0 || p->n == 0});
}

Reason describe_tpqrt(Arguments arguments, Request *request)
{
    return describe_factorization(arguments, request, false);
}

Reason describe_tplqt(Arguments arguments, Request *request)
{
    return describe_factorization(arguments, request, true);
}

static Cost multiply_cost(const Problem *p)
{
    const Rates rates = {FAMILY_ORMQR, .cpu_rate = 200, .cpu_per_element = 1, .gpu_rate = 30000,
                         .gpu_per_step = 300};
    const int64_t length = p->right ? p->n : p->m, vectors = p->right ? p->m : p->n;
    const int64_t area = pentagon_area(p, length, p->k);
    const int64_t moved = plus(area, volume(2, plus(length, p->k), vectors, 1));
    return predict(p->type, rates, (Work){volume(4, area, vectors, 1), area, moved, p->k});
}

/* LAPACK does not check that the trapezoid fits in V. Such a call is its own to answer. */
static Reason describe_multiplication(Arguments arguments, Request *request, bool lq)
{
    enum { SIDE, TRANS, M, N, K, L, NB, V, LDV, T, LDT, A, LDA, B, LDB, WORK, INFO };
    static const Signature signature = {{{"m", M, NUMBER},
                                         {"n", N, NUMBER},
                                         {"k", K, NUMBER},
                                         {"l", L, NUMBER},
                                         {"nb", NB, NUMBER},
                                         {"side", SIDE, LETTER},
                                         {"trans", TRANS, LETTER}},
                                        0,
                                        INFO,
                                        .cost = multiply_cost};
    Problem *p = &request->problem;

    bool valid = read_side(arguments, SIDE, p) && read_trans(arguments, TRANS, p) &&
                 read_size(arguments, M, &p->m) && read_size(arguments, N, &p->n) &&
                 read_size(arguments, K, &p->k) && read_size(arguments, L, &p->l) &&
                 read_size(arguments, NB, &p->nb);
    const int64_t length = p->right ? p->n : p->m;
    valid = valid && p->l <= min(p->k, length) && p->nb >= 1 && (p->nb <= p->k || p->k == 0) &&
            read_array(arguments, V, lq ? p->k : length, &p->v) && read_array(arguments, T, p->nb, &p->t) &&
            read_array(arguments, A, p->right ? p->m : p->k, &p->a) && read_array(arguments, B, p->m, &p->b);
    return verdict(arguments, request, &signature,
                   (Findings){valid, .empty = p->m == 0 || p->n == 0 || p->k == 0});
}

Reason describe_tpmqrt(Arguments arguments, Request *request)
{
    return describe_multiplication(arguments, request, false);
}

Reason describe_tpmlqt(Arguments arguments, Request *request)
{
    return describe_multiplication(arguments, request, true);
}
