/* A panel whose reflectors each need a product with all the rest of the matrix, as in gebrd and geqp3. */
#ifndef HOIST_GENERAL_PANEL_H
#define HOIST_GENERAL_PANEL_H

#include "kernels.h"

__BEGIN_DECLS

#include "tuning.def"

/* The most reflectors whose update is due, and the partial sums of a block. */
enum { PANEL_DEPTH = 32, PANEL_SUMS = PANEL_DEPTH + 1 };

/* The matrix is a - left^H right, with a row of those two for each reflector. */
typedef struct {
    Matrix a, left, right;
    Matrix column, row;   /* that become the next reflectors */
    Matrix sums, vectors; /* two columns for each block */
    Matrix counters;      /* one for each column, which must be cleared */
    int64_t width;
} GeneralPanel;

GeneralPanel carve_general_panel(Call *call, Matrix a);

enum { MOST_GRADING = 6 };

/* Whether its rows or its columns differ in size by more powers of two than that. work is two INT32s. */
bool is_graded(Call *call, Matrix a, Matrix work);

/* Of the next panel, when so many columns are left. */
int64_t general_panel_width(int64_t columns_left, int64_t most, bool graded);

/* That which begins at a(j, j), with up to so many columns. */
GeneralPanel general_panel_at(const GeneralPanel *whole, int64_t j, int64_t width);

__END_DECLS

#endif
