/* Handlers of QR, LQ and least squares. */
#include "cost.h"

Cost geqrf_cost(const Problem *p)
{
    const Rates rates = {FAMILY_GEQRF, .cpu_rate = 120, .cpu_per_element = 3, .gpu_rate = 35000,
                         .gpu_per_step = 2500};
    const int64_t k = min(p->m, p->n), l = max(p->m, p->n), elements = times(l, plus(k, p->nrhs));
    /* 2 k^2 (l - k/3) to factor, and 4 k (l - k/4) for each right-hand side */
    const int64_t flops = plus(volume(2, k, k, l - k / 3), volume(4, k, p->nrhs, l - k / 4));
    return predict(p->type, rates, (Work){flops, elements, times(2, elements), k});
}

static Reason describe_factorization(Arguments arguments, Request *request, bool lq)
{
    enum { M, N, A, LDA, TAU, WORK, LWORK, INFO };
    static const Signature signature = {
        {{"m", M, NUMBER}, {"n", N, NUMBER}}, LWORK, INFO, .cost = geqrf_cost};
    Problem *p = &request->problem;

    p->tau = arguments.at[TAU];
    const bool valid = read_size(arguments, M, &p->m) && read_size(arguments, N, &p->n) &&
                       read_array(arguments, A, p->m, &p->a);
    return verdict(arguments, request, &signature,
                   (Findings){valid, p->m == 0 || p->n == 0, .least_work = lq ? p->m : p->n});
}

Reason describe_geqrf(Arguments arguments, Request *request)
{
    return describe_factorization(arguments, request, false);
}

Reason describe_gelqf(Arguments arguments, Request *request)
{
    return describe_factorization(arguments, request, true);
}

Reason describe_gels(Arguments arguments, Request *request)
{
    enum { TRANS, M, N, NRHS, A, LDA, B, LDB, WORK, LWORK, INFO };
    static const Signature signature = {
        {{"m", M, NUMBER}, {"n", N, NUMBER}, {"nrhs", NRHS, NUMBER}, {"trans", TRANS, LETTER}},
        LWORK,
        INFO,
        .cost = geqrf_cost};
    Problem *p = &request->problem;

    const bool valid = read_trans(arguments, TRANS, p) && read_size(arguments, M, &p->m) &&
                       read_size(arguments, N, &p->n) && read_size(arguments, NRHS, &p->nrhs) &&
                       read_array(arguments, A, p->m, &p->a) &&
                       read_array(arguments, B, max(p->m, p->n), &p->b);
    const int64_t mn = min(p->m, p->n);
    return verdict(arguments, request, &signature,
                   (Findings){valid, mn == 0 || p->nrhs == 0, .least_work = plus(mn, max(mn, p->nrhs))});
}
