#include "general_panel.h"

#include "gpu/runtime/arena.h"
#include "normalize.h"

/* A small matrix has fewer blocks, which exchange sooner and leave room for other calls. */
static int64_t blocks_for(Matrix a)
{
    enum { COLUMNS = 4, ROWS = 32 };
    return min(max(divide_up(a.cols, COLUMNS), divide_up(a.rows, ROWS)), TUNED(multiprocessors));
}

GeneralPanel carve_general_panel(Call *call, Matrix a)
{
    if (max(a.rows, a.cols) > INT32_MAX / 2)
        refuse_for_size(call);
    return (GeneralPanel){a,
                          .left = scratch(call, a.type, PANEL_DEPTH, a.rows),
                          .right = scratch(call, a.type, PANEL_DEPTH, a.cols),
                          .column = scratch(call, a.type, a.rows, 1),
                          .row = scratch(call, a.type, a.cols, 1),
                          .sums = scratch(call, a.type, PANEL_SUMS, 2 * blocks_for(a)),
                          .vectors = scratch(call, a.type, a.rows, 2 * blocks_for(a)),
                          .counters = scratch(call, INT32, min(a.rows, a.cols), 1)};
}

bool is_graded(Call *call, Matrix a, Matrix work)
{
    return grading_of(call, a, false, work) > MOST_GRADING || grading_of(call, a, true, work) > MOST_GRADING;
}

/* A delayed update costs a graded matrix a digit or two, and LAPACK has none in its last columns. */
int64_t general_panel_width(int64_t columns_left, int64_t most, bool graded)
{
    enum { UNDELAYED_COLUMNS = 128 };
    return graded && columns_left <= UNDELAYED_COLUMNS ? 1 : min(most, columns_left);
}

GeneralPanel general_panel_at(const GeneralPanel *whole, int64_t j, int64_t width)
{
    GeneralPanel panel = *whole;

    panel.a = corner(whole->a, j, j);
    panel.left.cols = panel.a.rows;
    panel.right.cols = panel.a.cols;
    panel.sums.cols = 2 * blocks_for(panel.a);
    panel.counters = rows(whole->counters, j, 1);
    panel.width = min(width, min(panel.a.rows, panel.a.cols));
    return panel;
}
