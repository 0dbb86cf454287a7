#include "balancing.h"

#include "gpu/runtime/arena.h"
#include "gpu/runtime/copies.h"

Balancing carve_balancing(Call *call, int64_t n)
{
    return (Balancing){.order = scratch(call, INT32, n, 1),
                       .exponents = scratch(call, INT32, n, 1),
                       .partners = scratch(call, INT32, n, 1),
                       .counts = scratch(call, INT32, n, 2),
                       .bounds = scratch(call, INT64, 2, 1),
                       .lines = scratch(call, REAL64, BALANCING_SUMS * MOST_BALANCED_ROWS, 1),
                       .has_changed = scratch(call, INT32, 1, 1)};
}

static bool improves(Call *call, const Balancing *b, Matrix a, Range active)
{
    const int64_t width = min(TUNED(balancing_block), MOST_BALANCED_ROWS);
    int32_t has_changed;

    clear(call, b->has_changed);
    for (int64_t i = active.first; i < active.end; i += width)
        improve_exponents(call, b, a, active, (Range){i, min(i + width, active.end)});
    fetch(call, b->has_changed, &has_changed);
    return has_changed;
}

/* Each change lowers the matrix's norm, so they come to an end. */
Range balance(Call *call, const Balancing *b, int64_t job, Matrix from, Matrix to)
{
    int64_t bounds[2];
    bool is_scaled = false;

    isolate_eigenvalues(call, b, from, job == 'P' || job == 'B');
    permute_both_sides(call, b->order, from, to);
    clear(call, b->exponents);
    fetch(call, b->bounds, bounds);

    const Range active = {max(bounds[0] - 1, 0), bounds[1]};
    while ((job == 'S' || job == 'B') && improves(call, b, to, active))
        is_scaled = true;
    if (is_scaled)
        apply_exponents(call, b, to);
    return active;
}
