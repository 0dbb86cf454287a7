/* Handlers of the routines that factor one triangle of a symmetric matrix. */
#include "cost.h"
#include "request.h"

/* The arguments that all of them begin with. */
enum { UPLO, N, A, LDA, FIRST_OUTPUT };

static Reason describe_triangle(Arguments arguments, Request *request, int64_t lwork)
{
    const int uplo = letter(arguments, UPLO);
    Problem *p = &request->problem;

    p->upper = uplo == 'U';
    p->n = integer(arguments, N);
    p->a = arguments.at[A];
    p->lda = integer(arguments, LDA);

    request->fields[0] = (Field){"n", p->n, false};
    request->fields[1] = (Field){"uplo", uplo, true};
    request->least_work = 1;

    const bool valid = (uplo == 'U' || uplo == 'L') && p->n >= 0 && p->lda >= max(1, p->n);
    return verdict(request, valid, lwork, p->n == 0);
}

Reason describe_sytrd(Arguments arguments, Request *request)
{
    enum { D = FIRST_OUTPUT, E, TAU, WORK, LWORK };

    request->problem.operation = SYTRD;
    request->problem.d = arguments.at[D];
    request->problem.e = arguments.at[E];
    request->problem.tau = arguments.at[TAU];
    request->cost = sytrd_cost;
    return describe_triangle(arguments, request, integer(arguments, LWORK));
}

Reason describe_sytrf(Arguments arguments, Request *request)
{
    enum { IPIV = FIRST_OUTPUT, WORK, LWORK };

    request->problem.operation = SYTRF;
    request->problem.ipiv = arguments.at[IPIV];
    request->cost = sytrf_cost;
    return describe_triangle(arguments, request, integer(arguments, LWORK));
}
