/* Handlers of the QR family. */
#include "cost.h"
#include "request.h"

Reason describe_geqrf(Arguments arguments, Request *request)
{
    enum { M, N, A, LDA, TAU, WORK, LWORK };
    Problem *p = &request->problem;

    p->operation = GEQRF;
    p->m = integer(arguments, M);
    p->n = integer(arguments, N);
    p->a = arguments.at[A];
    p->lda = integer(arguments, LDA);
    p->tau = arguments.at[TAU];

    request->fields[0] = (Field){"m", p->m, false};
    request->fields[1] = (Field){"n", p->n, false};
    request->least_work = max(1, p->n);
    request->cost = qr_cost;

    const bool valid = p->m >= 0 && p->n >= 0 && p->lda >= max(1, p->m);
    return verdict(request, valid, integer(arguments, LWORK), p->m == 0 || p->n == 0);
}

Reason describe_gels(Arguments arguments, Request *request)
{
    enum { TRANS, M, N, NRHS, A, LDA, B, LDB, WORK, LWORK };
    const int trans = letter(arguments, TRANS);
    Problem *p = &request->problem;

    p->operation = GELS;
    p->adjoint = trans == 'T';
    p->m = integer(arguments, M);
    p->n = integer(arguments, N);
    p->nrhs = integer(arguments, NRHS);
    p->a = arguments.at[A];
    p->lda = integer(arguments, LDA);
    p->b = arguments.at[B];
    p->ldb = integer(arguments, LDB);

    const int64_t mn = max(0, min(p->m, p->n));
    request->fields[0] = (Field){"m", p->m, false};
    request->fields[1] = (Field){"n", p->n, false};
    request->fields[2] = (Field){"nrhs", p->nrhs, false};
    request->fields[3] = (Field){"trans", trans, true};
    request->least_work = max(1, plus(mn, max(mn, p->nrhs)));
    request->cost = qr_cost;

    const bool valid = (trans == 'N' || trans == 'T') && p->m >= 0 && p->n >= 0 && p->nrhs >= 0 &&
                       p->lda >= max(1, p->m) && p->ldb >= max(1, max(p->m, p->n));
    return verdict(request, valid, integer(arguments, LWORK), mn == 0 || p->nrhs == 0);
}
