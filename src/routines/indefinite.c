/* Handlers of the symmetric and Hermitian indefinite routines. */
#include "cost.h"

static inline Cost cost_at(const Problem *p, int64_t cpu_rate)
{
    const Rates rates = {FAMILY_SYTRF, .cpu_rate = cpu_rate, .cpu_per_element = 12, .gpu_rate = 20000,
                         .gpu_per_step = 3500};
    const int64_t square = times(p->n, p->n), sides = times(p->n, p->nrhs);
    const int64_t flops = plus(times(square, p->n) / 3, volume(2, sides, p->n, 1));
    return predict(p->type, rates, (Work){flops, square / 2, plus(square, times(2, sides)), p->n});
}

Cost sytrf_cost(const Problem *p)
{
    return cost_at(p, 50);
}

static Cost unblocked_cost(const Problem *p)
{
    return cost_at(p, 5);
}

/* LAPACK's sytrs works through rank-1 updates. */
static Cost solve_cost(const Problem *p)
{
    const Rates rates = {FAMILY_SYTRF, .cpu_rate = 20, .cpu_per_element = 2, .gpu_rate = 20000,
                         .gpu_per_step = 1500};
    const int64_t triangle = times(p->n, p->n) / 2, sides = times(p->n, p->nrhs);
    return predict(p->type, rates,
                   (Work){volume(2, sides, p->n, 1), triangle, plus(triangle, times(2, sides)), p->n});
}

static Reason describe_factorization(Arguments arguments, Request *request, bool blocked)
{
    enum { UPLO, N, A, LDA, IPIV, WORK, LWORK, INFO, UNBLOCKED_INFO = WORK };
    static const Signature signatures[] = {
        {{{"n", N, NUMBER}, {"uplo", UPLO, LETTER}}, 0, UNBLOCKED_INFO, .cost = unblocked_cost},
        {{{"n", N, NUMBER}, {"uplo", UPLO, LETTER}}, LWORK, INFO, .cost = sytrf_cost}};
    Problem *p = &request->problem;

    p->ipiv = arguments.at[IPIV];
    const bool valid = read_uplo(arguments, UPLO, p) && read_size(arguments, N, &p->n) &&
                       read_array(arguments, A, p->n, &p->a);
    return verdict(arguments, request, &signatures[blocked], (Findings){valid, .empty = p->n == 0});
}

Reason describe_sytrf(Arguments arguments, Request *request)
{
    return describe_factorization(arguments, request, true);
}

Reason describe_sytf2(Arguments arguments, Request *request)
{
    return describe_factorization(arguments, request, false);
}

static Reason describe_solution(Arguments arguments, Request *request, bool factors)
{
    enum { UPLO, N, NRHS, A, LDA, IPIV, B, LDB, WORK, LWORK, INFO, SYTRS_INFO = WORK };
    static const Signature signatures[] = {
        {{{"n", N, NUMBER}, {"nrhs", NRHS, NUMBER}, {"uplo", UPLO, LETTER}},
         0,
         SYTRS_INFO,
         .cost = solve_cost},
        {{{"n", N, NUMBER}, {"nrhs", NRHS, NUMBER}, {"uplo", UPLO, LETTER}},
         LWORK,
         INFO,
         .cost = sytrf_cost}};
    Problem *p = &request->problem;

    p->ipiv = arguments.at[IPIV];
    const bool valid = read_uplo(arguments, UPLO, p) && read_size(arguments, N, &p->n) &&
                       read_size(arguments, NRHS, &p->nrhs) && read_array(arguments, A, p->n, &p->a) &&
                       read_array(arguments, B, p->n, &p->b);
    return verdict(arguments, request, &signatures[factors],
                   (Findings){valid, .empty = p->n == 0 || (p->nrhs == 0 && !factors)});
}

Reason describe_sytrs(Arguments arguments, Request *request)
{
    return describe_solution(arguments, request, false);
}

Reason describe_sysv(Arguments arguments, Request *request)
{
    return describe_solution(arguments, request, true);
}
