/* Handlers of the reduction to tridiagonal form. */
#include "cost.h"

static const Rates rates = {FAMILY_SYTRD, .cpu_rate = 80, .cpu_per_element = 8, .gpu_rate = 2800,
                            .gpu_per_step = 1800};

Cost sytrd_cost(const Problem *p)
{
    const int64_t square = times(p->n, p->n);
    return predict(p->type, rates, (Work){volume(4, square, p->n, 1) / 3, square / 2, square, p->n});
}

/* Each column multiplies the rest of the matrix by a vector, which is the slower half of sytrd's flops. */
static Cost latrd_cost(const Problem *p)
{
    const int64_t middle = p->n - p->nb / 2, panel = times(p->n, p->nb);
    const int64_t moved = plus(times(p->n, p->n) / 2, times(2, panel));
    return predict(p->type, rates, (Work){volume(3, middle, middle, p->nb), panel, moved, times(2, p->nb)});
}

Reason describe_sytrd(Arguments arguments, Request *request)
{
    enum { UPLO, N, A, LDA, D, E, TAU, WORK, LWORK, INFO };
    static const Signature signature = {
        {{"n", N, NUMBER}, {"uplo", UPLO, LETTER}}, LWORK, INFO, .cost = sytrd_cost};
    Problem *p = &request->problem;

    p->d = arguments.at[D];
    p->e = arguments.at[E];
    p->tau = arguments.at[TAU];
    const bool valid = read_uplo(arguments, UPLO, p) && read_size(arguments, N, &p->n) &&
                       read_array(arguments, A, p->n, &p->a);
    return verdict(arguments, request, &signature, (Findings){valid, .empty = p->n == 0});
}

Reason describe_latrd(Arguments arguments, Request *request)
{
    enum { UPLO, N, NB, A, LDA, E, TAU, W, LDW };
    static const Signature signature = {
        {{"n", N, NUMBER}, {"nb", NB, NUMBER}, {"uplo", UPLO, LETTER}}, 0, 0, .cost = latrd_cost};
    Problem *p = &request->problem;

    p->e = arguments.at[E];
    p->tau = arguments.at[TAU];
    const bool valid = read_uplo(arguments, UPLO, p) && read_size(arguments, N, &p->n) &&
                       read_size(arguments, NB, &p->nb) && p->nb <= p->n &&
                       read_array(arguments, A, p->n, &p->a) && read_array(arguments, W, p->n, &p->b);
    return verdict(arguments, request, &signature, (Findings){valid, .empty = p->nb == 0});
}
