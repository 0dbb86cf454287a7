#include "verify.h"

#include <stdlib.h>

#include "trial.h"

static void copy_part(HostMatrix from, HostMatrix to, Part part)
{
    for (int64_t j = 0; j < from.cols; j++) {
        const Range r = part_rows(part, j, from.rows);
        if (r.end > r.first)
            memcpy(host_block(to, r.first, j, 1, 1).data, host_block(from, r.first, j, 1, 1).data,
                   (size_t)((r.end - r.first) * element_size(from.type)));
    }
}

static bool can_probe(const Algorithm *algorithm, const Problem *p, int64_t info)
{
    return algorithm->probe && (!algorithm->can_probe || algorithm->can_probe(p, info));
}

/* Gives each operand that is written an array of its own. False if the host is out of memory. */
static bool stage(const Problem *given, Problem *staged)
{
    bool has_room = true;

    for (int i = 0; i < given->operand_count; i++) {
        Operand *own = &staged->operands[i];

        if (!(own->intent & WRITTEN))
            continue;
        own->ld = max(own->rows, 1);
        own->address =
            (uintptr_t)calloc((size_t)max(own->rows * own->cols, 1), (size_t)element_size(own->type));
        has_room = has_room && own->address;
        if (has_room && own->intent & READ)
            copy_part(host_view(given->operands[i]), host_view(*own), own->part);
    }
    return has_room;
}

static void deliver(const Problem *staged, const Problem *given, int64_t found)
{
    for (int i = 0; i < given->operand_count; i++) {
        Operand own = staged->operands[i];

        own.rows = own.intent & FOUND_ROWS ? found : own.rows;
        own.cols = own.intent & FOUND_COLUMNS ? min(own.cols, found) : own.cols;
        if (own.intent & WRITTEN)
            copy_part(host_view(own), host_view(given->operands[i]), own.part);
    }
}

Result solve_and_verify(const Algorithm *algorithm, const Problem *problem,
                        Result (*solve)(const Problem *, const void *), const void *closure)
{
    if (!can_probe(algorithm, problem, 0))
        return solve(problem, closure);

    Problem staged = *problem;
    Result result = stage(problem, &staged) ? solve(&staged, closure) : (Result){.outcome = NO_MEMORY};

    if (result.outcome == HALF_WRITTEN)
        result.outcome = DEVICE_ERROR;
    if (result.outcome == SOLVED && can_probe(algorithm, problem, result.info)) {
        result.outcome = run_probe(algorithm->probe, problem, &staged, result);
        result.verified = result.outcome == SOLVED;
    }
    if (result.outcome == SOLVED)
        deliver(&staged, problem, result.found);
    for (int i = 0; i < staged.operand_count; i++)
        if (staged.operands[i].intent & WRITTEN)
            free(data_of(staged.operands[i]));
    return result;
}
