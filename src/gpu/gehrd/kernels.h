/* The launcher of the kernel of the reduction to Hessenberg form. */
#ifndef HOIST_GEHRD_KERNELS_H
#define HOIST_GEHRD_KERNELS_H

#include "gpu/kernels/general_panel.h"

__BEGIN_DECLS

#include "tuning.def"

typedef struct {
    Matrix a;       /* A^H, which is square and has more columns than the panel */
    Matrix v, w, y; /* V^H, W^H and (A W)^H, with PANEL_DEPTH rows */
    Matrix vectors; /* as long as a's, for each block */
    Matrix mail;    /* for each column of the panel, marked as unwritten */
    Matrix tau;
} GehrdPanel;

static inline int64_t gehrd_mail_rows(int64_t order, int64_t blocks)
{
    return order + blocks * 2 * PANEL_DEPTH;
}

/* Reduces the first columns of A to LAPACK's format, by Q = I - W V^H, and leaves the others as they are. */
void gehrd_panel(Call *call, const GehrdPanel *panel);

__END_DECLS

#endif
