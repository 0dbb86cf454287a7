/* Handlers of the routines that form a Q, or multiply by one, from its reflectors. */
#include "cost.h"

static const Rates rates = {FAMILY_ORMQR, .cpu_rate = 120, .cpu_per_element = 2, .gpu_rate = 35000,
                            .gpu_per_step = 200};

static Cost generate_cost(const Problem *p)
{
    const int64_t l = max(p->m, p->n), columns = min(p->m, p->n), vectors = times(p->k, l - p->k / 2);
    const int64_t flops = volume(4, vectors, columns - p->k / 2, 1);
    return predict(p->type, rates, (Work){flops, vectors, plus(vectors, times(l, columns)), p->k});
}

static int64_t order_of_q(const Problem *p)
{
    return p->right ? p->n : p->m;
}

/* Also the least LWORK. */
static int64_t other_dimension(const Problem *p)
{
    return p->right ? p->m : p->n;
}

Cost ormqr_cost(const Problem *p)
{
    const int64_t vectors = times(p->k, order_of_q(p) - p->k / 2);
    const int64_t flops = volume(4, vectors, other_dimension(p), 1);
    return predict(p->type, rates, (Work){flops, vectors, plus(vectors, volume(2, p->m, p->n, 1)), p->k});
}

static Reason describe_generation(Arguments arguments, Request *request, bool lq)
{
    enum { M, N, K, A, LDA, TAU, WORK, LWORK, INFO };
    static const Signature signature = {
        {{"m", M, NUMBER}, {"n", N, NUMBER}, {"k", K, NUMBER}}, LWORK, INFO, .cost = generate_cost};
    Problem *p = &request->problem;

    p->tau = arguments.at[TAU];
    const bool read = read_size(arguments, M, &p->m) && read_size(arguments, N, &p->n) &&
                      read_size(arguments, K, &p->k) && read_array(arguments, A, p->m, &p->a);
    const int64_t vectors = lq ? p->m : p->n, length = lq ? p->n : p->m;
    return verdict(
        arguments, request, &signature,
        (Findings){read && p->k <= vectors && vectors <= length, vectors == 0, .least_work = vectors});
}

Reason describe_orgqr(Arguments arguments, Request *request)
{
    return describe_generation(arguments, request, false);
}

Reason describe_orglq(Arguments arguments, Request *request)
{
    return describe_generation(arguments, request, true);
}

Reason describe_orgtr(Arguments arguments, Request *request)
{
    enum { UPLO, N, A, LDA, TAU, WORK, LWORK, INFO };
    static const Signature signature = {
        {{"n", N, NUMBER}, {"uplo", UPLO, LETTER}}, LWORK, INFO, .cost = generate_cost};
    Problem *p = &request->problem;

    p->tau = arguments.at[TAU];
    const bool valid = read_uplo(arguments, UPLO, p) && read_size(arguments, N, &p->n) &&
                       read_array(arguments, A, p->n, &p->a);
    p->m = p->n;
    p->k = max(p->n, 1) - 1;
    return verdict(arguments, request, &signature, (Findings){valid, p->n == 0, .least_work = p->k});
}

static Findings multiplication(const Problem *p, bool valid)
{
    return (Findings){valid && p->k <= order_of_q(p), p->m == 0 || p->n == 0 || p->k == 0,
                      .least_work = other_dimension(p)};
}

static Reason describe_multiplication(Arguments arguments, Request *request, bool lq)
{
    enum { SIDE, TRANS, M, N, K, A, LDA, TAU, C, LDC, WORK, LWORK, INFO };
    static const Signature signature = {{{"m", M, NUMBER},
                                         {"n", N, NUMBER},
                                         {"k", K, NUMBER},
                                         {"side", SIDE, LETTER},
                                         {"trans", TRANS, LETTER}},
                                        LWORK,
                                        INFO,
                                        .cost = ormqr_cost};
    Problem *p = &request->problem;

    p->tau = arguments.at[TAU];
    const bool valid =
        read_side(arguments, SIDE, p) && read_trans(arguments, TRANS, p) && read_size(arguments, M, &p->m) &&
        read_size(arguments, N, &p->n) && read_size(arguments, K, &p->k) &&
        read_array(arguments, A, lq ? p->k : order_of_q(p), &p->a) && read_array(arguments, C, p->m, &p->b);
    return verdict(arguments, request, &signature, multiplication(p, valid));
}

Reason describe_ormqr(Arguments arguments, Request *request)
{
    return describe_multiplication(arguments, request, false);
}

Reason describe_ormlq(Arguments arguments, Request *request)
{
    return describe_multiplication(arguments, request, true);
}

Reason describe_ormtr(Arguments arguments, Request *request)
{
    enum { SIDE, UPLO, TRANS, M, N, A, LDA, TAU, C, LDC, WORK, LWORK, INFO };
    static const Signature signature = {{{"m", M, NUMBER},
                                         {"n", N, NUMBER},
                                         {"side", SIDE, LETTER},
                                         {"uplo", UPLO, LETTER},
                                         {"trans", TRANS, LETTER}},
                                        LWORK,
                                        INFO,
                                        .cost = ormqr_cost};
    Problem *p = &request->problem;

    p->tau = arguments.at[TAU];
    const bool valid = read_side(arguments, SIDE, p) && read_uplo(arguments, UPLO, p) &&
                       read_trans(arguments, TRANS, p) && read_size(arguments, M, &p->m) &&
                       read_size(arguments, N, &p->n) && read_array(arguments, A, order_of_q(p), &p->a) &&
                       read_array(arguments, C, p->m, &p->b);
    p->k = max(order_of_q(p), 1) - 1;
    return verdict(arguments, request, &signature, multiplication(p, valid));
}
