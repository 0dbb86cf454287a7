/* The launchers of the kernels that span several devices. */
#ifndef HOIST_MULTI_KERNELS_H
#define HOIST_MULTI_KERNELS_H

#include "gpu/sytrd/kernels.h"

__BEGIN_DECLS

#include "tuning.def"

/* sytrd_panel, for a matrix whose panels are block-cyclic over the call's devices. */
typedef struct {
    int64_t order, width; /* of the whole matrix, and of a whole panel */
    struct {
        SytrdPanel panel; /* its a is a copy of the panel and the next column */
        Matrix own;       /* the device's columns of the rest */
        Matrix own_wv;    /* gets the rows of [W V] that have the numbers of those columns */
    } on[MOST_DEVICES];
    Matrix boards[MOST_DEVICES]; /* one on each device, or one in pinned memory; cleared before the first
                                    panel */
    int board_count;
} MultiGpuPanel;

/* The width is 0 if there is none. A device's columns need padding rows and columns of zeros. A board is
 * INT64s. */
typedef struct {
    int64_t width, padding, work, board;
} MultiGpuSizes;

MultiGpuSizes multi_gpu_sytrd_sizes(const Call *call, Type type, int64_t n);
void multi_gpu_sytrd_panel(Call *call, const MultiGpuPanel *panel);

__END_DECLS

#endif
