/* A = Q R, of any shape. */
#include "arena.h"
#include "drivers.h"
#include "qr.h"

int64_t drive_geqrf(Call *call, const Problem *p)
{
    const int64_t reflectors = min(p->m, p->n);
    Qr qr;

    do
        qr = carve_qr(call, p->type, p->m, p->n, reflectors, p->n);
    while (arena_grew(call));
    if (failed(call))
        return 0;

    qr_factor(call, &qr, host_matrix(p->type, p->a, p->m, p->n, p->lda), true);
    download(call, qr.tau, host_vector(p->type, p->tau, reflectors), WHOLE);
    return 0;
}
